"""Collision geometry: what rays and bodies hit among a level's triangles. No rule of the game is here.

Start with `tree.py`, which arranges the triangles in a tree of bounding boxes. `rays.py` and `fans.py` cast rays
through that tree, and `contact.py` finds the floors and walls round a body. The results are exact, because the boxes,
which have single precision, only rule faces out.
"""
