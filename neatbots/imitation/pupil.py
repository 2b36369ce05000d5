"""Keeps a path of release 0.1.0 working. The code is in `neatbots.imitation.cloning`."""

from neatbots.imitation.cloning import ClonedPolicy as Pupil
from neatbots.imitation.cloning import teach

__all__ = ["Pupil", "teach"]
