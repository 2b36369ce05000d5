"""Checks a server before training on it, and measures its game against the simulator."""
