"""Evolved and scripted players. Each works the same on a server and in the simulator."""
