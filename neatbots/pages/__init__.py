"""The pages that are served to a browser: the replay viewer, the game, and the judging of clips.

Start with `site.py`, the HTTP server that all of them use. `viewer.py` serves replays, `fight/` lets people play and
judge, and `static/` has the browser's code.
"""
