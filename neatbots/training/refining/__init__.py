"""Goes on from a network by gradients, in a league of opponents."""
