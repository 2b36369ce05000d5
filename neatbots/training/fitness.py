"""Keeps a path of release 0.1.0 working. The code is in `neatbots.fitness`."""

from neatbots.fitness import TERMS, fitness_term, score

__all__ = ["TERMS", "fitness_term", "score"]
