"""Runs a motor that a user wrote, so that it can change nothing but its own rows' intents or orders."""

from collections.abc import Callable

from gamebots_client.kernels.records import Array
from gamebots_client.play.guards import CHOICES, ScratchCopy, refusal
from gamebots_client.protocol.fields import LARGEST
from motors.intent import INTENT


class GuardedDriver:
    """A wrapper around a user's driver, which gives it copies to work on and checks the intents that it writes."""

    def __init__(self, label: str, driver: Callable[[Array, Array, Array, Array], None]) -> None:
        self._label = label
        self._driver = driver
        self._percepts = ScratchCopy()
        self._written = ScratchCopy()

    def __call__(self, percepts: Array, rows: Array, signals: Array, out: Array) -> None:
        """Run the driver. `out` holds intents, or a pilot's orders, which the roster checks later."""
        written = self._written.of(out, rows)
        self._driver(self._percepts.of(percepts, rows), rows.copy(), signals, written)
        if out.dtype == INTENT:
            self._check(written[rows])
        out[rows] = written[rows]

    def _check(self, intents: Array) -> None:
        for field in INTENT.names or ():
            column = intents[field]
            lowest, highest = (0, len(CHOICES[field]) - 1) if field in CHOICES else (-LARGEST, LARGEST)
            fine = (column >= lowest) & (column <= highest)
            if not fine.all():
                raise refusal(self._label, field, column[~fine][0])
