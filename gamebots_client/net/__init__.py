"""Connections to a server, on Twisted."""
