"""The sensors that belong to one published bot."""
