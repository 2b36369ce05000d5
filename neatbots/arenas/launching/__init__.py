"""Starts an installed game's server, and keeps it running."""
