"""Evolves Unreal Tournament 2004 deathmatch bots."""

__all__ = ["__version__"]
__version__ = "0.1.0"
