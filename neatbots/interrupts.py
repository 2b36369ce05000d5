"""Keeps Ctrl-C, a polite kill and a closed terminal from breaking off the saving of what cannot be made again."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from types import FrameType
from typing import Any

Listener = Callable[[KeyboardInterrupt], None]
ENDINGS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


@contextmanager
def interrupts_sent_to(listener: Listener) -> Iterator[None]:
    """Within this, a signal that would raise KeyboardInterrupt hands that to `listener`, however often it comes.

    Use it in the main thread. The listener runs in a signal handler, so it should only note the interrupt.
    """
    replaced = {}
    for number in ENDINGS:
        usual = signal.getsignal(number)
        if callable(usual):
            replaced[number] = usual, partial(_handle, usual, listener)
            signal.signal(number, replaced[number][1])
    try:
        yield
    finally:
        for number, (usual, ours) in replaced.items():
            if signal.getsignal(number) is ours:  # A handler may have set another in its place.
                signal.signal(number, usual)


def _handle(usual: Callable[..., Any], listener: Listener, number: int, frame: FrameType | None) -> None:
    try:
        usual(number, frame)
    except KeyboardInterrupt as interrupt:
        listener(interrupt)
