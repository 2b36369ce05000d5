"""Chooses places worth going to, from percepts alone: items, busy places, teammates, and where an enemy was."""

from collections.abc import Iterable
from enum import IntEnum
from typing import Literal

import numpy as np

from gamebots_client.behaviours.nearest_items import NEAREST_ITEMS, NO_RANK, find_nearest_items, point_of_rank
from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import BOOL, INT, REAL, Record, record
from gamebots_client.kernels.rng import draw
from gamebots_client.kernels.vectors import length, sub, vec
from gamebots_client.level.catalogue import ASSAULT_RIFLE, FULL_HEALTH, MAX_ARMOR, PICKUP_TABLE, REDEEMER, Category
from gamebots_client.level.navgraph import NO_POINT, Nav, PointKind, nearest_point, path_length
from gamebots_client.play.calls import loudest_call, nearest_company
from gamebots_client.play.percepts import NOBODY, has_died, is_loaded, nearest_player

LEAD_LIFE = 6.0  # The last known place of an enemy is worth going to for this many seconds.
BUSY_DRAWS = 12  # A busy place is the busiest of this many random nav points.
LEAST_TRIP = 600.0  # A busy place must be more than this many UU away by path.
TOGETHER = 400.0  # A teammate within this many UU is too near to be a goal.


class Goal(IntEnum):
    """The kinds of place that a bot can go to. A busy place is a nav point that many routes to items pass through."""

    BUSY_PLACE = 0
    WEAPON = 1  # An ordinary gun that the bot lacks, or has emptied.
    HEALTH = 2
    ARMOR = 3  # Double damage counts as armor here.
    AMMO = 4
    ENEMY = 5  # Where an enemy was last seen or heard.
    TEAMMATE = 6  # The nearest teammate that is in view or has just called.
    CALL = 7  # The teammate whose call has the highest first signal.
    # The rest are for capture the flag, and `flag_goals.py` finds them.
    ENEMY_FLAG = 8  # The enemy's flag, at its base or dropped.
    OWN_FLAG = 9  # The bot's own flag, while it is away from its base.
    CARRIER = 10  # The teammate who carries the enemy's flag.
    HOME = 11
    ENEMY_BASE = 12
    SUPPORT = 13  # The nearest teammate who reports enemies in view.


GOAL_NAMES = tuple(goal.name.lower() for goal in Goal)
GoalName = Literal[
    "busy_place", "weapon", "health", "armor", "ammo", "enemy", "teammate", "call",
    "enemy_flag", "own_flag", "carrier", "home", "enemy_base", "support",
]  # fmt: skip
FIRST_FLAG_GOAL = Goal.ENEMY_FLAG.value
FLAG_GOAL_COUNT = len(Goal) - FIRST_FLAG_GOAL

GOALS = record(
    rng_state=np.int64,
    life=INT,
    has_busy_place=BOOL,
    busy_place=INT,
    enemy=INT,  # The enemy's id, or NOBODY for a noise.
    enemy_point=INT,
    enemy_until=REAL,
    knows_items=BOOL,  # Whether `items` has been filled in this tick.
    items=NEAREST_ITEMS,
)
# PICKUPS_OF has a row for each goal, listing the pickups that serve it and padded with at least one NO_PICKUP. Each
# pickup serves at most one goal.
NO_PICKUP = -1
_GOAL_OF = {
    Category.WEAPON: Goal.WEAPON,
    Category.HEALTH: Goal.HEALTH,
    Category.AMMO: Goal.AMMO,
    Category.ADRENALINE: None,
}
_SERVED = [_GOAL_OF.get(Category(category), Goal.ARMOR) for category in PICKUP_TABLE["category"]]
_SERVING = [[pickup for pickup, served in enumerate(_SERVED) if served == goal] for goal in Goal]
PICKUPS_OF = np.array([row + [NO_PICKUP] * (len(_SERVED) - len(row)) for row in _SERVING], np.int32)


def goal_numbers(names: Iterable[str]) -> np.ndarray:
    """Convert names of goals to an array of their `Goal` values."""
    return np.array([GOAL_NAMES.index(name) for name in names], np.int64)


@inner
def remember(nav: Nav, goals: Record, percept: Record, hearing: bool) -> None:
    """Update a GOALS record with where an enemy was, and draw the next busy place if one is needed.

    Call it once a tick, before `find_goal`. With `hearing`, a noise counts as a sign of an enemy.
    """
    goals.knows_items = False
    if goals.life != percept.life:
        goals.life, goals.has_busy_place, goals.enemy_until = percept.life, False, 0.0
    seen = nearest_player(percept)
    if seen != NOBODY:
        goals.enemy, goals.enemy_until = percept.players[seen].id, percept.time + LEAD_LIFE
        goals.enemy_point = nearest_point(nav, vec(percept.players[seen].location), goals.enemy_point)
    elif hearing and percept.noises.count > 0:
        goals.enemy, goals.enemy_until = NOBODY, percept.time + LEAD_LIFE
        goals.enemy_point = nearest_point(nav, vec(percept.noises.nearest[0].location), goals.enemy_point)
    elif has_died(percept, goals.enemy) or percept.nav_point == goals.enemy_point:
        goals.enemy_until = 0.0
    if not goals.has_busy_place or percept.nav_point == goals.busy_place:
        goals.has_busy_place, goals.busy_place = True, draw_busy_place(nav, goals, percept.nav_point, BUSY_DRAWS)


@inner
def draw_busy_place(nav: Nav, goals: Record, here: int, draws: int) -> int:
    """Return the busiest of `draws` random nav points that are reachable and not too near, or else `here`."""
    best, most = here, -1.0
    for _ in range(draws):
        number = int(draw(goals) * len(nav.points))
        point = nav.points[number]
        if (
            point.kind <= PointKind.ITEM
            and point.traffic > most
            and LEAST_TRIP < path_length(nav, here, number) < np.inf
        ):
            best, most = number, point.traffic
    return best


@inner
def find_goal(nav: Nav, goals: Record, percept: Record, goal: int) -> int:
    """Return the nav point to go to for a kind of goal, or NO_POINT if the bot knows of none."""
    if goal == Goal.BUSY_PLACE:
        return int(goals.busy_place)
    if goal == Goal.ENEMY:
        fresh = percept.time < goals.enemy_until and path_length(nav, percept.nav_point, goals.enemy_point) < np.inf
        return int(goals.enemy_point) if fresh else NO_POINT
    if goal >= Goal.TEAMMATE:
        return _find_teammate(nav, percept, goal)
    if not goals.knows_items:
        goals.knows_items = True
        find_nearest_items(nav, percept, goals.items)
    best = NO_RANK
    for pickup in PICKUPS_OF[goal]:
        if pickup == NO_PICKUP:
            break
        best = min(best, goals.items[pickup] if serves(percept, pickup, goal) else NO_RANK)
    return point_of_rank(nav, best)


@inner
def _find_teammate(nav: Nav, percept: Record, goal: int) -> int:
    """Return the nav point of the teammate to go to, or NO_POINT if there is none or it is already near."""
    far, place = nearest_company(percept)
    if goal == Goal.CALL:
        call = loudest_call(percept, 0)
        place = vec(percept.calls[call].location)
        far = np.inf if call == NOBODY else length(sub(place, vec(percept.location)))
    if not TOGETHER < far < np.inf:
        return NO_POINT
    point = nearest_point(nav, place, percept.nav_point)
    return point if path_length(nav, percept.nav_point, point) < np.inf else NO_POINT


@inner
def serves(percept: Record, pickup: int, goal: int) -> bool:
    """Return whether a kind of pickup belongs to this goal, and the bot is short of what it gives."""
    facts = PICKUP_TABLE[pickup]
    if facts.category == Category.WEAPON:
        return goal == Goal.WEAPON and ASSAULT_RIFLE < pickup < REDEEMER and not is_loaded(percept, pickup)
    if facts.category == Category.AMMO:
        low = percept.ammo[facts.weapon, 0] < percept.ammo_limit[facts.weapon, 0] / 2
        return goal == Goal.AMMO and low & (percept.owned[facts.weapon] != 0)
    if facts.category == Category.HEALTH:
        return goal == Goal.HEALTH and percept.health < (FULL_HEALTH if facts.amount < FULL_HEALTH else facts.ceiling)
    return goal == Goal.ARMOR and facts.category != Category.ADRENALINE and percept.armor < MAX_ARMOR
