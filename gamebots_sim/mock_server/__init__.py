"""The mock server: the simulator behind the GameBots2004 protocol, so that clients can be tested without the game.

Start with `server.py`. `connections/` carries out the clients' commands, and `serialise/` writes the replies.
"""
