"""Building blocks that scripted bots, sensors and motors share. They use only what a bot's percepts tell it.

Start with `pathing.py`, which runs a scripted bot along the nav graph. `compass.py` does the like for an evolved bot,
which steers for itself. `goals.py` chooses where to go, and `threats.py` whom to fight and what to dodge.
"""
