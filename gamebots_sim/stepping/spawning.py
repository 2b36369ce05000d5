"""Chooses a player start, and brings a player to life there."""

import numpy as np

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import Record
from gamebots_client.kernels.rng import draw
from gamebots_client.kernels.vectors import ZERO, flat_length, length, offset, put, vec
from gamebots_client.level.catalogue import (
    ASSAULT_RIFLE,
    BODY_HALF_HEIGHT,
    BODY_RADIUS,
    FULL_HEALTH,
    LINK_GUN,
    NO_WEAPON,
    STARTING_WEAPONS,
    WEAPON_COUNT,
)
from gamebots_client.play.percepts import NOBODY
from gamebots_sim.controller.steering import note_spawn
from gamebots_sim.geometry.tree import Geometry
from gamebots_sim.movement.collision import leave_ground
from gamebots_sim.movement.leaps import cancel_leaps
from gamebots_sim.state import rules
from gamebots_sim.state.effects import EffectKind, show
from gamebots_sim.state.game import NEVER, NO_MODE, NO_VOLUME, EventKind, log
from gamebots_sim.state.tracing import is_clear
from gamebots_sim.stepping.pickups import give_whole
from gamebots_sim.weapons.handling import log_weapon

# Each start is rated, and the best is used. A rating begins as a random number up to LUCK. The penalties below are for
# the start that was used last, one that a player stands on, and one that a nearby player can see. Ranges are in UU.
LUCK = 3000.0
JUST_USED = -10000.0
OCCUPIED, OCCUPIED_RANGE = -1e6, 69.0
WATCHED, WATCHED_RANGE = -10000.0, 3000.0


@inner
def _rate_start(game: Record, geometry: Geometry, number: int, duel: bool, to_beat: float) -> float:
    """Rate a start. Outside a duel a rating can only fall, so one that is already below `to_beat` is left as it is."""
    start = game.starts[number]
    rating = start.luck
    for other in game.pawns[: game.pawn_count]:
        if rating <= to_beat and not duel:
            break
        if not other.alive:
            continue
        distance = length(offset(start.location, other.location))
        near = distance < WATCHED_RANGE
        in_sight = (near or duel) and is_clear(game, geometry, vec(start.location), vec(other.location))
        if distance < OCCUPIED_RANGE:
            rating += OCCUPIED
        elif near and in_sight:
            rating += WATCHED + distance
        elif duel:
            rating += 2 * distance + (WATCHED if in_sight else 0.0)
    return rating


@inner
def _choose_start(game: Record, geometry: Geometry, team: int) -> int:
    players = 0
    for pawn in game.pawns[: game.pawn_count]:
        players += pawn.present
    best = 0
    for number in range(game.start_count):
        game.starts[number].luck = JUST_USED if number == game.last_start else LUCK * draw(game)
        if game.has_flags and game.starts[number].team != team:
            game.starts[number].luck = -np.inf
        if game.starts[number].luck > game.starts[best].luck:
            best = number
    # The luckiest start is rated first. Often no other can beat it, and then none of their lines is traced.
    luckiest, best_rating = best, _rate_start(game, geometry, best, players == 2, -np.inf)
    for number in range(game.start_count):
        rating = -np.inf if number == luckiest else _rate_start(game, geometry, number, players == 2, best_rating)
        if rating > best_rating:
            best, best_rating = number, rating
    return best


@inner
def _is_blocked(game: Record, pawn: Record) -> bool:
    for other in game.pawns[: game.pawn_count]:
        gap = offset(pawn.location, other.location)
        if other.alive and flat_length(gap) < 2 * BODY_RADIUS and abs(gap[2]) < 2 * BODY_HALF_HEIGHT:
            return True
    return False


@inner
def spawn(game: Record, geometry: Geometry, pawn: Record) -> None:
    """Bring a player to life with the starting weapons, at the best start or at a location that was set for it.

    If another player is in the way, the spawn is tried again a second later.
    """
    if not pawn.has_start:
        game.last_start = _choose_start(game, geometry, pawn.team)
        put(pawn.location, vec(game.starts[game.last_start].location))
        pawn.yaw = game.starts[game.last_start].yaw
    pawn.has_start = False
    if _is_blocked(game, pawn):
        pawn.respawn_at = game.time + rules.SPAWN_RETRY
        return
    _renew_body(game, pawn)
    note_spawn(pawn.controller)
    _renew_arms(game, pawn.arms)
    log(game, EventKind.SPAWN, pawn)
    show(game, EffectKind.ARRIVAL, pawn.slot, 0, vec(pawn.location))
    for weapon in STARTING_WEAPONS:
        give_whole(game, pawn, EventKind.GRANT, weapon).first = True
    if game.judging:
        give_whole(game, pawn, EventKind.GRANT, LINK_GUN).first = True
    log_weapon(game, EventKind.WEAPON_UP, pawn)
    pawn.awaits_loadout = True


@inner
def grant_loadout(game: Record, pawn: Record) -> None:
    """Give a player that has just spawned its seat's health and extra pickups.

    This comes one step after the spawn, as on a server, where the client has to hear of the spawn before it can ask.
    """
    pawn.awaits_loadout = False
    if pawn.profile.health != FULL_HEALTH:
        pawn.health = pawn.profile.health
    for pickup in pawn.profile.loadout[: pawn.profile.loadout_count]:
        give_whole(game, pawn, EventKind.GRANT, pickup)


@inner
def _renew_body(game: Record, pawn: Record) -> None:
    pawn.alive, pawn.health, pawn.last_attacker, pawn.volume = True, FULL_HEALTH, NOBODY, NO_VOLUME
    pawn.crouched = pawn.in_teleporter = pawn.swimming = pawn.submerged = False
    pawn.pitch = pawn.armor = pawn.small_armor = pawn.udamage_until = pawn.item_clearance = 0.0
    pawn.hurt_at = -NEVER
    pawn.spawned_at, pawn.protected_until = game.time, game.time + pawn.rules.spawn_protection
    pawn.command.crouch = pawn.command.walk = False
    cancel_leaps(pawn)
    put(pawn.velocity, ZERO)
    leave_ground(pawn)


@inner
def _renew_arms(game: Record, arms: Record) -> None:
    arms.weapon, arms.next_weapon, arms.charging, arms.trigger = ASSAULT_RIFLE, NO_WEAPON, NO_MODE, NO_MODE
    arms.ready_at, arms.refire_at, arms.fired_at = game.time, -1.0, -1.0
    arms.dual = arms.shield_up = False
    arms.quarry = NOBODY
    for weapon in range(WEAPON_COUNT):
        arms.owned[weapon] = False
        arms.ammo[weapon, 0] = arms.ammo[weapon, 1] = 0
