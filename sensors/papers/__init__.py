"""Sensors that were made for one of the published bots."""
