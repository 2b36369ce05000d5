"""Defers Ctrl-C, SIGTERM and a closed terminal, so that they cannot interrupt the saving of irreplaceable data."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

ENDINGS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


@contextmanager
def interrupts_sent_to(listener: Callable[[BaseException], None]) -> Iterator[None]:
    """Within this block, pass interrupts to `listener` as exceptions, in place of raising them.

    A signal that would raise KeyboardInterrupt passes that to the listener, each time that it comes. A signal that
    would kill the process passes a SystemExit, which is also raised when the block ends.

    The listener runs inside a signal handler, so it should do no more than set a flag. Outside the main thread, this
    context manager does nothing.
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
            if signal.getsignal(number) is handle:  # A handler may have installed another meanwhile.
                signal.signal(number, handler)
    if exits:
        raise exits[0]
