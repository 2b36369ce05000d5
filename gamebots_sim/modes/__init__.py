"""The rules of each game: deathmatch, team deathmatch, and Defend and Gather.

Each game has a module of its own. Start with `registry.py`, which says what such a module must provide.
"""
