"""What a motor is, and a bank of them that turns one table of signals into orders."""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar

import numpy as np
from pydantic import Field

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import Array
from gamebots_client.kernels.vectors import clamp
from gamebots_client.level.navgraph import NavGraph
from gamebots_client.play.parts import Part, Workspace, signal_names
from motors.guard import GuardedDriver
from motors.intent import INTENT, REQUESTS, clear_intents, write_orders

# Given the percepts, the rows, the motor's own signals[row, k] and the intents, adds to those rows' intents.
Driver = Callable[[Array, Array, Array, Array], None]
SCRIPTED_SKILL = 5.0  # This is Hunter's skill, so that the server aims no better for one scripted bot than for another.


class Motor(Part):
    """Turns some of a network's outputs into what the bot does. A subclass writes `signals` and `driver`."""

    family: ClassVar[str] = "motor"
    catalogue: ClassVar[dict[str, Any]] = {}
    overrules: ClassVar[bool] = False  # Such a motor acts after all the others, and may replace what they want.

    def driver(self, bank: "MotorBank") -> Driver | None:
        """Return the function that acts on the signals, or None if only sensors read them."""
        raise NotImplementedError

    def infer(self, before: Array, after: Array) -> Array:
        """The signals [tick, k] that would have taken a player from each percept of `before` to that of `after`."""
        raise ValueError(f"the motor signal {self.signals()[0]!r} cannot be inferred from what a player is seen to do")

    def outfit(self) -> dict[str, Any]:
        """The fields of a Seat that a bot with this motor takes to every match."""
        return {}


class Pilot(Motor):
    """A scripted bot that leaves some choices to the network. Its driver gets the orders, in place of the intents."""

    def outfit(self) -> dict[str, Any]:
        return {"skill": SCRIPTED_SKILL}


class Signed(Motor):
    """One signal per axis, from -1 to 1. For a network whose outputs run from 0 to 1, set `centre` to 0.5."""

    centre: float = Field(0.0, ge=0, lt=1)

    def meaning(self, *axes: Array) -> Array:
        """Return the signals that `signed` turns into these values."""
        return self.centre + (1.0 - self.centre) * np.clip(np.column_stack(axes), -1.0, 1.0)


@inner
def signed(signal: float, centre: float) -> float:
    return clamp((signal - centre) / (1.0 - centre), -1.0, 1.0)


class Button(Motor):
    """Acts while its signal is over the threshold."""

    threshold: float = 0.7

    def pressed(self, *states: Array) -> Array:
        """Return signals that lie a half above the threshold where a state is true, and a half below it elsewhere."""
        return self.threshold + np.column_stack(states) - 0.5


class MotorBank(Workspace):
    """All the motors of one player, for all its rows."""

    def __init__(
        self, motors: Sequence[Motor], graph: NavGraph, size: int, signals: Array, shared: dict[str, Any] | None = None
    ) -> None:
        """`signals` is the table that the player fills, with a column for each of the motors' signals in turn."""
        super().__init__(graph, size)
        self.shared |= shared or {}
        self.names = signal_names(motors)
        self.is_built_in = all(motor.is_built_in() for motor in motors)
        self.needs_items = self.needs_projectiles = False
        self._intents = self.memory(INTENT)
        self._requests = self.memory(REQUESTS)
        ends = np.cumsum([len(motor.signals()) for motor in motors])
        self._drivers: list[tuple[Driver, Array]] = []  # Each comes with its own columns of the signals.
        for motor, end in sorted(zip(motors, ends), key=lambda pair: pair[0].overrules):
            driver = motor.driver(self)
            if driver is None:
                continue
            if not motor.is_built_in():
                driver = GuardedDriver(motor.label(), driver)
            self._drivers.append((driver, signals[:, end - len(motor.signals()) : end]))
        self._piloted = any(isinstance(motor, Pilot) for motor in motors)
        if self._piloted and len(self._drivers) > 1:
            raise ValueError("a motor that is a whole scripted bot cannot be combined with others that act")

    def drive(self, percepts: Array, orders: Array, rows: Array) -> None:
        if self._piloted:
            ((driver, signals),) = self._drivers
            driver(percepts, rows, signals, orders)
            return
        clear_intents(self._intents, rows)
        for driver, signals in self._drivers:
            driver(percepts, rows, signals, self._intents)
        write_orders(self._intents, self._requests, percepts, orders, rows)
