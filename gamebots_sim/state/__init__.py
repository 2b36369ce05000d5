"""The state of a match, the game's constants, and line traces through a match.

Start with `game.py`, which defines the record that holds a whole match.
"""
