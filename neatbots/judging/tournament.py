"""Keeps a path of release 0.1.0 working. The code is in `neatbots.evaluation.tournament`."""

from neatbots.evaluation.tournament import Standing, run_tournament

__all__ = ["Standing", "run_tournament"]
