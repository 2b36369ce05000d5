"""Keeps a path of release 0.1.0 working. The code is in `gamebots_client.net.observed_player`."""

from gamebots_client.net.observed_player import ObservedPlayer as Onlooker

__all__ = ["Onlooker"]
