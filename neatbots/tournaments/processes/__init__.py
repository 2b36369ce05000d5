"""Runs an entrant's code in a process of its own, within limits."""
