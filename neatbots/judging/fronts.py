"""Keeps a path of release 0.1.0 working. The code is in `neatbots.evaluation.fronts`."""

from neatbots.evaluation.fronts import Front, last_conditions, retest

__all__ = ["Front", "last_conditions", "retest"]
