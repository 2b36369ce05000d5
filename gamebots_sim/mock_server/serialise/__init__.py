"""Writes the state of a match as the messages that a real server would send.

`handshake.py` describes the level when a client connects, `batches.py` describes what a bot perceives at regular
intervals, and `events.py` reports things as they happen.
"""
