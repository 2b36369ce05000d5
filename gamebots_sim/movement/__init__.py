"""How a body moves and collides, given its Command and its player's rule values.

Start with `motion.py`, which plays one step of one body.
"""
