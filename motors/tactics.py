"""The motor `tactics`, through which a network chooses a scripted behaviour instead of steering."""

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

EVADE = goals.Goal.ENEMY + 1  # The index of `evade`. It follows the goals' signals, which omit the two team goals.
EVADE_ANGLE = 2.2  # In radians from the line to the enemy, which is away from it and to one side.
WEAVE_PERIOD = 2.0  # In seconds.


class Tactics(Motor, name="tactics"):
    """Lets the network choose where to go, and leaves the steering to a script.

    Each signal is a bid, and the highest wins among those that are possible at the moment. The goals are those of the
    `way` sensor. The motor does not fire, so list `fire` with it.

    Signals:
        go_to.busy_place (any): Go to a place that many paths pass through.
        go_to.weapon (any): Fetch the nearest gun that the bot lacks or has emptied.
        go_to.health (any): Fetch the nearest health that the bot needs.
        go_to.armor (any): Fetch the nearest armor or double damage.
        go_to.ammo (any): Fetch the nearest ammo that the bot is short of.
        approach (any): Go to where an enemy is, or was last seen.
        evade (any): Back away from the nearest enemy in view, weaving from side to side.

    Scripted:
        A script follows the nav graph, jumps when it is blocked, and faces the nearest enemy in view, which also aims
        the weapon.

    Origin:
        A proposal of the thesis.
    """

    def signals(self) -> list[str]:
        """Return a name for each goal, and then one for evading."""
        return [*["approach" if name == "enemy" else f"go_to.{name}" for name in goals.GOAL_NAMES[:EVADE]], "evade"]

    def driver(self, bank: MotorBank) -> Driver:
        """Ask for pickups, and return the driver, which remembers each bot's goals and route."""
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
