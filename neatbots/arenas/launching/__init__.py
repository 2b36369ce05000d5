"""Starts the server of an installed copy of the game, and keeps it running. Start reading at `game_server.py`."""
