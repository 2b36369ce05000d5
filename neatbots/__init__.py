"""Evolves Unreal Tournament 2004 deathmatch bots. docs/python.md shows these functions in use."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from neatbots.api import evaluate, load_bot, train

__all__ = ["__version__", "evaluate", "load_bot", "train"]
__version__ = "0.1.0"


def __getattr__(name: str) -> Any:
    """The functions load Numba, which the command line's help should not wait for."""
    if name not in __all__:
        raise AttributeError(f"module 'neatbots' has no attribute {name!r}")
    from neatbots import api

    return getattr(api, name)
