"""Runs a user's sensor on a copy of the percepts, and reports mistakes that would silently spoil a search."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from types import CodeType
from typing import Any

import numpy as np

from gamebots_client.errors import PlayerError
from gamebots_client.kernels.records import Array
from gamebots_client.play.guards import ScratchCopy, warn_once
from gamebots_client.play.percepts import Needs

# Maps a field of the percepts to the need that a player must declare for the simulator to fill it.
NEED_OF = {"noises": "noises", "projectiles": "projectiles", "drops": "items", "item_back_at": "items"}


class GuardedReader:
    """A wrapper around a user's reader, which checks the signals that it writes."""

    def __init__(self, label: str, names: list[str], reader: Callable[[Array, Array, Array], object]) -> None:
        if not callable(reader):
            raise PlayerError(f"the method `reader` of {label} must return the function that reads it")
        self._label = label
        self._names = names
        self._reader = reader
        self._percepts = ScratchCopy()

    def __call__(self, percepts: Array, rows: Array, out: Array) -> None:
        """Run the reader on a copy of the percepts, and replace any signal that is not finite by 0."""
        returned = self._reader(self._percepts.of(percepts, rows), rows.copy(), out)
        if isinstance(returned, np.ndarray) and len(returned) == len(rows) and returned.any() and not out.any():
            raise PlayerError(f"{self._label} returns its signals; it must write them, as in out[rows, 0] = ...")
        finite = np.isfinite(out)
        if not finite.all():
            name = self._names[int(finite.all(axis=0).argmin())]
            warn_once(f"{self._label} gave NaN or infinity as its signal {name!r}; the network gets 0 in its place")
            out[~finite] = 0.0

    def complete(self, needs: Needs) -> Needs:
        """Return `needs`, plus each costly percept that the reader's code mentions but that nobody asked for.

        Such a percept would otherwise stay empty. Rays cannot be added in this way, since only the sensor knows which
        it wants, so a sensor that reads rays without asking for any gets a warning.
        """
        named = set(_words(self._reader, set()))
        if "rays" in named and not needs.rays:
            warn_once(
                f"{self._label} reads the percepts' rays, which stay empty unless its reader calls bank.need_rays(...)"
            )
        wanted: dict[str, Any] = {need: True for field, need in NEED_OF.items() if field in named}
        return replace(needs, **wanted)


def _words(function: Any, seen: set[int]) -> Iterator[str]:
    """Yield the attribute names and strings in a function, and in the functions of its module that it calls."""
    while isinstance(function, partial):
        function = function.func
    function = getattr(function, "py_func", function)  # Numba keeps the Python function under this name.
    if id(function) in seen or not hasattr(function, "__code__"):
        return
    seen.add(id(function))
    for word in _words_in(function.__code__):
        yield word
        helper = function.__globals__.get(word)
        if getattr(helper, "__module__", None) == function.__module__:
            yield from _words(helper, seen)


def _words_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _words_in(constant)
        elif isinstance(constant, str):
            yield constant
