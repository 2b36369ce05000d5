"""The `way` sensor: a compass that points along the nav graph to the goal that the network has asked for."""

from functools import partial

import numpy as np
from pydantic import Field

from gamebots_client.behaviours import compass, goals, pathing, setbacks
from gamebots_client.behaviours.flag_goals import is_in_reach
from gamebots_client.kernels.jit import inner, kernel
from gamebots_client.kernels.records import Array, Record
from gamebots_client.kernels.vectors import ZERO, clamp, cos_and_sin, flat, flat_length, put, sub, unit, vec
from gamebots_client.level.navgraph import NO_POINT, Nav, path_length
from gamebots_client.play.percepts import bearing_to
from gamebots_client.play.units import FULL_TURN
from sensors.bank import Reader, Sensor, SensorBank
from sensors.flag_memory import flag_memories, no_flag_goals

ARRIVED = 45.0  # Within this many UU of a flag goal, a bot touches any flag that is there.
NEAR_GOAL = 1500.0  # A goal's nearness is one half at this many UU of path.
RISE_SCALE = 300.0  # In UU.
DETAILS = ("jump", "stalled", "lift", "rise", "ahead", "aside")


class Way(Sensor, name="way"):
    """A compass that points along the route to a goal, such as a weapon or an enemy.

    Linking the bearing to `turn` makes a running bot follow the route. With several goals, the network chooses among
    them by bidding through the `wishes` motor, and the sensor follows the highest bid among the goals that it knows a
    route to. The goals are:

    - `busy_place`: a nav point that many shortest paths pass through, so that enemies are likely to come by. A new one
      is drawn on arrival.
    - `weapon`: the nearest gun that the bot lacks or has emptied, other than the starting weapons, the Redeemer and the
      Ion Painter.
    - `health`: the nearest health, while the bot has under 100. The super health counts up to 199.
    - `armor`: the nearest armor or double damage, unless the bot's armor is full.
    - `ammo`: the nearest ammo for a weapon that the bot owns and that is less than half full.
    - `enemy`: the place where an enemy was last seen, for up to 6 s.
    - `teammate`: the nearest teammate that is in view or has just called, unless it is within 400 UU.
    - `call`: the teammate who is calling `say.0` most loudly, unless it is within 400 UU.

    Six more goals are for capture the flag. The compass leads right up to each, and the bot may then stay there.

    - `enemy_flag`: the enemy's flag, at its base or where it is believed to lie, unless somebody carries it.
    - `own_flag`: the bot's own flag, while it is away. A carrier that is out of sight is taken to run the shortest way
      to its base.
    - `carrier`: the teammate who carries the enemy's flag.
    - `home`: the bot's own base.
    - `enemy_base`: the enemy's base, whether or not the flag is there.
    - `support`: the nearest teammate who reports enemies in view.

    In the names below, WAY is `way` if there are several goals. With one goal it is `way.GOAL`, as in
    `way.busy_place.bearing`.

    Signals:
        WAY.bearing (-2 to 2): The signed angle to the next waypoint. It is 0 if there is no route. It is also 0 while
            an enemy is in view, unless `in_combat` is set, so that it does not spoil the aim.
        goal.GOAL (0 to 1): 1,500 / (1,500 + the path length in UU) to each goal in `to`, or 0 if the bot knows of none.
            `busy_place` has no such signal.
        WAY.pace (0 or 1): With `pace`, whether to keep running. It is 0 while a lift carries the bot, and while the
            waypoint is too far behind the bot to turn to in one tick. It is also 0 at a flag goal. In a
            fight it is 1.
        WAY.jump (0 or 1): With `details`, whether this step of the route needs a jump, or a wall blocks the way up to
            the waypoint. This signal and the next two are 0 in a fight, as the bearing is.
        WAY.stalled (0 or 1): With `details`, whether the bot has made no headway for 0.4 s.
        WAY.lift (0 or 1): With `details`, whether the bot is on a lift that has yet to reach its exit.
        WAY.rise (-1 to 1): With `details`, the waypoint's height above the bot, divided by 300 UU. This signal and the
            next two are also given in a fight.
        WAY.ahead (-1 to 1): With `details`, the cosine of the angle to the waypoint.
        WAY.aside (-1 to 1): With `details`, the sine of that angle, positive to the right.

    Attributes:
        to: The goals. If there are several, the `wishes` motor must list each of them too.
        hearing: Whether a noise, such as gunfire, also reveals a place for the goal `enemy`.
        in_combat: Whether the bearing is also given while an enemy is in view.
        pace: Whether to add the signal that says when to stand still. Linked to `forward`, it lets a bot ride any lift.
        details: Whether to add the six signals that describe the next step of the route.

    Scripted:
        A script plans the route, remembers where the bot got stuck, and then points another way, as
        docs/explanation/navigation.md explains. It only ever points: the network does the running, turning and jumping.

    Origin:
        Ours.
    """

    to: tuple[goals.GoalName, ...] = Field(("busy_place",), min_length=1)
    hearing: bool = False
    in_combat: bool = False
    details: bool = False
    pace: bool = False

    def signals(self) -> list[str]:
        """Return the bearing's name, then one for each goal's nearness, and then those of any options."""
        name = "way" if len(self.to) > 1 else f"way.{self.to[0]}"
        nearness = [f"goal.{goal}" for goal in self.to if goal != "busy_place"]
        pace = [f"{name}.pace"] if self.pace else []
        return [f"{name}.bearing", *nearness, *pace, *[f"{name}.{detail}" for detail in DETAILS if self.details]]

    def reader(self, bank: SensorBank) -> Reader:
        """Ask for pickups and any noises, share the route with the motors that use it, and return the reader."""
        bank.need(items=True, noises=bank.needs.noises or self.hearing)
        # With one goal the bid decides nothing, so any column will do.
        columns = np.zeros(1, np.int64)
        if len(self.to) > 1:
            columns = bank.motor_columns([f"wish.{goal}" for goal in self.to])
        options = np.stack([goals.goal_numbers(self.to), columns], axis=1)
        memories = bank.memory(goals.GOALS), bank.memory(compass.COURSE)
        bank.shared.setdefault("way", memories)
        switches = self.hearing, self.in_combat, self.pace, self.details, "follow" in bank.motor_names
        flag_goals = flag_memories(bank)[1] if options[:, 0].max() >= goals.FIRST_FLAG_GOAL else no_flag_goals()
        return partial(_read, bank.nav, options, bank.motor_signals, *memories, flag_goals, switches)


@kernel
def _read(
    nav: Nav,
    options: Array,
    bids: Array,
    memories: Array,
    courses: Array,
    flag_goals: Array,
    switches: tuple[bool, bool, bool, bool, bool],
    percepts: Array,
    rows: Array,
    out: Array,
) -> None:
    hearing, in_combat, pace, details, is_followed = switches
    for row in rows:
        percept, course = percepts[row], courses[row]
        if len(flag_goals):  # With flags to play for, a bot is never sent exploring, nor held to its wish.
            course.met_at = percept.time
        compass.look_further(nav, course, memories[row], percept)
        goals.remember(nav, memories[row], percept, hearing)
        chosen = NO_POINT
        highest = -np.inf
        wish = -1
        signal = 1
        for option in range(len(options)):
            goal = options[option, 0]
            bid = bids[row, options[option, 1]]
            if goal >= goals.FIRST_FLAG_GOAL:
                point = flag_goals[row, goal - goals.FIRST_FLAG_GOAL].point
            else:
                point = setbacks.find_open_goal(nav, course.setbacks, memories[row], percept, goal)
            bid = compass.heeded_bid(course, percept, goal, bid)
            if point != NO_POINT and bid > highest:
                chosen = point
                highest = bid
                wish = goal
            if goal != goals.Goal.BUSY_PLACE:
                far = np.inf if point == NO_POINT else path_length(nav, percept.nav_point, point)
                out[row, signal] = NEAR_GOAL / (NEAR_GOAL + far)
                signal += 1
        compass.note_wish(course, percept, wish)
        out[row, 0] = 0.0
        out[row, signal:] = 0.0
        if pace:
            out[row, signal] = 1.0
        if is_followed:
            put(course.direction, ZERO)
            course.wants_jump = course.is_straight = False
        heeded = in_combat or percept.player_count == 0
        if chosen == NO_POINT and course.sweeping:  # A stuck bot is pointed away from the spot even if it has no goal.
            chosen = course.ahead
        if chosen == NO_POINT or not (heeded or details or is_followed):
            course.active = course.sweeping = False
            continue
        is_close, line = False, ZERO
        if wish >= goals.FIRST_FLAG_GOAL:
            place = vec(flag_goals[row, wish - goals.FIRST_FLAG_GOAL].place)
            line = sub(place, vec(percept.location))
            is_close = is_in_reach(percept, chosen, place) and not course.sweeping
            if is_close and flat_length(line) < ARRIVED and abs(line[2]) < pathing.STOREY:
                course.active = False
                if pace and heeded:
                    out[row, signal] = 0.0
                continue
        if compass.follow(nav, course, percept, chosen, heeded or is_followed):
            if not is_close:
                line = sub(compass.waypoint(nav, course, percept, chosen), vec(percept.location))
            bearing = bearing_to(percept, line)
            if heeded:
                out[row, 0] = clamp(bearing / FULL_TURN, -2.0, 2.0)
            if pace and heeded and compass.should_halt(nav, course, percept, line[2], bearing):
                out[row, signal] = 0.0
            if is_followed and not compass.is_riding_up(nav, course, percept, line[2]):
                put(course.direction, unit(flat(line)))
                course.wants_jump = _should_jump(nav, course, percept, line[2])
                course.is_straight = compass.runs_straight(nav, course, percept, vec(course.direction))
            if details:
                _read_details(nav, course, percept, line[2], bearing, heeded, out[row, signal + int(pace) :])


@inner
def _read_details(
    nav: Nav, course: Record, percept: Record, rise: float, bearing: float, heeded: bool, out: Array
) -> None:
    if heeded:
        out[0] = _should_jump(nav, course, percept, rise)
        out[1] = compass.is_stalled(nav, course, percept)
        out[2] = compass.is_waiting(nav, course, percept)
    out[3] = clamp(rise / RISE_SCALE, -1.0, 1.0)
    out[4], out[5] = cos_and_sin(bearing)


@inner
def _should_jump(nav: Nav, course: Record, percept: Record, rise: float) -> bool:
    return compass.needs_jump(nav, course) or compass.is_jump_worth_trying(nav, course, percept, rise)
