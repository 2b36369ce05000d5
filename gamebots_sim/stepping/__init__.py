"""The passing of time in a match, with spawning, pickups and the level's moving parts.

Start with `step.py`, which calls every rule of the game in order. `setup.py` creates the match that it plays.
"""
