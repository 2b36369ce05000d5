"""Weapons: their figures, how they are handled and fired, and the damage that they do.

Start with `tables.py` for the figures, and then `handling.py`, which decides when a shot is fired. A hitscan shot hits
at once along a line (`shots.py`), while a projectile flies (`projectiles.py`).
"""
