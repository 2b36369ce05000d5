"""Keeps a path of release 0.1.0 working. The code is in `gamebots_sim.level`."""

from gamebots_sim.level import Level

__all__ = ["Level"]
