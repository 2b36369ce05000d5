"""Optimisers that evolve neural networks, and the compilation of genomes into plain arrays.

To search with an algorithm of your own, subclass `Optimiser`. Nothing in this package knows about the game, sockets or
files. `__init__.pyi` lists the public names, and each is loaded when it is first used.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
