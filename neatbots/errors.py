"""Failures that a user can do something about. The text names the cause and the fix."""

__all__ = ["BadInput", "NeatbotsError"]


class NeatbotsError(Exception):
    """Exit status 1."""


class BadInput(NeatbotsError):
    """An argument or a file is wrong. Exit status 2."""
