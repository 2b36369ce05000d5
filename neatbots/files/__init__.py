"""Reads and writes files safely. Nothing here knows what a run, a bot or a match is.

Start with `writing.py`, which has the atomic writes and the versioned JSON that every stored format uses.
"""
