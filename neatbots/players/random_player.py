"""The built-in bot `random`."""

import math

import numpy as np

from gamebots_client.kernels.jit import kernel
from gamebots_client.kernels.records import REAL, Array, record
from gamebots_client.kernels.rng import draw, draw_between
from gamebots_client.kernels.vectors import along, facing, put, vec
from gamebots_client.play.orders import Aim, Leap, Trigger, face, run_to
from gamebots_client.play.percepts import eye_of
from motors.intent import FOCUS_DISTANCE, MOVE_DISTANCE
from neatbots.players.kernel_player import KernelPlayer

ACTION_SECONDS = (0.25, 2.0)
FIRE_CHANCE, JUMP_CHANCE = 0.3, 0.1  # The chances for each action.

RANDOM_ACTION = record(rng_state=np.int64, until=REAL, heading=REAL, yaw=REAL, firing=np.bool_)


class RandomPlayer(KernelPlayer):
    """A bot that runs, turns, jumps and fires at random.

    It keeps each random action for between 0.25 and 2 s, and ignores its enemies. It is the baseline that shows whether
    a bot has learnt anything at all.
    """

    state_record = RANDOM_ACTION

    def act(self, percepts: Array, orders: Array, rows: Array) -> None:
        """Write an order for each of these rows."""
        _act(self.states, percepts, orders, rows)


@kernel
def _act(actions: Array, percepts: Array, orders: Array, rows: Array) -> None:
    for row in rows:
        action, percept, order = actions[row], percepts[row], orders[row]
        if percept.time >= action.until:
            action.until = percept.time + draw_between(action, *ACTION_SECONDS)
            action.heading = draw_between(action, -math.pi, math.pi)
            action.yaw = draw_between(action, -math.pi, math.pi)
            action.firing = draw(action) < FIRE_CHANCE
            order.jump = Leap.SINGLE.value if draw(action) < JUMP_CHANCE else Leap.NONE.value
        place = along(vec(percept.location), facing(action.heading, 0.0), MOVE_DISTANCE)
        focus = along(eye_of(percept), facing(action.yaw, 0.0), FOCUS_DISTANCE)
        run_to(order, place, place)
        face(order, focus)
        order.trigger = Trigger.PRIMARY.value if action.firing else Trigger.RELEASE.value
        order.aim = Aim.POINT.value
        put(order.aim_point, focus)
