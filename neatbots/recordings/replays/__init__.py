"""Records a match as a sequence of frames, and saves them as a replay to watch later.

Start with `frames.py`, which defines a frame, and `replay.py`, which has the file format. `filming.py` records the
simulator, and `live.py` a server.
"""
