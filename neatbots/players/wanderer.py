"""The player called `random`: it runs, turns, jumps and fires at random. The floor against which learning shows."""

import math

import numpy as np

from gamebots_client.kernels.chance import draw, draw_between
from gamebots_client.kernels.jit import kernel
from gamebots_client.kernels.records import REAL, Array, record
from gamebots_client.kernels.vectors import along, facing, put, vec
from gamebots_client.play.match import Description
from gamebots_client.play.orders import Aim, Leap, Trigger, face, run_to
from gamebots_client.play.parts import Workspace
from gamebots_client.play.percepts import Needs, eye_of
from gamebots_client.world.navgraph import NavGraph
from motors.intent import FOCUS_DISTANCE, MOVE_DISTANCE

WHIM_SECONDS = (0.25, 2.0)
FIRE_CHANCE, JUMP_CHANCE = 0.3, 0.1  # per whim

WHIM = record(chance=np.int64, until=REAL, heading=REAL, yaw=REAL, firing=np.bool_)


class Wanderer(Workspace):
    def __init__(self, graph: NavGraph, size: int, description: Description) -> None:
        super().__init__(graph, size)
        self._whims = self.memory(WHIM)

    def seat(self, row: int, description: Description, seed: int) -> Needs:
        self.reset(row, seed)
        return Needs()

    def act(self, percepts: Array, orders: Array, rows: Array) -> None:
        _act(self._whims, percepts, orders, rows)


@kernel
def _act(whims: Array, percepts: Array, orders: Array, rows: Array) -> None:
    for row in rows:
        whim, percept, order = whims[row], percepts[row], orders[row]
        if percept.time >= whim.until:
            whim.until = percept.time + draw_between(whim, *WHIM_SECONDS)
            whim.heading, whim.yaw = draw_between(whim, -math.pi, math.pi), draw_between(whim, -math.pi, math.pi)
            whim.firing = draw(whim) < FIRE_CHANCE
            order.jump = Leap.SINGLE.value if draw(whim) < JUMP_CHANCE else Leap.NONE.value
        place = along(vec(percept.location), facing(whim.heading, 0.0), MOVE_DISTANCE)
        focus = along(eye_of(percept), facing(whim.yaw, 0.0), FOCUS_DISTANCE)
        run_to(order, place, place)
        face(order, focus)
        order.trigger, order.aim = Trigger.PRIMARY.value if whim.firing else Trigger.RELEASE.value, Aim.POINT.value
        put(order.aim_point, focus)
