"""Lets people play and judge through a browser: the pages of the commands `fight`, `judge` and `serve`.

Start with `room.py`, which connects pages to a game, and `hosted_game.py`, which says what such a game provides.
"""
