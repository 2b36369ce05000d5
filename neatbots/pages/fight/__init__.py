"""Lets people play and judge through a browser: `neatbots fight`, `neatbots judge` and `neatbots serve --page`.

Start with `room.py`, which connects pages to a game, and `hosted_game.py`, which says what such a game provides.
"""
