"""Optimisers, and genomes turned into plain network arrays. Nothing here knows the game, sockets or files.

`__init__.pyi` lists the public names. Each is loaded when it is first used.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
