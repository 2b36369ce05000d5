"""Evolves Unreal Tournament 2004 deathmatch bots. docs/python.md shows its functions in use.

`__init__.pyi` lists them. They load Numba, which the command line's help should not wait for, so they load lazily.
"""

import lazy_loader

from neatbots.shadowing import check_packages

__version__ = "0.2.0"
__getattr__, __dir__, _functions = lazy_loader.attach_stub(__name__, __file__)
__all__ = ["__version__", *_functions]


check_packages()
