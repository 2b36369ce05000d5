"""A compass that points along the nav graph to the kind of place that the network itself last asked for."""

import math
from functools import partial

import numpy as np
from pydantic import Field

from gamebots_client.behaviours import compass, goals, pathing, setbacks
from gamebots_client.kernels.jit import inner, kernel
from gamebots_client.kernels.records import Array, Record
from gamebots_client.kernels.vectors import Vec, clamp, sub, vec
from gamebots_client.level.navgraph import NO_POINT, Nav
from gamebots_client.play.percepts import bearing_to
from gamebots_client.play.units import FULL_TURN
from sensors.bank import Reader, Sensor, SensorBank

NEAR_GOAL = 1500.0  # A goal's nearness is one half at this many UU of path.
RISE_SCALE = 300.0  # This is in UU.
DETAILS = ("jump", "stalled", "lift", "rise", "ahead", "aside")


class Way(Sensor, name="way"):
    """With several goals it follows the highest of the `wishes` motor's bids, among the goals that it knows a way to.

    The bearing is zero while an enemy is in view, unless `in_combat` is set.
    """

    to: tuple[goals.GoalName, ...] = Field(("busy_place",), min_length=1)
    hearing: bool = False  # With hearing, gunfire gives an enemy away.
    in_combat: bool = False
    details: bool = False  # With this, it also tells what the next step of the way asks for.

    def signals(self) -> list[str]:
        name = "way" if len(self.to) > 1 else f"way.{self.to[0]}"
        nearness = [f"goal.{goal}" for goal in self.to if goal != "busy_place"]
        return [f"{name}.bearing", *nearness, *[f"{name}.{detail}" for detail in DETAILS if self.details]]

    def reader(self, bank: SensorBank) -> Reader:
        bank.need(items=True, noises=bank.needs.noises or self.hearing)
        # With one goal the bid decides nothing, so any column will do.
        columns = np.zeros(1, np.int64)
        if len(self.to) > 1:
            columns = bank.motor_columns([f"wish.{goal}" for goal in self.to])
        options = np.stack([goals.goal_numbers(self.to), columns], axis=1)
        memories = bank.memory(goals.GOALS), bank.memory(compass.COURSE)
        bank.shared.setdefault("way", memories)
        switches = self.hearing, self.in_combat, self.details
        return partial(_read, bank.nav, options, bank.motor_signals, *memories, switches)


@kernel
def _read(
    nav: Nav,
    options: Array,
    bids: Array,
    memories: Array,
    courses: Array,
    switches: tuple[bool, bool, bool],
    percepts: Array,
    rows: Array,
    out: Array,
) -> None:
    hearing, in_combat, details = switches
    for row in rows:
        percept, course = percepts[row], courses[row]
        compass.look_further(nav, course, memories[row], percept)
        goals.remember(nav, memories[row], percept, hearing)
        chosen = NO_POINT
        highest = -np.inf
        wish = -1
        signal = 1
        for option in range(len(options)):
            goal = options[option, 0]
            bid = bids[row, options[option, 1]]
            point = setbacks.find_open_goal(nav, course.setbacks, memories[row], percept, goal)
            bid = compass.heeded_bid(course, percept, goal, bid)
            if point != NO_POINT and bid > highest:
                chosen = point
                highest = bid
                wish = goal
            if goal != goals.Goal.BUSY_PLACE:
                far = np.inf if point == NO_POINT else pathing.path_length(nav, percept.nav_point, point)
                out[row, signal] = NEAR_GOAL / (NEAR_GOAL + far)
                signal += 1
        compass.note_wish(course, percept, wish)
        out[row, 0] = 0.0
        out[row, signal:] = 0.0
        heeded = in_combat or percept.player_count == 0
        if chosen == NO_POINT and course.sweeping:  # Getting free needs no goal.
            chosen = course.ahead
        if chosen == NO_POINT or not (heeded or details):
            course.active = course.sweeping = False
        elif compass.follow(nav, course, percept, chosen, heeded):
            line = sub(compass.waypoint(nav, course, percept, chosen), vec(percept.location))
            if heeded:
                out[row, 0] = clamp(bearing_to(percept, line) / FULL_TURN, -2.0, 2.0)
            if details:
                _read_details(nav, course, percept, line, heeded, out[row, signal:])


@inner
def _read_details(nav: Nav, course: Record, percept: Record, line: Vec, heeded: bool, out: Array) -> None:
    if heeded:
        out[0] = compass.needs_jump(nav, course)
        out[1] = compass.is_stalled(nav, course, percept)
        out[2] = compass.is_waiting(nav, course, percept)
    bearing = bearing_to(percept, line)
    out[3] = clamp(line[2] / RISE_SCALE, -1.0, 1.0)
    out[4] = math.cos(bearing)
    out[5] = math.sin(bearing)
