"""Refinement, which improves an evolved network by gradients while it plays a league of opponents."""
