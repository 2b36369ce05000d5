"""High-level motors: the network bids for a scripted behaviour, in place of steering."""

import math
from functools import partial

import numpy as np

from gamebots_client.behaviours import goals, pathing
from gamebots_client.kernels.jit import kernel
from gamebots_client.kernels.records import Array
from gamebots_client.kernels.vectors import flat, length, pitch_of, sub, turned, unit, vec
from gamebots_client.level.navgraph import NO_POINT, Nav
from gamebots_client.play.orders import Leap
from gamebots_client.play.percepts import NOBODY, bearing_to, eye_of, nearest_player
from motors.bank import Driver, Motor, MotorBank
from motors.intent import push_along

EVADE = goals.Goal.ENEMY + 1  # This signal comes after those of the goals, of which a team's are left out.
EVADE_ANGLE = 2.2  # It evades this many radians from the enemy, which is away and to one side.
WEAVE_PERIOD = 2.0  # This is in seconds.


class Tactics(Motor, name="tactics"):
    """Go to an item or a busy place, approach an enemy, or evade it. The bot faces the nearest enemy in view."""

    def signals(self) -> list[str]:
        return [*["approach" if name == "enemy" else f"go_to.{name}" for name in goals.GOAL_NAMES[:EVADE]], "evade"]

    def driver(self, bank: MotorBank) -> Driver:
        bank.needs_items = True
        return partial(_drive, bank.nav, bank.memory(goals.GOALS), bank.memory(pathing.ROUTE))


@kernel
def _drive(
    nav: Nav, memories: Array, routes: Array, percepts: Array, rows: Array, signals: Array, intents: Array
) -> None:
    for row in rows:
        percept, intent, route = percepts[row], intents[row], routes[row]
        goals.remember(nav, memories[row], percept, False)
        chosen, highest = NO_POINT, -np.inf
        for goal in range(EVADE):
            point = goals.find_goal(nav, memories[row], percept, goal) if signals[row, goal] > highest else NO_POINT
            if point != NO_POINT:
                chosen, highest = point, signals[row, goal]
        heading = (0.0, 0.0, 0.0)
        if pathing.track(nav, route, percept, chosen) != pathing.Progress.FAILED:
            heading = sub(pathing.place_of(nav, route.ahead), vec(percept.location))
            if route.blocked:
                intent.jump = max(intent.jump, Leap.SINGLE.value)
        view = flat(heading)
        enemy = nearest_player(percept)
        if enemy != NOBODY:
            view = sub(vec(percept.players[enemy].location), eye_of(percept))
            intent.range = length(view)
            if signals[row, EVADE] > highest:
                heading = turned(view, math.copysign(EVADE_ANGLE, math.sin(percept.time * math.tau / WEAVE_PERIOD)))
        if length(view) > 0:
            intent.turn += bearing_to(percept, view)
            intent.pitch += pitch_of(view)
        push_along(percept, intent, unit(flat(heading)))
