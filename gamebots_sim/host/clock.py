"""Calls a function at a steady rate of real time, on any Twisted reactor."""

from collections.abc import Callable
from typing import Any

MOST_BEHIND = 0.25  # After a delay, at most this many real seconds of missed ticks are made up.


class Clock:
    """A timer that calls a function at a steady rate, and catches up after short delays.

    Args:
        reactor: The Twisted reactor that runs the timer.
        period: The real seconds between two ticks.
        on_tick: The function to call.
        wait: Asked before each tick is scheduled. It returns the real seconds to wait in place of the period, as a
            lockstep server needs, or None to keep the period.
    """

    def __init__(
        self, reactor: Any, period: float, on_tick: Callable[[], None], wait: Callable[[], float | None] = lambda: None
    ) -> None:
        self._reactor, self._period, self._on_tick, self._wait = reactor, period, on_tick, wait
        self._timer: Any = None
        self._due_at = 0.0

    def start(self) -> None:
        """Start ticking, counting from now. A clock that is running starts afresh, and does not catch up."""
        self.stop()
        self._due_at = self._reactor.seconds()
        self._schedule()

    def stop(self) -> None:
        """Cancel the next tick. It is safe to call this on a clock that has stopped."""
        if self._is_waiting():
            self._timer.cancel()
        self._timer = None

    def hurry(self) -> None:
        """Make the next tick come at once, if the clock is running."""
        if self._is_waiting():
            self._due_at = self._reactor.seconds()
            self._timer.reset(0)

    def _is_waiting(self) -> bool:
        return self._timer is not None and self._timer.active()

    def _schedule(self) -> None:
        now, wait = self._reactor.seconds(), self._wait()
        self._due_at = max(self._due_at + self._period, now - MOST_BEHIND) if wait is None else now + wait
        self._timer = self._reactor.callLater(max(self._due_at - now, 0.0), self._tick)

    def _tick(self) -> None:
        timer = self._timer
        self._on_tick()
        if self._timer is timer:  # Otherwise the tick itself has stopped or restarted the clock.
            self._schedule()
