"""Keeps Ctrl-C, a polite kill and a closed terminal from breaking off the saving of what cannot be made again."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

ENDINGS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


@contextmanager
def interrupts_sent_to(listener: Callable[[BaseException], None]) -> Iterator[None]:
    """Within this, a signal that would raise KeyboardInterrupt hands that to `listener`, however often it comes.

    A signal that would kill the process hands it a SystemExit, which is raised when the block is done. The listener
    runs in a signal handler, so it should only take note. Off the main thread this does nothing.
    """
    usual: dict[int, Any] = {}
    exits: list[SystemExit] = []

    def handle(number: int, frame: FrameType | None) -> None:
        handler = usual[number]
        if not callable(handler):
            exits.append(SystemExit(128 + number))
            listener(exits[-1])
            return
        try:
            handler(number, frame)
        except KeyboardInterrupt as interrupt:
            listener(interrupt)

    if threading.current_thread() is threading.main_thread():
        for number in ENDINGS:
            if signal.getsignal(number) not in (signal.SIG_IGN, None):
                usual[number] = signal.getsignal(number)
                signal.signal(number, handle)
    try:
        yield
    finally:
        for number, handler in usual.items():
            if signal.getsignal(number) is handle:  # A handler may have set another in its place.
                signal.signal(number, handler)
    if exits:
        raise exits[0]
