"""The motors for Defend and Gather. Both leave the path-finding to a script."""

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

DIAGONAL = 0.38  # A thruster counts as firing if the cosine of its angle from the travel is above this.
LEAST_PULL = 0.3  # The bot stands while the pulls add up to less, so that a stray link does not keep it moving.
URGENCY = 2.0  # The pulls that concern an enemy count this many times as much as the others.
THRUST = 0.75  # A thrust of 1 is this share of the scripted search's pull, so a thrust of 2 overcomes the search.


class Steer(Motor, name="steer"):
    """Moves a bot in Defend and Gather by a weighted sum of nine directions.

    Each signal says how hard one direction pulls. The three that concern an enemy count double. The bot stands still
    while the sum is no longer than 0.3, so that one stray link does not keep it moving.

    Signals:
        steer.resource (0 to 1): Towards the nearest resource that has anything left.
        steer.roam (0 to 1): Towards one random place after another.
        steer.enemy (-1 to 1): Straight at the nearest enemy in view, or straight away from it if negative.
        steer.around (-1 to 1): Across the line to that enemy, on the side that the bot is already moving to, or the
            other side if negative.
        steer.call.0 (0 to 1): Towards the teammate who is calling `say.0` most loudly.
        steer.call.1 (0 to 1): Towards the teammate who is calling `say.1` most loudly.
        steer.shared (0 to 1): Towards the resource that is nearest to the middle of the bot and the teammates who have
            just called.
        steer.escape (0 to 1): Towards a distant place that the bot would reach before the nearest enemy in view.
        steer.home (0 to 1): Back to where the bot started.

    Scripted:
        A script finds the path to each of these places. The network only weighs them.

    Origin:
        Ours.
    """

    def signals(self) -> list[str]:
        """Return a name for each `Pull`."""
        return [f"steer.{name}" for name in PULL_NAMES]

    def driver(self, bank: MotorBank) -> Driver:
        """Return the driver, which remembers each bot's route to each kind of place."""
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
    """Pushes a bot in Defend and Gather in four directions, on top of a scripted search for resources.

    These are the paper's four outputs, for use with the `four_sides` sensor. Each is rounded to 0, 1 or 2. A thrust of
    1 bends the search's course, and a thrust of 2 overcomes it.

    Signals:
        thrust.up (0 to 2): The thrust forwards.
        thrust.down (0 to 2): The thrust backwards.
        thrust.left (0 to 2): The thrust to the left.
        thrust.right (0 to 2): The thrust to the right.

    Scripted:
        The paper's inputs do not show where the resources are, so a script heads for the nearest one, and roams once
        all are used up. It alone moves the bot while every signal is 0.

    Origin:
        The Defend and Gather paper.
    """

    def signals(self) -> list[str]:
        """Return a name for each thruster."""
        return ["thrust.up", "thrust.down", "thrust.left", "thrust.right"]

    def driver(self, bank: MotorBank) -> Driver:
        """Return the driver, which runs the scripted search and adds the thrusts to it."""
        return partial(_drive_thrusters, bank.nav, bank.memory(WAYS))

    def infer(self, before: Array, after: Array) -> Array:
        """Return a thrust for each side that the player moved to: 2 with an enemy in view, and otherwise 1."""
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
