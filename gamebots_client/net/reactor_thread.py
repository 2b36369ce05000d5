"""Lets blocking code run Twisted coroutines.

Twisted's reactor, which is its event loop, cannot be restarted. So it is started once, in a daemon thread, and stays
running until the process ends.
"""

import functools
import queue
import threading
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any, TypeVar

from twisted.internet.defer import Deferred
from twisted.python.failure import Failure

T = TypeVar("T")
POLL_SECONDS = 0.25  # Windows does not let Ctrl-C break an endless wait, which rules out blockingCallFromThread.


_starting = threading.Lock()


def get_reactor() -> Any:
    """Return the reactor, starting its thread on the first call."""
    with _starting:
        return _start_reactor()


@functools.cache
def _start_reactor() -> Any:
    from twisted.internet import reactor

    running: Any = reactor
    threading.Thread(target=running.run, kwargs={"installSignalHandlers": False}, name="reactor", daemon=True).start()
    # Host names are looked up in a pool of threads, which would otherwise keep the process alive.
    running.getThreadPool().threadFactory = functools.partial(threading.Thread, daemon=True)
    return running


def start(work: Coroutine[Any, Any, T], done: Callable[[T | Failure], None]) -> Callable[[], None]:
    """Start a coroutine in the reactor's thread without waiting, and return a function that cancels it.

    `done` is called in that thread, with the coroutine's result or its Failure.
    """
    started: list[Deferred[Any]] = []
    get_reactor().callFromThread(lambda: started.append(Deferred.fromCoroutine(work).addBoth(done)))
    return lambda: get_reactor().callFromThread(lambda: started[0].cancel())


def run(work: Coroutine[Any, Any, T]) -> T:
    """Run a coroutine in the reactor's thread, and return its result or raise its error.

    If the wait is interrupted, as by Ctrl-C, the coroutine is cancelled.
    """
    outcomes: queue.SimpleQueue[T | Failure] = queue.SimpleQueue()
    cancel = start(work, outcomes.put)
    try:
        outcome = take(outcomes)
    except BaseException:
        cancel()
        raise
    if isinstance(outcome, Failure):
        outcome.raiseException()
    return outcome


def call(function: Callable[..., T], *arguments: object) -> T:
    """Call a function in the reactor's thread, and return its result or raise its error."""

    async def work() -> T:
        return function(*arguments)

    return run(work())


def take(source: "queue.SimpleQueue[T]") -> T:
    """Wait for the next item of a queue, in a way that Ctrl-C can interrupt on Windows too."""
    while True:
        with suppress(queue.Empty):
            return source.get(timeout=POLL_SECONDS)
