"""A compass that points along the nav graph to the kind of place that the network itself last asked for."""

from functools import partial

import numpy as np
from pydantic import Field

from gamebots_client.behaviours import goals, pathing
from gamebots_client.kernels.jit import inner, kernel
from gamebots_client.kernels.records import Array, Record
from gamebots_client.kernels.vectors import Vec, along, clamp, flat_length, sub, unit, vec
from gamebots_client.level.navgraph import NO_POINT, Nav, PointKind
from gamebots_client.play.percepts import bearing_to
from gamebots_client.play.units import FULL_TURN
from sensors.bank import Reader, Sensor, SensorBank

LOOK_AHEAD = 130.0  # This many UU are a little over one tick's run, so that a bot is not sent past a corner.
NEAR_GOAL = 1500.0  # A goal's nearness is one half at this many UU of path.


class Way(Sensor, name="way"):
    """With several goals it follows the highest of the `wishes` motor's bids, among the goals that it knows a way to.

    The bearing is zero while an enemy is in view, unless `in_combat` is set.
    """

    to: tuple[goals.GoalName, ...] = Field(("busy_place",), min_length=1)
    hearing: bool = False  # With hearing, gunfire gives an enemy away.
    in_combat: bool = False

    def signals(self) -> list[str]:
        name = "way" if len(self.to) > 1 else f"way.{self.to[0]}"
        return [f"{name}.bearing", *[f"goal.{goal}" for goal in self.to if goal != "busy_place"]]

    def reader(self, bank: SensorBank) -> Reader:
        bank.need(items=True, noises=bank.needs.noises or self.hearing)
        # With one goal the bid decides nothing, so any column will do.
        columns = (
            bank.motor_columns([f"wish.{goal}" for goal in self.to]) if len(self.to) > 1 else np.zeros(1, np.int64)
        )
        options = np.stack([goals.goal_numbers(self.to), columns], axis=1)
        memories = bank.memory(goals.GOALS), bank.memory(pathing.ROUTE)
        return partial(_read, bank.nav, options, bank.motor_signals, *memories, (self.hearing, self.in_combat))


@kernel
def _read(
    nav: Nav,
    options: Array,
    bids: Array,
    memories: Array,
    routes: Array,
    switches: tuple[bool, bool],
    percepts: Array,
    rows: Array,
    out: Array,
) -> None:
    hearing, in_combat = switches
    for row in rows:
        percept = percepts[row]
        goals.remember(nav, memories[row], percept, hearing)
        chosen, highest, signal = NO_POINT, -np.inf, 1
        for option in range(len(options)):
            goal, bid = options[option, 0], bids[row, options[option, 1]]
            point = goals.find_goal(nav, memories[row], percept, goal)
            if point != NO_POINT and bid > highest:
                chosen, highest = point, bid
            if goal != goals.Goal.BUSY_PLACE:
                far = np.inf if point == NO_POINT else pathing.path_length(nav, percept.nav_point, point)
                out[row, signal] = NEAR_GOAL / (NEAR_GOAL + far)
                signal += 1
        out[row, 0] = 0.0
        if chosen == NO_POINT or (percept.player_count > 0 and not in_combat):
            routes[row].active = False
        elif pathing.track(nav, routes[row], percept, chosen) != pathing.Progress.FAILED:
            line = sub(_waypoint(nav, routes[row], percept, chosen), vec(percept.location))
            out[row, 0] = clamp(bearing_to(percept, line) / FULL_TURN, -2.0, 2.0)


@inner
def _waypoint(nav: Nav, route: Record, percept: Record, goal: int) -> Vec:
    place = pathing.place_of(nav, route.ahead)
    beyond = LOOK_AHEAD - flat_length(sub(place, vec(percept.location)))
    if beyond <= 0 or nav.points[route.ahead].kind > PointKind.ITEM:
        return place
    return along(place, unit(sub(pathing.place_of(nav, pathing.next_point(nav, route.ahead, goal)), place)), beyond)
