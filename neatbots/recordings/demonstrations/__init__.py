"""Records what a player senses and does, for a network to imitate.

Start with `recording_file.py`, which defines a recording. `simulated.py` makes one in the simulator, and `observed.py`
on a server.
"""
