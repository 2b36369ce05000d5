"""Optimisers, and genomes turned into plain network arrays. Nothing here knows the game, sockets or files."""

__all__: list[str] = []
