"""Evolve, evaluate and play bots for Unreal Tournament 2004, in a built-in simulator or on a GameBots2004 server.

Start with `train`, which evolves a bot, and `evaluate`, which measures one. The commands of the `neatbots` program call
these same functions, and docs/how-to/use-python.md shows them in use. Their source is in `neatbots/api/`.

`__init__.pyi` lists the public names. Each is imported when it is first used, so that the command line's help does not
have to wait for Numba to load.
"""

import lazy_loader

from neatbots.shadowing import check_packages

__version__ = "0.2.0"
__getattr__, __dir__, _functions = lazy_loader.attach_stub(__name__, __file__)
__all__ = ["__version__", *_functions]


check_packages()
