"""Rebuilds a server's level by scanning it, saves map files, and finds the surfaces to draw.

Start with `scanner.py`, which asks a server for the traces that `lattice.py` plans.
"""
