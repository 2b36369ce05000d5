"""The trips that the built-in scripted bots make: fetching an item, chasing an enemy, and roaming."""

import numpy as np

from gamebots_client.behaviours import goals, pathing
from gamebots_client.behaviours.goals import Goal
from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import REAL, Record, record
from gamebots_client.kernels.vectors import DEGREE, length, offset
from gamebots_client.level.catalogue import RUN_SPEED
from gamebots_client.level.navgraph import MAX_ITEMS, NO_POINT, Nav, path_length
from gamebots_client.play.percepts import bearing_to

NO_ITEM = -1
SHUN_SECONDS = 10.0  # After a trip to an item ends, the bot ignores that item for this long.
ITEM_VIEW = 45 * DEGREE  # The view reaches this far to each side.
# A path counts as straight if it is shorter than DETOUR[0] times the straight line, plus DETOUR[1] UU.
DETOUR = 1.25, 200.0

# Bit masks of the goals that are items, which combine into the `wants` argument.
WEAPONS, HEALTH, ARMOR, AMMO = (1 << goal for goal in (Goal.WEAPON, Goal.HEALTH, Goal.ARMOR, Goal.AMMO))
ANYTHING = WEAPONS | HEALTH | ARMOR | AMMO

ITEM_TRIP = record(route=pathing.ROUTE, shunned_until=(REAL, MAX_ITEMS))


@inner
def path_to(nav: Nav, percept: Record, item: int) -> float:
    """Return the path length to an item, which is infinite for NO_ITEM."""
    return np.inf if item == NO_ITEM else path_length(nav, percept.nav_point, nav.items[item].point)


@inner
def seems_in_view(nav: Nav, percept: Record, item: int) -> bool:
    """Guess whether an item is in view: it is ahead of the bot, and the path to it is nearly straight.

    Percepts say only whether an item is believed to be there, and not whether it is visible.
    """
    line = offset(percept.location, nav.items[item].location)
    straight = path_to(nav, percept, item) < DETOUR[0] * length(line) + DETOUR[1]
    return straight and abs(bearing_to(percept, line)) < ITEM_VIEW


@inner
def is_wanted(nav: Nav, trip: Record, percept: Record, item: int, wants: int, timers: bool) -> bool:
    """Return whether an item is believed to be there, is not being ignored, and serves a goal in `wants`.

    With `timers`, an item also counts if it will be back by the time that the bot gets there.
    """
    due = percept.time + (path_to(nav, percept, item) / RUN_SPEED if timers else 0.0)
    if percept.item_back_at[item] <= due < np.inf and trip.shunned_until[item] <= percept.time:
        for goal in range(Goal.WEAPON.value, Goal.ENEMY.value):
            if (wants >> goal) & 1 and goals.serves(percept, nav.items[item].pickup, goal):
                return True
    return False


@inner
def nearest_wanted(nav: Nav, trip: Record, percept: Record, wants: int, timers: bool) -> int:
    """Return the index of the nearest item by path for which `is_wanted` holds, or NO_ITEM."""
    best, shortest = NO_ITEM, np.inf
    for item in range(len(nav.items)):
        distance = path_to(nav, percept, item)
        if distance < shortest and is_wanted(nav, trip, percept, item, wants, timers):
            best, shortest = item, distance
    return best


@inner
def fetch(nav: Nav, trip: Record, percept: Record, item: int, order: Record) -> bool:
    """Order this tick's run towards an item, and return whether the trip is still under way.

    Once the trip ends, the item is ignored for SHUN_SECONDS, so that the bot does not keep trying for one that it
    cannot get.
    """
    if item == NO_ITEM:
        return False
    under_way = pathing.travel(nav, trip.route, percept, int(nav.items[item].point), order)
    if not under_way:
        trip.shunned_until[item] = percept.time + SHUN_SECONDS
    return under_way


@inner
def chase(nav: Nav, trip: Record, memory: Record, percept: Record, order: Record) -> bool:
    """Order this tick's run to where an enemy was last seen, and return whether the chase is still under way.

    `memory` is the GOALS record that `goals.remember` keeps up to date.
    """
    point = goals.find_goal(nav, memory, percept, Goal.ENEMY.value)
    if point != NO_POINT and pathing.travel(nav, trip.route, percept, point, order):
        return True
    memory.enemy_until = 0.0
    return False


@inner
def roam(nav: Nav, trip: Record, memory: Record, percept: Record, order: Record) -> None:
    """Order this tick's run to the busy place in `memory`, a GOALS record. Another is drawn when the trip ends."""
    memory.has_busy_place = pathing.travel(nav, trip.route, percept, int(memory.busy_place), order)
