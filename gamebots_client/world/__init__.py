"""Turns a server's messages into what a bot knows.

`level_info.py` reads the level from the handshake, and `view.py` then keeps the bot's percept and tally up to date.
`observed_view.py` builds the same percepts for somebody else's player, from an observer's messages.
"""
