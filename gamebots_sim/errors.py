"""The error that the simulator raises for a map that it cannot use."""


class MapError(ValueError):
    """A map cannot be found, read or played.

    The message names the map and the cause, and is meant to be shown to the user.
    """
