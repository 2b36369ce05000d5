"""Following the nav graph from percepts alone: which point to make for next, and noticing when that fails."""

from enum import IntEnum

import numpy as np

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import BOOL, INT, REAL, Record, record
from gamebots_client.kernels.vectors import Vec, along, clamp, dot, flat, flat_length, length, offset, sub, unit, vec
from gamebots_client.level.catalogue import BODY_RADIUS
from gamebots_client.level.navgraph import NO_POINT, Nav, PointKind, separation
from gamebots_client.play.orders import Leap, run_to

REACH = 50.0  # A point counts as reached within this many UU on the flat.
STOREY = 70.0  # A point more than this many UU above or below is not reached.
LANE = 45.0  # A body is on a link within this many UU to each side of it.
ASTRAY = 160.0  # A body this many UU off its link has been thrown off, or steers for itself.
PROGRESS = 30.0  # A body counts as getting on when it comes this many UU nearer.
PROGRESS_TIMEOUT = 1.0  # Another way is tried after this many seconds without progress.
LIFT_TIMEOUT = 8.0
ATTEMPTS = 4
RUN_UP = 110.0  # A jump link is jumped within this many UU of its start, which is one tick's run.


class Progress(IntEnum):
    UNDER_WAY = 0
    ARRIVED = 1
    FAILED = 2  # The bot is stuck, or there is no path.


ROUTE = record(
    active=BOOL,
    life=INT,
    behind=INT,  # This is the point last passed, or NO_POINT on the way to the first.
    ahead=INT,
    closest=REAL,  # This is the least distance yet to the point ahead.
    progress_at=REAL,
    failures=INT,  # Failures are counted since it last passed a point.
    falls=INT,  # Falls are counted over the whole trip.
    shunned=(INT, ATTEMPTS),  # It could not reach these points from where it was.
    blocked=BOOL,  # It has just given a point up.
)


@inner
def place_of(nav: Nav, point: int) -> Vec:
    return vec(nav.points[point].location)


@inner
def path_length(nav: Nav, start: int, end: int) -> float:
    return float(nav.trips[np.uint32(start), np.uint32(end)].distance)


@inner
def next_point(nav: Nav, start: int, end: int) -> int:
    return int(nav.trips[np.uint32(start), np.uint32(end)].next)


@inner
def track(nav: Nav, route: Record, percept: Record, goal: int) -> Progress:
    """Bring `route.ahead` up to date for a trip to `goal`, which may change from call to call."""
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
    """Order the run along a route that `track` has brought up to date."""
    here, first = vec(percept.location), place_of(nav, route.ahead)
    second = place_of(nav, next_point(nav, route.ahead, goal))
    kind = nav.points[route.ahead].kind
    if kind == PointKind.LIFT_CENTRE or kind == PointKind.JUMP_PAD or kind == PointKind.TELEPORTER:
        second = first  # These points carry the body on by themselves.
    elif nav.trips[route.ahead, next_point(nav, route.ahead, goal)].jump:
        second = first
    run_to(order, first, second)
    if route.behind != NO_POINT and nav.trips[route.behind, route.ahead].jump:
        if percept.news.hit_wall or flat_length(sub(here, place_of(nav, route.behind))) < RUN_UP:
            order.jump = leap_for(sub(first, here)).value
    elif route.blocked:
        order.jump = Leap.SINGLE.value


@inner
def travel(nav: Nav, route: Record, percept: Record, goal: int, order: Record) -> bool:
    """Track and steer. False once it has arrived, or cannot get there."""
    under_way = track(nav, route, percept, goal) == Progress.UNDER_WAY
    if under_way:
        steer(nav, route, percept, goal, order)
    return under_way


@inner
def leap_for(gap: Vec) -> Leap:
    return Leap.DOUBLE if gap[2] > LANE or flat_length(gap) > 2 * RUN_UP else Leap.SINGLE


@inner
def is_at(here: Vec, place: Vec) -> bool:
    gap = sub(place, here)
    return flat_length(gap) < REACH and abs(gap[2]) < STOREY


@inner
def off_link(here: Vec, start: Vec, end: Vec) -> Vec:
    """Returns the offset to the body from the nearest place on a link, seen from above."""
    link = sub(end, start)
    share = dot(flat(sub(here, start)), link) / max(dot(flat(link), link), 1e-9)
    return sub(here, along(start, link, clamp(share, 0.0, 1.0)))


@inner
def _is_on_link(here: Vec, start: Vec, end: Vec) -> bool:
    off = off_link(here, start, end)
    return flat_length(off) < LANE and abs(off[2]) < STOREY and dot(sub(here, start), flat(sub(end, start))) > 0


@inner
def has_passed(nav: Nav, route: Record, here: Vec, following: int) -> bool:
    place, onward = place_of(nav, route.ahead), place_of(nav, following)
    kind = nav.points[route.ahead].kind
    # A lift is reached when the body is over the platform, and has been carried up to the exit or has fallen towards
    # it.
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
    """Whether the way on from a point is an ordinary run, which may be joined anywhere."""
    return nav.points[point].kind <= PointKind.ITEM and not nav.trips[point, goal].jump


@inner
def make_for(route: Record, percept: Record, behind: int, ahead: int) -> None:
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
            # Perhaps it only cut a corner, so it goes back and takes the link again.
            route.shunned[route.failures] = NO_POINT
        route.failures += 1
        route.blocked = True
        _enter(nav, route, percept, goal)
        if route.ahead != NO_POINT:
            return Progress.UNDER_WAY
    route.active = False
    return Progress.FAILED
