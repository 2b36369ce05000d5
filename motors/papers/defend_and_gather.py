"""The motors of Defend and Gather. Both leave the finding of ways to a script."""

from functools import partial

import numpy as np

from gamebots_client.behaviours.gathering import PULL_NAMES, WAYS, Pull, blend, is_about_enemy, nearest_resource
from gamebots_client.kernels.jit import inner, kernel
from gamebots_client.kernels.records import Array
from gamebots_client.kernels.vectors import clamp, length
from gamebots_client.level.navgraph import Nav
from gamebots_client.play.percepts import NOBODY
from motors.bank import Driver, Motor, MotorBank
from motors.intent import push_along
from motors.movement import travel_direction

DIAGONAL = 0.38  # A direction of travel has a part in a thruster's direction if its cosine with it is above this.
LEAST_PULL = 0.3  # A body waits while the pulls add up to less, so that a stray link does not keep it moving.
URGENCY = 2.0  # An enemy pulls or repels this many times as hard as any way.
THRUST = 0.75  # A thrust of 1 has this share of the search's pull, so that 2 overcomes it.


class Steer(Motor, name="steer"):
    """Each signal pulls the body along one direction. Only those to and across an enemy may also be negative."""

    def signals(self) -> list[str]:
        return [f"steer.{name}" for name in PULL_NAMES]

    def driver(self, bank: MotorBank) -> Driver:
        return partial(_drive_steer, bank.nav, bank.memory(WAYS))


@kernel
def _drive_steer(nav: Nav, memories: Array, percepts: Array, rows: Array, signals: Array, intents: Array) -> None:
    for row in rows:
        for pull in range(len(PULL_NAMES)):
            lowest = -1.0 if pull == Pull.ENEMY or pull == Pull.AROUND else 0.0
            signal = clamp(signals[row, pull], lowest, 1.0)
            memories[row].weights[pull] = URGENCY * signal if is_about_enemy(pull) else signal
        direction = blend(nav, memories[row], percepts[row])
        if length(direction) > LEAST_PULL:
            push_along(percepts[row], intents[row], direction)


class Thrusters(Motor, name="thrusters"):
    """The paper's four outputs, each 0, 1 or 2. They add to a scripted search, which goes on alone while all are 0."""

    def signals(self) -> list[str]:
        return ["thrust.up", "thrust.down", "thrust.left", "thrust.right"]

    def driver(self, bank: MotorBank) -> Driver:
        return partial(_drive_thrusters, bank.nav, bank.memory(WAYS))

    def infer(self, before: Array, after: Array) -> Array:
        """As in the paper, a move is 1 beside a wall and 2 with an enemy in view."""
        forward, right = travel_direction(after, before["yaw"])
        firing = np.column_stack([forward, -forward, -right, right]) > DIAGONAL
        strength = np.where(before["player_count"] > 0, 2.0, 1.0)
        return np.where(firing, strength[:, None], 0.0)


@kernel
def _drive_thrusters(nav: Nav, memories: Array, percepts: Array, rows: Array, signals: Array, intents: Array) -> None:
    for row in rows:
        ways, percept, intent = memories[row], percepts[row], intents[row]
        used_up = nearest_resource(nav, percept)[0] == NOBODY
        ways.weights[Pull.RESOURCE.value] = not used_up
        ways.weights[Pull.ROAM.value] = used_up
        push_along(percept, intent, blend(nav, ways, percept))
        intent.forward += THRUST * (_level(signals[row, 0]) - _level(signals[row, 1]))
        intent.right += THRUST * (_level(signals[row, 3]) - _level(signals[row, 2]))


@inner
def _level(signal: float) -> int:
    return round(clamp(signal, 0.0, 2.0))
