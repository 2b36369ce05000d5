"""Tells the user that kernels are being compiled, and how far that has come."""

import logging
import time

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
