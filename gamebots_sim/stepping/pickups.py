"""Items on the map and dropped weapons: who gets them, and what they give."""

import numpy as np

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import Record
from gamebots_client.kernels.vectors import (
    Vec,
    flat_length,
    is_within,
    offset,
    put,
    sub,
    vec,
)
from gamebots_client.level.catalogue import (
    AMMO_LIMITS,
    ASSAULT_RIFLE,
    BODY_HALF_HEIGHT,
    BODY_RADIUS,
    HEALTH_PACK,
    MAX_ARMOR,
    MAX_SMALL_ARMOR,
    PICKUP_TABLE,
    REDEEMER,
    SHIELD_PACK,
    Category,
)
from gamebots_sim.geometry.tree import Geometry
from gamebots_sim.state import rules
from gamebots_sim.state.effects import EffectKind, show
from gamebots_sim.state.falling import let_fall
from gamebots_sim.state.game import KEPT_SOUNDS, EventKind, half_height_of, is_due, log
from gamebots_sim.state.tracing import is_clear
from gamebots_sim.weapons.damage import gain_adrenaline

# No item can be touched from further away than this.
ITEM_REACH = float(np.hypot(BODY_RADIUS + PICKUP_TABLE["radius"], BODY_HALF_HEIGHT + PICKUP_TABLE["half_height"]).max())
ITEM_CLEARANCE = 250.0  # The list of items near a body is rebuilt once the body has moved this many UU.


@inner
def reset_items(game: Record) -> None:
    """Remove all dropped weapons, and put the items back as at the start of a match, when some appear only later."""
    game.drop_count = 0
    for item in game.items[: game.item_count]:
        item.back_at = game.time + PICKUP_TABLE[item.pickup].first


@inner
def _ammo_limit(arms: Record, weapon: int, pool: int) -> int:
    return AMMO_LIMITS[weapon, pool] * (2 if weapon == ASSAULT_RIFLE and arms.dual else 1)


@inner
def give(game: Record, pawn: Record, kind: EventKind, pickup: int, amount: int, second_amount: int) -> Record:
    """Give a player a pickup, up to the limits on ammo, health and armor, and return the event that is logged.

    Args:
        game: The match.
        pawn: The player who gets it.
        kind: PICKUP for something that was touched, or GRANT for something that was handed out.
        pickup: The kind of pickup, as an index in the catalogue.
        amount: Its ammo, health, armor or adrenaline, or its game seconds of double damage.
        second_amount: Its ammo for the second pool.
    """
    facts, arms = PICKUP_TABLE[pickup], pawn.arms
    event = log(game, kind, pawn)
    event.what, event.amount, event.second_amount = pickup, amount, second_amount
    if facts.category == Category.WEAPON:
        event.first = not arms.owned[pickup]
        arms.dual |= pickup == ASSAULT_RIFLE and not event.first
        arms.owned[pickup] = True
    elif facts.category == Category.AMMO:
        event.first = not arms.owned[facts.weapon] and arms.ammo[facts.weapon, 0] == 0
    if facts.weapon >= 0:
        for pool, more in enumerate((amount, second_amount)):
            arms.ammo[facts.weapon, pool] = min(
                arms.ammo[facts.weapon, pool] + more, _ammo_limit(arms, facts.weapon, pool)
            )
    elif facts.category == Category.HEALTH:
        pawn.health = max(min(pawn.health + amount, facts.ceiling), pawn.health)
    elif pickup == SHIELD_PACK:
        pawn.armor = min(pawn.armor + MAX_SMALL_ARMOR - pawn.small_armor, MAX_ARMOR)
        pawn.small_armor = MAX_SMALL_ARMOR
    elif facts.category == Category.ARMOR:
        pawn.armor = min(pawn.armor + amount, MAX_ARMOR)
    elif facts.category == Category.UDAMAGE:
        pawn.udamage_until = game.time + amount
    else:
        gain_adrenaline(pawn, amount)
    return event


@inner
def give_whole(game: Record, pawn: Record, kind: EventKind, pickup: int) -> Record:
    """Give a player a pickup with its full standard amounts, and return the event that is logged."""
    return give(game, pawn, kind, pickup, PICKUP_TABLE[pickup].amount, PICKUP_TABLE[pickup].second_amount)


@inner
def _stays(game: Record, pickup: int) -> bool:
    return game.weapon_stay and pickup < REDEEMER


@inner
def _refuses(game: Record, pawn: Record, pickup: int) -> bool:
    facts, arms = PICKUP_TABLE[pickup], pawn.arms
    if facts.category == Category.AMMO:
        weapon = facts.weapon
        return arms.ammo[weapon, 0] >= _ammo_limit(arms, weapon, 0) and arms.ammo[weapon, 1] >= _ammo_limit(
            arms, weapon, 1
        )
    if game.spares_pickups and facts.category == Category.ARMOR:
        return pawn.armor >= MAX_ARMOR or (pickup == SHIELD_PACK and pawn.small_armor >= MAX_SMALL_ARMOR)
    if game.spares_pickups and facts.category == Category.HEALTH:
        return pawn.health >= facts.ceiling
    return (pickup == HEALTH_PACK and pawn.health >= facts.ceiling) or (
        _stays(game, pickup) and arms.owned[pickup] != 0
    )


@inner
def _touches(game: Record, geometry: Geometry, pawn: Record, pickup: int, place: Vec) -> bool:
    facts, gap = PICKUP_TABLE[pickup], sub(place, vec(pawn.location))
    overlaps = abs(gap[2]) < half_height_of(pawn) + facts.half_height and flat_length(gap) < BODY_RADIUS + facts.radius
    return overlaps and is_clear(game, geometry, vec(pawn.location), place)


@inner
def _sound(game: Record, taker: Record, pickup: int, place: int, location: Vec) -> Record:
    sound = game.sounds[game.sound_count % KEPT_SOUNDS]
    game.sound_count += 1
    sound.time, sound.taker, sound.pickup, sound.place = game.time, taker.slot, pickup, place
    put(sound.location, location)
    show(game, EffectKind.PICKUP, taker.slot, pickup, location)
    return sound


@inner
def collect(game: Record, geometry: Geometry, pawn: Record) -> None:
    """Let a player pick up the items and dropped weapons that it touches. An item that it refuses stays in place."""
    if pawn.rules.no_pickups:
        return
    if not is_within(offset(pawn.item_check_point, pawn.location), pawn.item_clearance):
        _list_near_items(game, pawn)
    for place in range(pawn.near_item_count):
        _collect_item(game, geometry, pawn, pawn.near_items[place])
    for drop in game.drops[: game.drop_count]:
        there = is_within(offset(pawn.location, drop.location), ITEM_REACH) & (not is_due(game, drop.ends_at))
        if there and _touches(game, geometry, pawn, drop.weapon, vec(drop.location)):
            give(game, pawn, EventKind.PICKUP, drop.weapon, drop.ammo[0], drop.ammo[1]).other = drop.serial
            _sound(game, pawn, drop.weapon, -1, vec(drop.location)).serial = drop.serial
            drop.ends_at = game.time


@inner
def _list_near_items(game: Record, pawn: Record) -> None:
    count = 0
    for number in range(game.item_count):
        pawn.near_items[np.uint32(count)] = number
        count += is_within(offset(pawn.location, game.items[number].location), ITEM_CLEARANCE + ITEM_REACH)
    put(pawn.item_check_point, vec(pawn.location))
    pawn.item_clearance, pawn.near_item_count = ITEM_CLEARANCE, count


@inner
def _collect_item(game: Record, geometry: Geometry, pawn: Record, number: int) -> None:
    item = game.items[number]
    there = is_within(offset(pawn.location, item.location), ITEM_REACH) & is_due(game, item.back_at)
    if (
        there
        and not _refuses(game, pawn, item.pickup)
        and _touches(game, geometry, pawn, item.pickup, vec(item.location))
    ):
        give_whole(game, pawn, EventKind.PICKUP, item.pickup).place = number
        _sound(game, pawn, item.pickup, number, vec(item.location))
        if not _stays(game, item.pickup):
            item.back_at = game.time + PICKUP_TABLE[item.pickup].respawn


@inner
def move_drops(game: Record, geometry: Geometry, seconds: float) -> None:
    """Let dropped weapons fall for a step of `seconds` game seconds, and remove those that are taken or expired."""
    kept = 0
    for number in range(game.drop_count):
        if is_due(game, game.drops[number].ends_at):
            continue
        if kept != number:
            game.drops[kept] = game.drops[number]
        drop = game.drops[kept]
        if not drop.resting and let_fall(game, geometry, drop, seconds):
            drop.resting, drop.ends_at = True, game.time + rules.DROP_LIFE
        kept += 1
    game.drop_count = kept
