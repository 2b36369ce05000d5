"""Tells the user that kernels are being compiled, and how far that has come."""

import logging
import time

log = logging.getLogger(__name__)

NOTE_EVERY = 6.0  # This is in seconds.


class _Progress:
    compiled = 0
    noted_at: float | None = None


def note_work() -> None:
    """Call as a kernel is begun, and while waiting for one."""
    now = time.monotonic()
    if _Progress.noted_at is None:
        _Progress.noted_at = now
        log.info("Compiling. The first run takes half a minute or so for this; later runs start at once.")
    elif now - _Progress.noted_at >= NOTE_EVERY:
        _Progress.noted_at = now
        log.info("Still compiling (kernels done: %d).", _Progress.compiled)


def note_done() -> None:
    _Progress.compiled += 1
