"""Reads and writes files safely. Nothing here knows what a run, a bot or a match is."""
