"""Arenas, which are the places where matches are played: the simulator, a Dask cluster, or GameBots2004 servers.

Start with `arena.py`, which defines the interface that they share and chooses one. The subpackages serve real servers:
`launching` starts one, `doctor` checks one, and `mapping` rebuilds its level.
"""
