"""Steering in Defend and Gather, as a weighted sum of directions. The scripted players and the motors share it.

Each direction is called a *pull*. The caller sets a weight for each pull in a WAYS record, and `blend` adds them up.
"""

import math
from enum import IntEnum

import numpy as np

from gamebots_client.behaviours import compass
from gamebots_client.behaviours.pathing import place_of
from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import BOOL, INT, REAL, VECTOR, Array, Record, record
from gamebots_client.kernels.rng import draw
from gamebots_client.kernels.vectors import ZERO, Vec, along, dot, flat, flat_length, offset, put, scale, sub, unit, vec
from gamebots_client.level.navgraph import Nav, nearest_point, path_length
from gamebots_client.play.calls import is_fresh, loudest_call
from gamebots_client.play.percepts import NOBODY, nearest_player

ARRIVED = 70.0  # A place stops pulling once it is within this many UU.
STRAIGHT = 220.0  # The bot heads straight for a place within this many UU, ignoring the nav graph.
ROAM_SECONDS = 20.0  # The bot gives up a roaming destination after this long.
FAR_ENOUGH = 1000.0  # A farther refuge scores higher, up to this many UU.
HEAD_START_WORTH = 2.0  # In a refuge's score, one UU of head start on the enemy is worth this many of distance.
LOYALTY = 150.0  # The bot changes its refuge only for one that scores this much higher.
LEAST_WEIGHT = 0.05  # A pull with a smaller weight is skipped.


class Pull(IntEnum):
    """The directions that can be blended."""

    RESOURCE = 0  # Towards the nearest resource that is not used up.
    ROAM = 1  # Towards one random place after another.
    ENEMY = 2  # Straight at the nearest enemy in view.
    AROUND = 3  # At right angles to that enemy, on the side to which the bot is already moving.
    FIRST_CALL = 4  # Towards the teammate whose call has the highest first signal.
    SECOND_CALL = 5  # The same for the second signal.
    SHARED = 6  # Towards the resource nearest the centre of the bot and the teammates that have just called.
    ESCAPE = 7  # Towards a distant refuge that the bot would reach before the nearest enemy in view.
    HOME = 8  # Back to where the bot started.


PULL_NAMES = ("resource", "roam", "enemy", "around", "call.0", "call.1", "shared", "escape", "home")
WAYS = record(
    rng_state=np.int64,
    roaming=BOOL,
    roam_to=INT,
    roam_until=REAL,
    weights=(REAL, len(Pull)),  # The caller sets these in each tick.
    resource=compass.COURSE,
    shared=compass.COURSE,
    has_start=BOOL,
    start=VECTOR,
    home=compass.COURSE,
    refuge=INT,
    escape=compass.COURSE,
    roam=compass.COURSE,
    first_call=compass.COURSE,
    second_call=compass.COURSE,
)


@inner
def nearest_resource(nav: Nav, percept: Record) -> tuple[int, float]:
    """Return the index of the nearest resource that is not used up, or NOBODY, and the path length to it."""
    best, least = NOBODY, np.inf
    for number in range(percept.resource_count):
        resource = percept.resources[number]
        if resource.left > 0:
            point = nearest_point(nav, vec(resource.location), percept.nav_point)
            far = max(
                path_length(nav, percept.nav_point, point), flat_length(offset(percept.location, resource.location))
            )
            if far < least:
                best, least = number, far
    return best, least


@inner
def shared_resource(nav: Nav, percept: Record) -> int:
    """Return the index of the resource nearest the centre of the bot and its calling teammates, or NOBODY."""
    total, count = vec(percept.location), 1
    for call in percept.calls[: percept.call_count]:
        if is_fresh(percept, call):
            total, count = along(total, vec(call.location), 1.0), count + 1
    middle, best, least = nearest_point(nav, scale(total, 1.0 / count), percept.nav_point), NOBODY, np.inf
    for number in range(percept.resource_count):
        if percept.resources[number].left > 0:
            far = path_length(nav, middle, nearest_point(nav, vec(percept.resources[number].location), middle))
            if far < least:
                best, least = number, far
    return best


@inner
def way_to(nav: Nav, course: Record, percept: Record, place: Vec, heeded: bool) -> Vec:
    """Return the horizontal unit direction in which to go for a place, or zero once the bot has arrived."""
    here, goal = vec(percept.location), nearest_point(nav, place, percept.nav_point)
    gap = flat(sub(place, here))
    if percept.nav_point == goal or max(flat_length(gap), path_length(nav, percept.nav_point, goal)) < STRAIGHT:
        course.active = course.sweeping = False
        return ZERO if flat_length(gap) < ARRIVED else unit(gap)
    if not compass.follow(nav, course, percept, goal, heeded):
        return unit(gap)
    return unit(flat(sub(compass.waypoint(nav, course, percept, goal), here)))


@inner
def _roam(nav: Nav, ways: Record, percept: Record, heeded: bool) -> Vec:
    if not ways.roaming or percept.nav_point == ways.roam_to or percept.time > ways.roam_until:
        ways.roaming, ways.roam_until = True, percept.time + ROAM_SECONDS
        ways.roam_to = int(draw(ways) * len(nav.points))
    return way_to(nav, ways.roam, percept, place_of(nav, ways.roam_to), heeded)


@inner
def _distance(nav: Nav, place: Vec, near: int, point: int) -> float:
    """Estimate the path length from a place to a nav point. `near` is the nav point nearest that place."""
    least = path_length(nav, near, point) - flat_length(sub(place, place_of(nav, near)))
    return max(least, flat_length(sub(place, place_of(nav, point))))


@inner
def _escape(nav: Nav, ways: Record, percept: Record, enemy: Vec) -> Vec:
    """Return the direction to the best refuge from an enemy.

    Running straight away would end in a corner. A distant refuge leads along the wall, or at worst past the enemy.
    """
    here, beside_enemy = vec(percept.location), nearest_point(nav, enemy, percept.nav_point)
    best, highest = int(ways.refuge), -np.inf
    for point in range(len(nav.points)):
        far = _distance(nav, here, percept.nav_point, point)
        worth = min(far, FAR_ENOUGH) + HEAD_START_WORTH * (_distance(nav, enemy, beside_enemy, point) - far)
        worth += LOYALTY if point == ways.refuge else 0.0
        if worth > highest:
            best, highest = point, worth
    ways.refuge = best
    return way_to(nav, ways.escape, percept, place_of(nav, best), False)


@inner
def _to_caller(nav: Nav, course: Record, percept: Record, signal: int, heeded: bool) -> Vec:
    call = loudest_call(percept, signal)
    return ZERO if call == NOBODY else way_to(nav, course, percept, vec(percept.calls[call].location), heeded)


@inner
def _to_resource(nav: Nav, course: Record, percept: Record, number: int, heeded: bool) -> Vec:
    return ZERO if number == NOBODY else way_to(nav, course, percept, vec(percept.resources[number].location), heeded)


@inner
def _direction(nav: Nav, ways: Record, percept: Record, pull: int, heeded: bool) -> Vec:
    if pull == Pull.RESOURCE:
        return _to_resource(nav, ways.resource, percept, nearest_resource(nav, percept)[0], heeded)
    if pull == Pull.SHARED:
        return _to_resource(nav, ways.shared, percept, shared_resource(nav, percept), heeded)
    if pull == Pull.HOME:
        return way_to(nav, ways.home, percept, vec(ways.start), heeded)
    if pull == Pull.ROAM:
        return _roam(nav, ways, percept, heeded)
    if pull == Pull.FIRST_CALL:
        return _to_caller(nav, ways.first_call, percept, 0, heeded)
    if pull == Pull.SECOND_CALL:
        return _to_caller(nav, ways.second_call, percept, 1, heeded)
    enemy = nearest_player(percept)
    if enemy == NOBODY:
        return ZERO
    if pull == Pull.ESCAPE:
        return _escape(nav, ways, percept, vec(percept.players[enemy].location))
    line = unit(flat(offset(percept.location, percept.players[enemy].location)))
    across = (-line[1], line[0], 0.0)
    return line if pull == Pull.ENEMY else scale(across, math.copysign(1.0, dot(across, vec(percept.velocity))))


@inner
def blend(nav: Nav, ways: Record, percept: Record) -> Vec:
    """Return the sum of the pulls' directions, each multiplied by its entry in `ways.weights`.

    A lack of progress counts as a failure only for the strongest pull, and only while the bot is running with no enemy
    in view.
    """
    if not ways.has_start:
        ways.has_start = True
        put(ways.start, vec(percept.location))
    total, strongest = ZERO, _strongest(ways.weights)
    for pull in range(len(ways.weights)):
        if abs(ways.weights[pull]) > LEAST_WEIGHT:
            heeded = pull == strongest and percept.player_count == 0 and not percept.walking
            total = along(total, _direction(nav, ways, percept, pull, heeded), ways.weights[pull])
    return total


@inner
def is_about_enemy(pull: int) -> bool:
    """Return whether a pull exists only while an enemy is in view."""
    return pull == Pull.ENEMY or pull == Pull.AROUND or pull == Pull.ESCAPE


@inner
def _strongest(weights: Array) -> int:
    best = 0
    for pull in range(len(weights)):
        if not is_about_enemy(pull) and weights[pull] > weights[best]:
            best = pull
    return best


@inner
def clear_weights(ways: Record) -> None:
    """Set every pull's weight to zero."""
    for pull in range(len(ways.weights)):
        ways.weights[pull] = 0.0
