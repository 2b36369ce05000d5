"""Turns a server's messages into what a bot knows: the level from the handshake, and then its percepts."""
