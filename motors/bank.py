"""What a motor is, and a bank of them that turns one table of signals into orders."""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar

import numpy as np
from pydantic import Field

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import Array
from gamebots_client.kernels.vectors import clamp
from gamebots_client.play.parts import Part, Workspace, signal_names
from gamebots_client.world.navgraph import NavGraph
from motors.intent import INTENT, REQUESTS, clear_intents, write_orders

# Given the percepts, the rows, the motor's own signals[row, k] and the intents, adds to those rows' intents.
Driver = Callable[[Array, Array, Array, Array], None]


class Motor(Part):
    family: ClassVar[str] = "motor"
    catalogue: ClassVar[dict[str, Any]] = {}

    def driver(self, bank: "MotorBank") -> Driver | None:
        """None is for a motor that only sensors read."""
        raise NotImplementedError


class Signed(Motor):
    """One signal per axis, from -1 to 1. For a network whose outputs run from 0 to 1, set `centre` to 0.5."""

    centre: float = Field(0.0, ge=0, lt=1)


@inner
def signed(signal: float, centre: float) -> float:
    return clamp((signal - centre) / (1.0 - centre), -1.0, 1.0)


class Button(Motor):
    """Acts while its signal is over the threshold."""

    threshold: float = 0.7


class MotorBank(Workspace):
    def __init__(self, motors: Sequence[Motor], graph: NavGraph, size: int, signals: Array) -> None:
        """`signals` is the table that the player fills, with a column for each of the motors' signals in turn."""
        super().__init__(graph, size)
        self.names = signal_names(motors)
        self.needs_items = False
        self._intents, self._requests = self.memory(INTENT), self.memory(REQUESTS)
        ends = np.cumsum([len(motor.signals()) for motor in motors])
        self._drivers = [
            (driver, signals[:, end - len(motor.signals()) : end])
            for motor, end in zip(motors, ends)
            if (driver := motor.driver(self))
        ]

    def drive(self, percepts: Array, orders: Array, rows: Array) -> None:
        clear_intents(self._intents, rows)
        for driver, signals in self._drivers:
            driver(percepts, rows, signals, self._intents)
        write_orders(self._intents, self._requests, percepts, orders, rows)
