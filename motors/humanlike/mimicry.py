"""The motor `mimic`, which moves as the nearest enemy does. Schrum, Karpov and Miikkulainen propose it for UT^2."""

from functools import partial
from typing import ClassVar

from gamebots_client.kernels.jit import kernel
from gamebots_client.kernels.records import Array
from gamebots_client.kernels.vectors import flat, flat_length, offset, turned, unit, vec, yaw_of
from gamebots_client.play.behaviour_stats import STILL_SPEED
from gamebots_client.play.orders import Leap
from gamebots_client.play.percepts import NOBODY, nearest_player
from motors.bank import Button, Driver, MotorBank
from motors.movement import JUMP_RISE


class Mimic(Button, name="mimic"):
    """Moves as the nearest enemy in view does.

    While either signal is above the threshold and an enemy is in view, this motor replaces the other motors' movement.
    The higher signal wins. Either way, the bot also jumps, crouches and stands still when the enemy does.

    Signals:
        mimic.copy (button): Advance when the enemy advances, and go right when it goes to its own right.
        mimic.mirror (button): Go the same way over the ground as the enemy, which keeps the distance between them.

    Scripted:
        A script does the copying. The network only decides when.

    Origin:
        A proposal of the UT^2 paper.
    """

    overrules: ClassVar[bool] = True

    def signals(self) -> list[str]:
        """Return a name for each way of mimicking."""
        return ["mimic.copy", "mimic.mirror"]

    def driver(self, bank: MotorBank) -> Driver:
        """Return the driver, which overwrites the intent's movement."""
        return partial(_drive, self.threshold)


@kernel
def _drive(threshold: float, percepts: Array, rows: Array, signals: Array, intents: Array) -> None:
    for row in rows:
        percept, intent = percepts[row], intents[row]
        index = nearest_player(percept)
        if index == NOBODY or max(signals[row, 0], signals[row, 1]) <= threshold:
            continue
        enemy = percept.players[index]
        bearing = yaw_of(offset(percept.location, enemy.location))
        away, aside, _ = turned(unit(flat(vec(enemy.velocity))), -bearing)
        sign = -1.0 if signals[row, 0] >= signals[row, 1] else 1.0
        if flat_length(vec(enemy.velocity)) <= STILL_SPEED:
            sign = 0.0
        intent.forward, intent.right, _ = turned((sign * away, sign * aside, 0.0), bearing - percept.yaw - intent.turn)
        intent.jump = Leap.SINGLE.value if enemy.velocity[2] > JUMP_RISE else Leap.NONE.value
        intent.dodge = Leap.NONE.value
        intent.crouch = enemy.crouched
