"""Cuadrado and Saez's scripted bot: search, run away, attack and pursue, with item timers and its own aiming."""

import numpy as np

from gamebots_client.behaviours import item_trips, pathing, threats
from gamebots_client.behaviours.item_trips import NO_ITEM
from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import Record
from gamebots_client.kernels.vectors import Vec, along, flat, length, offset, raised, scale, vec
from gamebots_client.level.catalogue import (
    ASSAULT_RIFLE,
    BATCH_PERIOD,
    BODY_HALF_HEIGHT,
    PICKUP_TABLE,
    WEAPON_NAMES,
    Category,
)
from gamebots_client.level.navgraph import Nav, path_length
from gamebots_client.level.weapon_traits import TRAITS
from gamebots_client.play.orders import Movement
from gamebots_client.play.percepts import NOBODY, is_loaded
from motors.papers.scripted_orders import PRIMARY, look_round, run_along, shoot_at_point, take_up, watch

_MELEE = ("flak_cannon", "link_gun", "bio_rifle")
_RANGE = ("minigun", "lightning_gun", "sniper_rifle", "shock_rifle", "rocket_launcher")
MELEE_FIRST = np.array([WEAPON_NAMES.index(name) for name in (*_MELEE[:2], *_RANGE, *_MELEE[2:], "assault_rifle")])
RANGE_FIRST = np.array([WEAPON_NAMES.index(name) for name in (*_RANGE, *_MELEE, "assault_rifle")])
IS_MELEE = np.array([name in (*_MELEE, "shield_gun") for name in WEAPON_NAMES])
MELEE_REACH, SAFE_DISTANCE, CLOSEST = 500.0, 900.0, 200.0  # In UU.
LOW_HEALTH = 40


@inner
def behave(nav: Nav, state: Record, memory: Record, percept: Record, order: Record) -> None:
    """Write one tick's order, by whichever of the four states applies."""
    foe = threats.choose_foe(state.foe, percept)
    equipped = False
    if not _has_guns(nav):
        _stand_by(percept, foe, order)
        return
    for weapon in RANGE_FIRST[:-1]:
        if is_loaded(percept, weapon):
            equipped = True
    near = foe != NOBODY and threats.distance_to(percept, foe) < MELEE_REACH
    take_up(state.request, percept, order, MELEE_FIRST[:] if near else RANGE_FIRST[:])
    if foe != NOBODY:
        enemy = percept.players[foe]
        watch(order, enemy)
        if not equipped and enemy.weapon > ASSAULT_RIFLE:
            _run_away(nav, state.trip, percept, enemy, int(memory.enemy_point), order)
        else:
            _attack(nav, state.trip, percept, enemy, int(memory.enemy_point), order)
    elif percept.news.hurt:
        look_round(percept, order)
    elif not (equipped and _pursue(nav, state.trip, memory, percept, order)):
        _search(nav, state.trip, memory, percept, equipped, order)


@inner
def _pursue(nav: Nav, trip: Record, memory: Record, percept: Record, order: Record) -> bool:
    return percept.health >= LOW_HEALTH and item_trips.chase(nav, trip, memory, percept, order)


@inner
def _search(nav: Nav, trip: Record, memory: Record, percept: Record, equipped: bool, order: Record) -> None:
    wants = item_trips.ANYTHING if equipped else item_trips.WEAPONS
    if percept.health < LOW_HEALTH:
        wants = item_trips.HEALTH
    if not item_trips.fetch(nav, trip, percept, item_trips.nearest_wanted(nav, trip, percept, wants, True), order):
        item_trips.roam(nav, trip, memory, percept, order)


@inner
def _has_guns(nav: Nav) -> bool:
    for item in nav.items:
        if PICKUP_TABLE[item.pickup].category == Category.WEAPON:
            return True
    return False


@inner
def _stand_by(percept: Record, foe: int, order: Record) -> None:
    """Stand still and watch the enemy. A level with no guns to fetch is taken to be a dodging drill."""
    order.movement = Movement.STOP.value
    if foe == NOBODY:
        look_round(percept, order)
    else:
        watch(order, percept.players[foe])


@inner
def _run_away(nav: Nav, trip: Record, percept: Record, enemy: Record, enemy_point: int, order: Record) -> None:
    """Run for a gun that is near the bot and far from its enemy, while shooting back."""
    best, least = NO_ITEM, np.inf
    for item in range(len(nav.items)):
        if item_trips.is_wanted(nav, trip, percept, item, item_trips.WEAPONS, True):
            theirs = min(path_length(nav, enemy_point, nav.items[item].point), 1e5)
            cost = item_trips.path_to(nav, percept, item) - theirs / 2
            if cost < least:
                best, least = item, cost
    if not item_trips.fetch(nav, trip, percept, best, order):
        order.movement = Movement.STOP.value
    shoot_at_point(order, PRIMARY, lead(percept, enemy))


@inner
def _attack(nav: Nav, trip: Record, percept: Record, enemy: Record, enemy_point: int, order: Record) -> None:
    line = offset(percept.location, enemy.location)
    weapon = max(percept.weapon, 0)
    wants = item_trips.HEALTH if percept.health < LOW_HEALTH else 0
    if weapon == 0 or not is_loaded(percept, weapon):
        wants |= item_trips.AMMO | item_trips.WEAPONS
    shoot_at_point(order, PRIMARY, lead(percept, enemy))
    if item_trips.fetch(nav, trip, percept, item_trips.nearest_wanted(nav, trip, percept, wants, True), order):
        return
    keep = SAFE_DISTANCE if IS_MELEE[enemy.weapon] else CLOSEST
    if length(line) < keep:
        trip.route.active = False
        run_along(percept, order, scale(line, -1.0))
    elif IS_MELEE[enemy.weapon]:
        order.movement = Movement.STOP.value
    elif not pathing.travel(nav, trip.route, percept, enemy_point, order):
        run_along(percept, order, line)


@inner
def lead(percept: Record, enemy: Record) -> Vec:
    """Return where the enemy will be when a shot fired in mid-tick arrives, or its feet for a splash weapon."""
    trait = TRAITS[max(percept.weapon, 0), PRIMARY]
    flight = length(offset(percept.location, enemy.location)) / trait.speed if trait.speed else 0.0
    ahead = along(vec(enemy.location), flat(vec(enemy.velocity)), BATCH_PERIOD / 2 + flight)
    return raised(ahead, -0.8 * BODY_HALF_HEIGHT if trait.splash else 0.0)
