"""Keeps a path of release 0.1.0 working. The code is in `neatbots.evaluation.comparison`."""

from neatbots.evaluation.comparison import Summary, compare

__all__ = ["Summary", "compare"]
