"""What can go wrong with the simulator's input."""


class MapError(ValueError):
    """A map cannot be found, read or played. The text is meant for the user."""
