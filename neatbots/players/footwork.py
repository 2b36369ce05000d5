"""The footwork of a scripted bot that fights on one spot: it circles its enemy, and dodges now and then."""

import math

import numpy as np

from gamebots_client.kernels.jit import inner, kernel
from gamebots_client.kernels.records import REAL, Array, Record, record
from gamebots_client.kernels.rng import draw
from gamebots_client.kernels.vectors import along, flat, offset, turned, unit, vec
from gamebots_client.level.navgraph import NavGraph
from gamebots_client.play.match import Description
from gamebots_client.play.orders import Aim, Leap, Movement, run_to
from gamebots_client.play.percepts import Needs
from motors.bank import SCRIPTED_SKILL
from neatbots.players.hunter import Hunter

SIDESTEP = 200.0  # In UU.
STRAFING_SKILL, DODGING_SKILL = 2.0, 3.0
DODGE_CHANCE_PER_SKILL = 0.04  # The chance of a dodge each time that the bot picks a side, per level of skill.

FOOTWORK = record(rng_state=np.int64, skill=REAL, side=REAL, rethink_at=REAL)


class CirclingHunter(Hunter):
    """Hunter with footwork, which suits the `skill` in its description."""

    def __init__(self, graph: NavGraph, size: int, description: Description) -> None:
        super().__init__(graph, size, description)
        self._footwork = self.memory(FOOTWORK)

    def seat(self, row: int, description: Description, seed: int) -> Needs:
        """Put a bot in a row, and return the costly percepts that it needs."""
        needs = super().seat(row, description, seed)
        self._footwork["skill"][row] = description.get("skill", SCRIPTED_SKILL)
        return needs

    def act(self, percepts: Array, orders: Array, rows: Array) -> None:
        """Write Hunter's order for each of these rows, but circle and dodge where Hunter would stand still."""
        super().act(percepts, orders, rows)
        add_footwork(self._footwork, percepts, orders, rows)


@kernel
def add_footwork(footwork: Array, percepts: Array, orders: Array, rows: Array) -> None:
    """Change the order of each of these rows that stands still to shoot. `footwork` has a FOOTWORK record for each."""
    for row in rows:
        standing_to_shoot = orders[row].aim == Aim.PLAYER and orders[row].movement == Movement.STOP
        if standing_to_shoot and footwork[row].skill >= STRAFING_SKILL:
            _circle(footwork[row], percepts[row], orders[row])


@inner
def _circle(feet: Record, percept: Record, order: Record) -> None:
    if percept.time >= feet.rethink_at or percept.news.hit_wall:
        if percept.news.hit_wall and feet.side:
            feet.side = -feet.side
        else:
            feet.side = math.copysign(math.pi / 2, draw(feet) - 0.5)
        feet.rethink_at = percept.time + 1.2 - 0.09 * feet.skill
        if feet.skill >= DODGING_SKILL and draw(feet) < DODGE_CHANCE_PER_SKILL * feet.skill:
            order.dodge, order.dodge_angle = Leap.SINGLE.value, feet.side
    aside = turned(unit(flat(offset(percept.location, order.aim_point))), feet.side)
    place = along(vec(percept.location), aside, SIDESTEP)
    run_to(order, place, place)
