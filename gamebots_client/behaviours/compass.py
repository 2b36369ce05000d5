"""The compass: the direction to show a bot that steers for itself, so that it reaches a goal and gets unstuck.

An evolved bot is only shown this direction, and may or may not follow it. Unlike a scripted bot, it may never stop
exactly on a point, and may be unable to jump, so the compass is more forgiving than `pathing.py`.

A bot that stays in one small area is *confined*. The compass then *sweeps*: it ignores the graph and tries one
direction after another until the bot gets away. A *wish* is the kind of goal that the bot's network bids highest for.
"""

import numpy as np

from gamebots_client.behaviours import goals, pathing, setbacks
from gamebots_client.behaviours.pathing import STOREY, next_point, place_of
from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import BOOL, INT, REAL, VECTOR, Record, record
from gamebots_client.kernels.vectors import (
    Vec,
    along,
    dot,
    facing,
    flat,
    flat_length,
    is_within,
    length,
    offset,
    put,
    sub,
    unit,
    vec,
)
from gamebots_client.level.navgraph import NO_POINT, Nav, PointKind, off_link, path_length, separation

LOOK_AHEAD = 130.0  # In UU. Only a little over one tick's run, so that a bot is not sent past a corner.
ENTRIES = 24  # The bot joins the graph at one of this many nearest points.
HIGHEST_CLIMB = 110.0  # A double jump safely gets onto a ledge that is this many UU high.
CLIMB_PENALTY = 20.0  # Each UU by which a point is higher than that counts as this many UU of distance.
FAILED_PENALTY = 1e6  # In UU, and more than any distance.
LEAST_CLIMB = 20.0  # A wall may be worth jumping if the waypoint is this many UU above the bot.
SHARP_TURN = 1.75  # In radians, and a little more than a bot can turn in a tick.
TAKE_OFF = 65.0  # A running bot comes within this many UU of any point on its line, in some tick.
STALL_SECONDS, GIVE_UP_SECONDS = 0.4, 0.9  # Seconds without progress until the bot is stalled, and until it has failed.
LIFT_SECONDS = 3.5  # The time without progress that is allowed at a lift.
ON_LIFT = 60.0  # Within this many UU of a lift's centre, a body is on its platform.
# A body that rises faster than LAUNCH_SPEED, or is higher over a jump pad than LAUNCH_HEIGHT, was thrown by the pad. An
# ordinary jump does neither.
LAUNCH_SPEED, LAUNCH_HEIGHT = 420.0, 160.0
CONFINED_RADIUS, CONFINED_SECONDS = 300.0, 3.0
FREE_RADIUS = 450.0  # A confined bot is free again this many UU from where it was confined.
SWEEP_ANGLE = 2.4  # Turns of this many radians, the golden angle, never repeat a direction.
HEADWAY = 180.0  # A sweep keeps its direction while the bot moves faster than this many UU/s.
LONELY_SECONDS = 15.0  # A bot is lonely once it has seen and heard nobody for this long.
WISH_SECONDS = 10.0  # A lonely bot keeps a wish for this long, so that wavering between goals cannot stall it.
LARGEST_BID = 1e300
DODGE_ROOM = 400.0  # A dodge and the slide after it fit in this many UU.
DODGE_LANE = 40.0  # A route is straight while the bot and the points ahead lie within this many UU of one line.
ESCAPE_SECONDS = 4.0  # After confinement, a bot is sent to a busy place for this long, whatever its wish.

COURSE = record(
    active=BOOL,
    life=INT,
    goal=INT,
    behind=INT,  # This field and the next three mean the same as in pathing.ROUTE.
    ahead=INT,
    closest=REAL,
    progress_at=REAL,
    anchor=VECTOR,  # The bot has stayed near this place since `anchored_at`.
    anchored_at=REAL,
    sweeping=BOOL,  # Whether the compass is trying one direction after another to free the bot.
    heading=REAL,
    escape_until=REAL,
    wish=INT,  # This kind of goal is kept until `wish_until`.
    wish_until=REAL,
    met_at=REAL,  # When the bot last saw or heard somebody.
    # For the `follow` motor: the level unit vector to run along, or zero to stand, whether to jump, and whether the
    # route runs straight on for long enough to dodge along it.
    direction=VECTOR,
    wants_jump=BOOL,
    is_straight=BOOL,
    setbacks=setbacks.SETBACKS,
)


@inner
def look_further(nav: Nav, course: Record, memory: Record, percept: Record) -> None:
    """Make a lonely bot explore, by choosing its next busy place at random and not by traffic.

    If the bot has met nobody for a while, the other players are no more likely to be at the usual busy places than
    anywhere else. `memory` is a `goals.GOALS` record.
    """
    if percept.player_count > 0 or percept.noises.count > 0:
        course.met_at, course.wish_until = percept.time, 0.0
    elif _is_lonely(course, percept) and (percept.nav_point == memory.busy_place or not memory.has_busy_place):
        memory.has_busy_place, memory.busy_place = True, goals.draw_busy_place(nav, memory, percept.nav_point, 1)
    if not nav.points[percept.nav_point].connected and percept.nav_point == memory.busy_place:
        _leave_stray_point(nav, memory, percept)


@inner
def _leave_stray_point(nav: Nav, memory: Record, percept: Record) -> None:
    """If the nearest nav point leads nowhere, draw a busy place as if the bot were at the nearest one that does."""
    if goals.draw_busy_place(nav, memory, percept.nav_point, goals.BUSY_DRAWS) != percept.nav_point:
        return
    for rank in range(min(len(nav.points), ENTRIES)):
        point = int(nav.trips[percept.nav_point, rank].nearby)
        if nav.points[point].connected:
            memory.has_busy_place, memory.busy_place = True, goals.draw_busy_place(nav, memory, point, goals.BUSY_DRAWS)
            return


@inner
def heeded_bid(course: Record, percept: Record, goal: int, bid: float) -> float:
    """Return the bid to use for a kind of goal.

    Escaping from confinement outranks everything. Next comes a wish that is being kept, and then the network's own
    `bid`.
    """
    if goal == goals.Goal.BUSY_PLACE and percept.time < course.escape_until:
        return np.inf
    return LARGEST_BID if goal == course.wish and percept.time < course.wish_until else bid


@inner
def note_wish(course: Record, percept: Record, goal: int) -> None:
    """Record the kind of goal that was chosen. If it has changed and the bot is lonely, keep it for WISH_SECONDS."""
    if goal != course.wish:
        course.wish, course.wish_until = goal, percept.time + WISH_SECONDS if _is_lonely(course, percept) else 0.0


@inner
def _is_lonely(course: Record, percept: Record) -> bool:
    return bool(percept.time - course.met_at > LONELY_SECONDS)


@inner
def follow(nav: Nav, course: Record, percept: Record, goal: int, heeded: bool) -> bool:
    """Bring a course up to date for a trip to the nav point `goal`, and return whether there is a way to show.

    `heeded` says whether the bot is trying to follow this compass. Only then does a lack of progress count as a
    failure.
    """
    was_sweeping, lost = course.sweeping, not course.active or course.life != percept.life
    course.goal = goal
    _watch_confinement(nav, course, percept, goal, heeded and not lost)
    if course.sweeping:
        _sweep(course, percept)
        return True
    lost, failed = lost or was_sweeping, False
    if not lost and (pathing.is_astray(nav, course, percept, goal) or _has_missed_pad(nav, course, percept)):
        lost, failed = True, heeded and pathing.has_fallen(nav, course, percept)
        if failed:
            setbacks.note(course.setbacks, course.behind, course.ahead, percept.time)
    elif not heeded:
        course.closest, course.progress_at = np.inf, percept.time
    elif not lost:
        failed = _has_failed(nav, course, percept, goal)
    if lost or failed or path_length(nav, course.ahead, goal) == np.inf:
        _enter(nav, course, percept, goal)
        if not failed and percept.location[2] > nav.points[course.ahead].location[2] - STOREY:
            pathing.skip_entry(nav, course, percept, goal)
    course.active, course.life = course.ahead != NO_POINT, percept.life
    while course.active and course.ahead != goal and _has_passed(nav, course, percept, goal):
        pathing.make_for(course, percept, course.ahead, next_point(nav, course.ahead, goal))
    return bool(course.active)


@inner
def _watch_confinement(nav: Nav, course: Record, percept: Record, goal: int, counts: bool) -> None:
    """Start sweeping if the bot has stayed in one place, and stop once it has got away."""
    radius, stayed = FREE_RADIUS if course.sweeping else CONFINED_RADIUS, percept.time - course.anchored_at
    if not counts or not is_within(offset(course.anchor, percept.location), radius):
        put(course.anchor, vec(percept.location))
        course.anchored_at, course.sweeping = percept.time, False
    elif not course.sweeping and stayed > CONFINED_SECONDS + _lift_wait(nav, course, percept):
        course.sweeping, course.heading, course.progress_at = True, percept.yaw + SWEEP_ANGLE, percept.time
        setbacks.note(course.setbacks, setbacks.GOAL, goal, percept.time)


@inner
def _lift_wait(nav: Nav, course: Record, percept: Record) -> float:
    """Return the extra seconds without progress that are allowed because the bot is at a lift."""
    ahead = nav.points[course.ahead]
    near = is_within(flat(offset(percept.location, ahead.location)), CONFINED_RADIUS)
    return LIFT_SECONDS if near and ahead.kind == PointKind.LIFT_CENTRE else 0.0


@inner
def _sweep(course: Record, percept: Record) -> None:
    course.escape_until = percept.time + ESCAPE_SECONDS
    if flat_length(vec(percept.velocity)) > HEADWAY:
        course.progress_at = percept.time
    elif percept.time - course.progress_at > GIVE_UP_SECONDS and percept.velocity[2] == 0:
        course.heading, course.progress_at = course.heading + SWEEP_ANGLE, percept.time


@inner
def _has_missed_pad(nav: Nav, course: Record, percept: Record) -> bool:
    from_pad = course.behind != NO_POINT and nav.points[course.behind].kind == PointKind.JUMP_PAD
    landed = from_pad and percept.velocity[2] == 0
    return landed and percept.location[2] < nav.points[course.ahead].location[2] - STOREY


@inner
def _has_passed(nav: Nav, course: Record, percept: Record, goal: int) -> bool:
    here, following = vec(percept.location), next_point(nav, course.ahead, goal)
    gap = sub(place_of(nav, course.ahead), here)
    if nav.trips[course.ahead, following].jump:
        return flat_length(gap) < TAKE_OFF and abs(gap[2]) < STOREY
    launched = percept.velocity[2] > LAUNCH_SPEED or -gap[2] > LAUNCH_HEIGHT
    if nav.points[course.ahead].kind == PointKind.JUMP_PAD and not launched:
        return False
    return pathing.has_passed(nav, course, here, following)


@inner
def _has_failed(nav: Nav, course: Record, percept: Record, goal: int) -> bool:
    now, gap = percept.time, offset(percept.location, nav.points[course.ahead].location)
    if length(gap) < course.closest - pathing.PROGRESS or (
        is_waiting(nav, course, percept) and percept.velocity[2] != 0
    ):
        course.closest, course.progress_at = min(length(gap), course.closest), now
    if now - course.progress_at < max(_lift_wait(nav, course, percept), GIVE_UP_SECONDS):
        return False
    if course.ahead == goal and flat_length(gap) < LOOK_AHEAD:  # The bot is at its goal but cannot get the item.
        setbacks.note(course.setbacks, setbacks.GOAL, goal, now)
    else:
        setbacks.note(course.setbacks, course.behind, course.ahead, now)
    if course.behind != NO_POINT:
        setbacks.note(course.setbacks, setbacks.ENTRY, course.ahead, now)
    return True


@inner
def _enter(nav: Nav, course: Record, percept: Record, goal: int) -> None:
    """Join the graph at the nearest point that leads to the goal.

    A point that is too high to jump to counts as much further, or a bot in a basin would try only the rim above it. One
    that the bot has just failed to reach is the last resort, since a bot with no course is never found to be confined.
    """
    here, entry, least = vec(percept.location), NO_POINT, np.inf
    for rank in range(min(len(nav.points), ENTRIES)):
        point = int(nav.trips[percept.nav_point, rank].nearby)
        if path_length(nav, point, goal) < np.inf:
            penalty = CLIMB_PENALTY * max(place_of(nav, point)[2] - here[2] - HIGHEST_CLIMB, 0.0)
            distance = separation(here, place_of(nav, point)) + penalty
            if distance < least and setbacks.is_barred(course.setbacks, setbacks.ENTRY, point, percept.time):
                penalty, distance = FAILED_PENALTY, distance + FAILED_PENALTY
            if distance < least:
                entry, least = point, distance
                if rank == 0 and penalty == 0:  # No later point can be nearer.
                    break
    pathing.make_for(course, percept, NO_POINT, entry)


@inner
def waypoint(nav: Nav, course: Record, percept: Record, goal: int) -> Vec:
    """Return the place that the bot should head for, which is a little past the next nav point where that is safe."""
    here, place = vec(percept.location), place_of(nav, course.ahead)
    if course.sweeping:
        return along(here, facing(course.heading, 0.0), LOOK_AHEAD)
    following = next_point(nav, course.ahead, goal)
    onward, beyond = place_of(nav, following), LOOK_AHEAD - flat_length(sub(place, here))
    if is_waiting(nav, course, percept):
        return onward
    if beyond <= 0 or nav.points[course.ahead].kind > PointKind.ITEM or nav.trips[course.ahead, following].jump:
        return place
    return along(place, unit(sub(onward, place)), beyond)


@inner
def is_waiting(nav: Nav, course: Record, percept: Record) -> bool:
    """Return whether the bot is on a lift that has yet to carry it to its exit."""
    centre = nav.points[course.ahead]
    return (
        centre.kind == PointKind.LIFT_CENTRE
        and not course.sweeping
        and is_within(flat(offset(percept.location, centre.location)), ON_LIFT)
    )


@inner
def is_stalled(nav: Nav, course: Record, percept: Record) -> bool:
    """Return whether the bot has stopped making progress, other than by waiting for a lift or being in the air."""
    at_lift = nav.points[course.ahead].kind == PointKind.LIFT_CENTRE and not course.sweeping
    return percept.time - course.progress_at > STALL_SECONDS and percept.velocity[2] == 0 and not at_lift


@inner
def needs_jump(nav: Nav, course: Record) -> bool:
    """Return whether the link that the bot is on needs a jump."""
    return not course.sweeping and course.behind != NO_POINT and bool(nav.trips[course.behind, course.ahead].jump)


@inner
def is_jump_worth_trying(nav: Nav, course: Record, percept: Record, rise: float) -> bool:
    """Return whether a jump may get the bot past something that the graph does not know of, such as a basin's edge.

    `rise` is the waypoint's height above the bot, in UU.
    """
    if nav.points[course.ahead].kind == PointKind.LIFT_CENTRE and not course.sweeping:
        return False
    is_climbing = course.sweeping or rise > LEAST_CLIMB
    return is_climbing and (percept.news.hit_wall or is_stalled(nav, course, percept))


@inner
def should_halt(nav: Nav, course: Record, percept: Record, rise: float, bearing: float) -> bool:
    """Return whether running on would take the bot off its route: off a lift, or away from a waypoint behind it."""
    return is_riding_up(nav, course, percept, rise) or (abs(bearing) > SHARP_TURN and percept.velocity[2] == 0)


@inner
def is_riding_up(nav: Nav, course: Record, percept: Record, rise: float) -> bool:
    """Return whether the bot stands on a lift whose exit is `rise` UU above it, and so should keep still."""
    is_above_floor = percept.location[2] > nav.points[course.ahead].location[2] - LEAST_CLIMB
    return is_waiting(nav, course, percept) and is_above_floor and rise > LEAST_CLIMB


@inner
def runs_straight(nav: Nav, course: Record, percept: Record, direction: Vec) -> bool:
    """Return whether the bot is on its route, and that keeps to a level direction for DODGE_ROOM.

    The stretch must have no jump, lift, pad or teleporter. Nor may it slope, since a dodge would then land elsewhere.
    """
    here, point = vec(percept.location), int(course.ahead)
    if course.sweeping or course.behind == NO_POINT or needs_jump(nav, course):
        return False
    if not is_within(flat(off_link(here, place_of(nav, course.behind), place_of(nav, point))), DODGE_LANE):
        return False
    while nav.points[point].kind <= PointKind.ITEM and abs(place_of(nav, point)[2] - here[2]) < LEAST_CLIMB:
        line = flat(sub(place_of(nav, point), here))
        if dot(line, line) - dot(line, direction) ** 2 > DODGE_LANE**2:
            return False
        following = next_point(nav, point, course.goal)
        if length(line) >= DODGE_ROOM or following == point or nav.trips[point, following].jump:
            return length(line) >= DODGE_ROOM
        point = following
    return False
