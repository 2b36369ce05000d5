"""The motor `follow`, which runs along the route of the `way` sensor, whichever way the bot faces."""

from functools import partial

from gamebots_client.kernels.jit import kernel
from gamebots_client.kernels.records import Array
from gamebots_client.kernels.vectors import clamp, scale, vec
from gamebots_client.play.orders import Leap
from gamebots_client.play.percepts import bearing_to
from motors.bank import Driver, Motor, MotorBank
from motors.intent import DEAD_ZONE, push_along

STRONGEST = 2.0  # A signal of 1 pushes this many times as hard as one of the `move` motor's.


class Follow(Motor, name="follow"):
    """Runs towards the goal that the network has wished for, while the bot looks and aims elsewhere.

    A flag carrier has to keep to its route in a fight. The push is added to that of `move`, so the network can mix the
    two. List this motor after `turn`. It needs the `way` sensor.

    Signals:
        follow (-1 to 1): The push along the route, or back along it if negative. A signal of 1 pushes twice as hard as
            one of `move` does.
        sprint (button): Dodge along the route, which is faster than running, where it is straight and level for 400 UU.

    Attributes:
        threshold: The value that `sprint` must exceed for the bot to dodge.

    Scripted:
        The `way` sensor gives the direction, which is none at a flag goal or on a rising lift. While the push is along
        the route, this motor also makes the jumps that the route needs. It finds the straight stretches for `sprint`.

    Origin:
        Ours.
    """

    threshold: float = 0.1

    def signals(self) -> list[str]:
        """Return the names of the push and of the button."""
        return ["follow", "sprint"]

    def driver(self, bank: MotorBank) -> Driver:
        """Return the driver, which reads the course that the `way` sensor keeps."""
        if "way" not in bank.shared:
            raise ValueError("the motor follow needs the sensor way")
        return partial(_drive, self.threshold, bank.shared["way"][1])


@kernel
def _drive(threshold: float, courses: Array, percepts: Array, rows: Array, signals: Array, intents: Array) -> None:
    for row in rows:
        push = STRONGEST * clamp(signals[row, 0], -1.0, 1.0)
        push_along(percepts[row], intents[row], scale(vec(courses[row].direction), push))
        if push > DEAD_ZONE and courses[row].wants_jump:
            intents[row].jump = Leap.DOUBLE.value
        elif signals[row, 1] > threshold and courses[row].is_straight:
            intents[row].dodge = Leap.SINGLE.value
            intents[row].dodge_angle = bearing_to(percepts[row], vec(courses[row].direction))
