"""The base classes of motors, and the bank that turns one player's output signals into orders."""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar

import numpy as np
from pydantic import Field

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import Array
from gamebots_client.kernels.repeated import RepeatedCall, as_rows
from gamebots_client.kernels.vectors import clamp
from gamebots_client.level.navgraph import NavGraph
from gamebots_client.play.orders import ORDER
from gamebots_client.play.parts import Part, Workspace, signal_names
from motors.guard import GuardedDriver
from motors.intent import INTENT, REQUESTS, clear_intents, write_orders

Driver = Callable[[Array, Array, Array, Array], None]
"""The function that drives a motor in each tick, called as `drive(percepts, rows, signals, intents)`.

`percepts` has a `Percept` for each bot, `rows` holds the indices of the bots to drive, and `signals[row, k]` is the
motor's k-th signal. For each of those rows, the function adds what it wants to `intents[row]`. `motors.intent.INTENT`
lists an intent's fields.
"""
SCRIPTED_SKILL = 5.0  # Hunter's skill. All scripted bots share it, so that the server aims equally well for each.


class Motor(Part):
    """The base class of motors, which turn some of a network's outputs into what the bot does.

    Subclass it with a `name`, as in `class Hop(Motor, name="hop")`, and write `signals` and `driver`. A configuration
    can then list that name under `motors`. The subclass's fields are its options. docs/how-to/add-your-own-parts.md has
    an example.
    """

    family: ClassVar[str] = "motor"
    """The word by which messages call this kind of part."""
    catalogue: ClassVar[dict[str, Any]] = {}
    """Every registered motor class, by its name."""
    overrules: ClassVar[bool] = False
    """Whether the motor acts after all the ordinary ones, so that it can replace what they asked for."""

    def driver(self, bank: "MotorBank") -> Driver | None:
        """Set the motor up for one player, and return the function that acts on its signals in each tick.

        Motors do not write orders. Each adds to a shared record, the intent, whose fields `motors.intent.INTENT` lists.

        Args:
            bank: The player's bank. Ask it here for whatever the motor needs, such as memory.

        Returns:
            A `Driver`, or None for a motor whose signals are read only by sensors.
        """
        raise NotImplementedError

    def infer(self, before: Array, after: Array) -> Array:
        """Work out which signals would have made a player do what it was seen to do.

        Recording a player for imitation needs this. A motor that does not override it cannot be used for that.

        Args:
            before: The player's percept at the start of each tick.
            after: Its percept at the end of each tick.

        Returns:
            The signals, as `[tick, signal]`.

        Raises:
            ValueError: If this motor's signals cannot be inferred.
        """
        raise ValueError(f"the motor signal {self.signals()[0]!r} cannot be inferred from what a player is seen to do")

    def outfit(self) -> dict[str, Any]:
        """Return what a bot with this motor takes to every match, which by default is nothing.

        Returns:
            Values for fields of its `Seat`, such as `skill`, `speed`, `health` and `loadout`.
        """
        return {}


class Pilot(Motor):
    """The base class of motors that are whole scripted bots, and leave only some choices to the network.

    A pilot's driver writes orders directly, not intents, so no other motor that acts can be listed with it.
    """

    def outfit(self) -> dict[str, Any]:
        """Return the skill at which the server aims for a scripted bot."""
        return {"skill": SCRIPTED_SKILL}


class Signed(Motor):
    """The base class of motors that have one signal from -1 to 1 for each axis.

    Attributes:
        centre: The network output that means 0. Outputs are rescaled about it, so that 1 still means 1. Use 0.5 if the
            outputs run from 0 to 1; a configuration whose activations all do so gets that by default.
    """

    centre: float = Field(0.0, ge=0, lt=1)

    def meaning(self, *axes: Array) -> Array:
        """Return the signals, as `[tick, axis]`, that `signed` would turn into these values."""
        return self.centre + (1.0 - self.centre) * np.clip(np.column_stack(axes), -1.0, 1.0)


@inner
def signed(signal: float, centre: float) -> float:
    """Rescale a network's output about `centre`, and clamp it to between -1 and 1."""
    return clamp((signal - centre) / (1.0 - centre), -1.0, 1.0)


class Button(Motor):
    """The base class of motors that act while a signal is above a threshold.

    Attributes:
        threshold: The value that a signal must exceed for the motor to act.
    """

    threshold: float = 0.7

    def pressed(self, *states: Array) -> Array:
        """Return signals that are 0.5 above the threshold where a state is true, and 0.5 below it elsewhere."""
        return self.threshold + np.column_stack(states) - 0.5


class MotorBank(Workspace):
    """All the motors of one player, which together turn its network's outputs into orders.

    One bank serves many bots at once, each in its own row. A motor is handed the bank in `Motor.driver`, where it can
    ask for memory (`memory`) and for costly percepts.

    Args:
        motors: The motors, in the order of the network's outputs.
        graph: The level's nav graph.
        size: The number of rows.
        signals: The table in which the player puts the network's outputs, as `[row, signal]`.
        shared: What the sensors have left for the motors, by name, or None for nothing.

    Attributes:
        names: The names of all the motors' signals, in order.
        is_built_in: Whether every motor comes with neatbots.
        needs_items: Set this in `Motor.driver` if the motor reads which pickups are there.
        needs_projectiles: Set this in `Motor.driver` if the motor reads the projectiles in view.

    Raises:
        ValueError: If two signals have the same name, a motor lacks a sensor that it needs, or a motor that is a whole
            scripted bot is listed with another that acts.
    """

    def __init__(
        self, motors: Sequence[Motor], graph: NavGraph, size: int, signals: Array, shared: dict[str, Any] | None = None
    ) -> None:
        super().__init__(graph, size)
        self.shared |= shared or {}
        self.names = signal_names(motors)
        self.is_built_in = all(motor.is_built_in() for motor in motors)
        self.needs_items = self.needs_projectiles = False
        self._intents = self.memory(INTENT)
        self._requests = self.memory(REQUESTS)
        ends = np.cumsum([len(motor.signals()) for motor in motors])
        self._drivers: list[tuple[RepeatedCall, Array]] = []  # Each driver, with its own columns of the signals.
        for motor, end in sorted(zip(motors, ends), key=lambda pair: pair[0].overrules):
            driver = motor.driver(self)
            if driver is None:
                continue
            if not motor.is_built_in():
                driver = GuardedDriver(motor.label(), driver)
            self._drivers.append((RepeatedCall(driver), signals[:, end - len(motor.signals()) : end]))
        self._clear_intents, self._write_orders = RepeatedCall(clear_intents), RepeatedCall(write_orders)
        self._piloted = any(isinstance(motor, Pilot) for motor in motors)
        if self._piloted and len(self._drivers) > 1:
            raise ValueError("a motor that is a whole scripted bot cannot be combined with others that act")

    def drive(self, percepts: Array, orders: Array, rows: Array) -> None:
        """Run every motor for some of the bots, and write those bots' orders.

        Args:
            percepts: A `Percept` for each row.
            orders: An `Order` for each row, which is written in place.
            rows: The indices of the rows to drive.

        Raises:
            PlayerError: If a user's motor writes a value that no command could express.
            ValueError: If `orders` is not a plain array of orders.
        """
        if orders.strides != (ORDER.itemsize,):
            raise ValueError("the orders must be consecutive rows of an array from new_orders")
        percepts, rows = percepts.ravel(), as_rows(rows)
        if self._piloted:
            ((driver, signals),) = self._drivers
            driver.call(percepts, rows, signals, orders)
            return
        self._clear_intents.call(self._intents, rows)
        for driver, signals in self._drivers:
            driver.call(percepts, rows, signals, self._intents)
        self._write_orders.call(self._intents, self._requests, percepts, orders, rows)
