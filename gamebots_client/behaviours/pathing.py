"""Follows the nav graph from percepts alone: chooses the next point to run to, and notices when the bot is stuck.

`travel` is the entry point. A ROUTE record holds the state of one bot's trip.
"""

from enum import IntEnum

import numpy as np

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import BOOL, INT, REAL, Record, record
from gamebots_client.kernels.vectors import Vec, dot, flat, flat_length, length, offset, sub, unit, vec
from gamebots_client.level.catalogue import BODY_RADIUS
from gamebots_client.level.navgraph import NO_POINT, Nav, PointKind, off_link, path_length, separation
from gamebots_client.play.orders import Leap, run_to

REACH = 50.0  # A point counts as reached within this horizontal distance, in UU.
STOREY = 70.0  # A point more than this many UU above or below is not reached.
LANE = 45.0  # A body is on a link within this many UU to each side of it.
ASTRAY = 160.0  # A body this many UU off its link has left it, by a push or by its own steering.
PROGRESS = 30.0  # Coming this many UU nearer to the next point counts as progress.
PROGRESS_TIMEOUT = 1.0  # Another way is tried after this many seconds without progress.
LIFT_TIMEOUT = 8.0  # The same at a lift, which the bot may have to wait for.
ATTEMPTS = 4  # A trip fails after more than this many falls, or failures in a row.
RUN_UP = 110.0  # A jump link is jumped within this many UU of its start, which is one tick's run.


class Progress(IntEnum):
    """The state of a trip."""

    UNDER_WAY = 0
    ARRIVED = 1
    FAILED = 2  # The bot is stuck, or there is no path.


ROUTE = record(
    active=BOOL,
    life=INT,
    behind=INT,  # The point last passed, or NO_POINT on the way to the first.
    ahead=INT,
    closest=REAL,  # The least distance yet to the point ahead.
    progress_at=REAL,
    failures=INT,  # Counted since the bot last passed a point.
    falls=INT,  # Counted over the whole trip.
    shunned=(INT, ATTEMPTS),  # The points that the bot could not reach from where it was.
    blocked=BOOL,  # Whether the bot gave up on a point in this tick.
)


@inner
def place_of(nav: Nav, point: int) -> Vec:
    """Return the location of a nav point."""
    return vec(nav.points[point].location)


@inner
def next_point(nav: Nav, start: int, end: int) -> int:
    """Return the point after `start` on the shortest path to `end`, or `start` itself if there is no further point."""
    return int(nav.trips[np.uint32(start), np.uint32(end)].next)


@inner
def track(nav: Nav, route: Record, percept: Record, goal: int) -> Progress:
    """Bring `route.ahead` up to date for a trip to the nav point `goal`, which may change from call to call."""
    here = vec(percept.location)
    route.blocked = False
    if not route.active or route.life != percept.life:
        route.active, route.life, route.failures, route.falls = True, percept.life, 0, 0
        _enter(nav, route, percept, goal)
    elif is_astray(nav, route, percept, goal):
        if has_fallen(nav, route, percept):
            route.falls += 1
        _enter(nav, route, percept, goal)
    if route.ahead == NO_POINT or route.falls > ATTEMPTS or path_length(nav, route.ahead, goal) == np.inf:
        route.active = False
        return Progress.FAILED
    while route.ahead != goal and has_passed(nav, route, here, next_point(nav, route.ahead, goal)):
        make_for(route, percept, route.ahead, next_point(nav, route.ahead, goal))
        route.failures = 0
    if route.ahead == goal and is_at(here, place_of(nav, goal)):
        route.active = False
        return Progress.ARRIVED
    return _watch_progress(nav, route, percept, goal)


@inner
def steer(nav: Nav, route: Record, percept: Record, goal: int, order: Record) -> None:
    """Write the order that runs, and jumps if necessary, along a route that `track` has brought up to date."""
    here, first = vec(percept.location), place_of(nav, route.ahead)
    second = place_of(nav, next_point(nav, route.ahead, goal))
    kind = nav.points[route.ahead].kind
    if kind == PointKind.LIFT_CENTRE or kind == PointKind.JUMP_PAD or kind == PointKind.TELEPORTER:
        second = first  # These points carry the body on by themselves.
    elif nav.trips[route.ahead, next_point(nav, route.ahead, goal)].jump:
        second = first
    run_to(order, first, second)
    if percept.in_water:
        if percept.news.hit_wall:  # GameBots does not lift a bot over the side of a pool, as the game does its own.
            order.jump = Leap.DOUBLE.value
    elif route.behind != NO_POINT and nav.trips[route.behind, route.ahead].jump:
        if percept.news.hit_wall or flat_length(sub(here, place_of(nav, route.behind))) < RUN_UP:
            order.jump = leap_for(sub(first, here)).value
    elif route.blocked:
        order.jump = Leap.SINGLE.value


@inner
def travel(nav: Nav, route: Record, percept: Record, goal: int, order: Record) -> bool:
    """Write this tick's order for a trip to the nav point `goal`.

    Returns:
        True while the trip is under way. False once the bot has arrived or cannot get there, and then no order is
        written.
    """
    under_way = track(nav, route, percept, goal) == Progress.UNDER_WAY
    if under_way:
        steer(nav, route, percept, goal, order)
    return under_way


@inner
def leap_for(gap: Vec) -> Leap:
    """Choose a single or a double jump, to cover the offset `gap`."""
    return Leap.DOUBLE if gap[2] > LANE or flat_length(gap) > 2 * RUN_UP else Leap.SINGLE


@inner
def is_at(here: Vec, place: Vec) -> bool:
    """Return whether a body at `here` is near enough to a place to have reached it."""
    gap = sub(place, here)
    return flat_length(gap) < REACH and abs(gap[2]) < STOREY


@inner
def _is_on_link(here: Vec, start: Vec, end: Vec) -> bool:
    off = off_link(here, start, end)
    return flat_length(off) < LANE and abs(off[2]) < STOREY and dot(sub(here, start), flat(sub(end, start))) > 0


@inner
def has_passed(nav: Nav, route: Record, here: Vec, following: int) -> bool:
    """Return whether the body has reached `route.ahead`, and can head for the `following` point."""
    place, onward = place_of(nav, route.ahead), place_of(nav, following)
    kind = nav.points[route.ahead].kind
    # A lift's centre is passed when the body is over the platform and has been carried up to the exit, or has fallen
    # towards the exit.
    if kind == PointKind.LIFT_CENTRE:
        top = onward[2] if route.behind == NO_POINT else max(onward[2], place_of(nav, route.behind)[2] - 2 * STOREY)
        return flat_length(sub(place, here)) < 2 * REACH and onward[2] - LANE / 2 < here[2] < top + STOREY
    if nav.trips[route.ahead, following].jump:  # A jump is made from a standstill, so that it is always the same.
        return flat_length(sub(place, here)) < BODY_RADIUS and abs(place[2] - here[2]) < STOREY
    if kind == PointKind.TELEPORTER and nav.points[following].kind == PointKind.TELEPORTER:
        return length(sub(onward, here)) < length(sub(place, here))
    if kind == PointKind.JUMP_PAD:
        return here[2] - place[2] > LANE / 2 and flat_length(off_link(here, place, onward)) < ASTRAY
    if kind == PointKind.TELEPORTER and route.behind != NO_POINT:
        return nav.points[route.behind].kind == PointKind.TELEPORTER
    return is_at(here, place) or _is_on_link(here, place, onward) or is_at(here, onward)


@inner
def is_astray(nav: Nav, route: Record, percept: Record, goal: int) -> bool:
    """Return whether the bot must rejoin the graph, because it has left its link or the goal has moved."""
    if route.behind == NO_POINT:
        return False
    here, behind, ahead = vec(percept.location), place_of(nav, route.behind), place_of(nav, route.ahead)
    if nav.points[route.behind].kind == PointKind.JUMP_PAD and percept.velocity[2] != 0:
        return False
    if next_point(nav, route.behind, goal) != route.ahead and nav.points[route.behind].kind <= PointKind.ITEM:
        return path_length(nav, route.behind, goal) < path_length(nav, route.ahead, goal)  # The goal has moved.
    return has_fallen(nav, route, percept) or flat_length(off_link(here, behind, ahead)) > ASTRAY


@inner
def has_fallen(nav: Nav, route: Record, percept: Record) -> bool:
    """Return whether the bot is well below both ends of its link."""
    behind = place_of(nav, route.behind)[2] if nav.points[route.behind].kind != PointKind.LIFT_CENTRE else np.inf
    return percept.location[2] < min(behind, place_of(nav, route.ahead)[2]) - STOREY


@inner
def _is_shunned(route: Record, point: int) -> bool:
    for attempt in range(route.failures):
        if route.shunned[attempt] == point:
            return True
    return False


@inner
def _enter(nav: Nav, route: Record, percept: Record, goal: int) -> None:
    """Join the graph at the nearest point that leads to the goal, or at the next if the body is already beyond it."""
    here = vec(percept.location)
    entry, entry_distance = NO_POINT, np.inf
    for rank in range(min(len(nav.points), 4 * ATTEMPTS)):
        point = int(nav.trips[percept.nav_point, rank].nearby)
        distance = separation(here, place_of(nav, point))
        if distance < entry_distance and path_length(nav, point, goal) < np.inf and not _is_shunned(route, point):
            entry, entry_distance = point, distance
    make_for(route, percept, NO_POINT, entry)
    if route.failures == 0:
        skip_entry(nav, route, percept, goal)


@inner
def skip_entry(nav: Nav, route: Record, percept: Record, goal: int) -> None:
    """Take the first link at once if the body is already beyond the point where it was to join the graph."""
    here, entry = vec(percept.location), route.ahead
    if entry != NO_POINT and entry != goal and _is_plain(nav, entry, goal):
        following = next_point(nav, entry, goal)
        start, end = place_of(nav, entry), place_of(nav, following)
        beyond = dot(unit(flat(sub(here, start))), unit(flat(sub(end, start)))) > 0.5
        if beyond and flat_length(off_link(here, start, end)) < 2 * LANE:
            make_for(route, percept, entry, following)


@inner
def _is_plain(nav: Nav, point: int, goal: int) -> bool:
    """Return whether the link from a point towards the goal is an ordinary run, which may be joined anywhere."""
    return nav.points[point].kind <= PointKind.ITEM and not nav.trips[point, goal].jump


@inner
def make_for(route: Record, percept: Record, behind: int, ahead: int) -> None:
    """Put the route on the link from `behind` to `ahead`, and start measuring progress afresh."""
    route.behind, route.ahead = behind, ahead
    route.closest, route.progress_at = np.inf, percept.time


@inner
def _watch_progress(nav: Nav, route: Record, percept: Record, goal: int) -> Progress:
    distance = length(offset(percept.location, nav.points[route.ahead].location))
    if distance < route.closest - PROGRESS:
        route.closest, route.progress_at = distance, percept.time
    timeout = LIFT_TIMEOUT if nav.points[route.ahead].kind == PointKind.LIFT_CENTRE else PROGRESS_TIMEOUT
    if percept.time - route.progress_at < timeout:
        return Progress.UNDER_WAY
    if route.failures < ATTEMPTS:
        if route.behind == NO_POINT or route.failures > 0:
            route.shunned[route.failures] = route.ahead
        else:
            # The bot may only have cut a corner, so it goes back and takes the same link again.
            route.shunned[route.failures] = NO_POINT
        route.failures += 1
        route.blocked = True
        _enter(nav, route, percept, goal)
        if route.ahead != NO_POINT:
            return Progress.UNDER_WAY
    route.active = False
    return Progress.FAILED
