"""The game of UT2004 deathmatch, compiled: in process as `session`, or behind the real protocol as `mock_server`."""

__all__: list[str] = []
