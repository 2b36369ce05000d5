"""Turns Ctrl-C, SIGTERM and a closed terminal into KeyboardInterrupt, so that commands clean up after each."""

import atexit
import math
import os
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

# Interrupts within this many seconds count as one, so that a key pressed twice does not break off the cleaning up.
REPEAT_SECONDS = 0.5
EXIT_SECONDS = 5.0  # An interrupted command has this long to exit, before another interrupt counts again.


class Interrupts:
    """The handlers of the signals that end a command."""

    def __init__(self) -> None:
        self._ignored_until = -math.inf
        self._has_interrupted = False
        self._on_terminal = [descriptor for descriptor in (1, 2) if os.isatty(descriptor)]

    def interrupt(self, *_: object) -> None:
        """Raise KeyboardInterrupt, unless another interrupt has only just done so."""
        if time.monotonic() >= self._ignored_until:
            self._ignored_until = time.monotonic() + REPEAT_SECONDS
            self._has_interrupted = True
            raise KeyboardInterrupt

    def hang_up(self, number: int, *_: object) -> None:
        """Handle a closed terminal: discard all further output to it, and interrupt the command."""
        signal.signal(number, signal.SIG_IGN)  # The shell sends one, and the kernel another.
        # Writing to a closed terminal fails, which would break off the cleaning up.
        for descriptor in self._on_terminal:
            os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
        if not self._has_interrupted:  # If the command is already stopping, let it finish cleaning up.
            self.interrupt()

    def begin_exit(self) -> None:
        """Keep a further Ctrl-C from putting a traceback into Python's own shutdown, or changing the exit status."""
        if self._has_interrupted:
            self._ignored_until = time.monotonic() + EXIT_SECONDS
            atexit.register(signal.signal, signal.SIGINT, signal.SIG_IGN)


@contextmanager
def endings_as_interrupts() -> Iterator[None]:
    """Install the handlers for a command, after which the process is about to exit."""
    interrupts = Interrupts()
    signal.signal(signal.SIGTERM, interrupts.interrupt)
    # A shell ignores Ctrl-C for a background job, and `nohup` the hang-up, so that a command outlives them.
    if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:
        signal.signal(signal.SIGINT, interrupts.interrupt)
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        signal.signal(signal.SIGHUP, interrupts.hang_up)
    try:
        yield
    finally:
        interrupts.begin_exit()
