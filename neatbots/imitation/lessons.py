"""Keeps a path of release 0.1.0 working. The code is in `neatbots.imitation.recordings`."""

from neatbots.imitation.recordings import Recording, load_recording, save_recording
from neatbots.imitation.recordings import Trajectory as Lesson

__all__ = ["Lesson", "Recording", "load_recording", "save_recording"]
