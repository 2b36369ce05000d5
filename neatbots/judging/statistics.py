"""Keeps a path of release 0.1.0 working. The code is in `neatbots.evaluation.statistics`."""

from neatbots.evaluation.statistics import contrast, mean_of, ratio_of

__all__ = ["contrast", "mean_of", "ratio_of"]
