"""Writes the state of a match as the messages that a real server would send."""
