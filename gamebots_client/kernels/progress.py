"""Tells the user that kernels are being compiled, and how far that has come."""

import logging
import time
from contextlib import AbstractContextManager

from numba.core import event

log = logging.getLogger(__name__)

NOTE_EVERY = 6.0  # The least seconds between two messages.


class _Progress:
    compiled = 0
    noted_at: float | None = None
    opening = "This takes up to a minute or so, and is done only once for each kind of command."


def describe_cache(text: str) -> None:
    """Replace what the first message says about later runs, for when the cache is not in its usual folder."""
    _Progress.opening = f"This takes up to a minute or so. {text}"


def note_work() -> None:
    """Log that compiling has begun, or that it is still going on. Call it as each kernel starts, and while waiting."""
    now = time.monotonic()
    if _Progress.noted_at is None:
        _Progress.noted_at = now
        log.info("Compiling. %s", _Progress.opening)
    elif now - _Progress.noted_at >= NOTE_EVERY:
        _Progress.noted_at = now
        log.info("Still compiling (kernels done: %d).", _Progress.compiled)


def note_done() -> None:
    """Count one more kernel as compiled."""
    _Progress.compiled += 1


class CompileCounter(event.Listener):
    """Counts the functions that are compiled, kernels and inner functions alike. One that is cached does not count."""

    def __init__(self) -> None:
        self.count = 0

    def counting(self) -> AbstractContextManager[object]:
        """Return a context in which functions are counted."""
        listening: AbstractContextManager[object] = event.install_listener("numba:compile", self)
        return listening

    def on_start(self, event: object) -> None:
        """Do nothing, since a function counts only when it is done. Numba calls this."""

    def on_end(self, event: object) -> None:
        """Count one more function. Numba calls this."""
        self.count += 1
