"""Tells the user that kernels are being compiled, and how far that has come."""

import logging
import time

log = logging.getLogger(__name__)

NOTE_EVERY = 6.0  # This is in seconds.


class _Progress:
    compiled = 0
    noted_at: float | None = None
    opening = "The first run takes half a minute or so for this; later runs start at once."


def describe_cache(text: str) -> None:
    """Say this of later runs, where the cache is not the usual one."""
    _Progress.opening = f"It takes half a minute or so. {text}"


def note_work() -> None:
    """Call as a kernel is begun, and while waiting for one."""
    now = time.monotonic()
    if _Progress.noted_at is None:
        _Progress.noted_at = now
        log.info("Compiling. %s", _Progress.opening)
    elif now - _Progress.noted_at >= NOTE_EVERY:
        _Progress.noted_at = now
        log.info("Still compiling (kernels done: %d).", _Progress.compiled)


def note_done() -> None:
    _Progress.compiled += 1
