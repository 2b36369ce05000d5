"""The kernels through which the mock server and the host query a match and change it between steps."""

import numpy as np

from gamebots_client.kernels.jit import inner, kernel
from gamebots_client.kernels.records import BOOL, FLAGS, INT, REAL, VECTOR, Array, Record, record
from gamebots_client.kernels.vectors import UP, Vec, along, dot, facing, length, put, scale, sub, turned, unit, vec
from gamebots_client.level.catalogue import NO_WEAPON
from gamebots_client.level.navgraph import MAX_ITEMS
from gamebots_client.play.percepts import MAX_PLAYERS, NOBODY
from gamebots_sim.geometry.contact import gap_to_box
from gamebots_sim.geometry.tree import Geometry
from gamebots_sim.perception import sight
from gamebots_sim.state.flags import drop_flags, forget_carrier, send_home
from gamebots_sim.state.game import (
    KEPT_SOUNDS,
    MAX_DROPS,
    MAX_FEATURES,
    MAX_PROJECTILES,
    NO_MODE,
    EventKind,
    eye,
    is_due,
)
from gamebots_sim.state.targets import forget_player
from gamebots_sim.state.tracing import is_clear, trace, trace_pawns
from gamebots_sim.stepping.pickups import collect, give_whole, reset_items
from gamebots_sim.weapons.damage import drop_weapon, kill
from gamebots_sim.weapons.handling import best_weapon, log_weapon
from gamebots_sim.weapons.tables import DamageType

FLOOR_SEARCH = 1000.0  # UU below a body that are searched for the floor.
FLOOR_CORRECTION_REACH = 100.0  # A ray follows the slope of the floor only if the floor is within this many UU.
THROW_CLEARANCE = 80.0  # A thrown weapon appears this many UU ahead, beyond the thrower's own reach.

# Everything that one bot can see and hear, from which its batch is written. Each list says whether the thing with that
# index is perceived.
SURVEY = record(
    floor=VECTOR,
    floor_normal=VECTOR,
    players=(FLAGS, MAX_PLAYERS),
    team_flags=(FLAGS, 2),  # The teams' flags, in capture the flag.
    noises=(FLAGS, MAX_PLAYERS),
    sounds=(FLAGS, KEPT_SOUNDS),  # Indexed like the game's ring buffer of pickup sounds.
    spots=(FLAGS, MAX_ITEMS),
    items=(FLAGS, MAX_ITEMS),
    movers=(FLAGS, MAX_FEATURES),
    drops=(FLAGS, MAX_DROPS),
    projectiles=(FLAGS, MAX_PROJECTILES),
)
# One line to trace through a match, and its result.
PROBE = record(
    direction=VECTOR,  # In the body's frame. Only a bot's rays use it; other probes give `start` and `end`.
    length=REAL,
    fast=BOOL,  # GameBots' FastTrace, which ignores players.
    actors=BOOL,  # Whether players block the line.
    floor_correction=BOOL,
    start=VECTOR,
    end=VECTOR,
    hit=BOOL,
    location=VECTOR,
    normal=VECTOR,
    slot=INT,  # The slot of the player that was hit, or NOBODY.
)


@kernel
def survey(game: Record, geometry: Geometry, slot: int, found: Record, rays: Array, own: bool) -> None:
    """Find what the player in `slot` sees and hears, write that to `found`, and trace its `rays`.

    `found` is a SURVEY record, and `rays` is an array of PROBE records. Pass `own=False` for an observer of the player,
    which sees other players in a narrower cone and is given no sounds here.
    """
    pawn = game.pawns[slot]
    view, here = facing(pawn.yaw, pawn.pitch), vec(pawn.location)
    for other in game.pawns[: game.pawn_count]:
        sees = (
            sight.sees_player(game, geometry, pawn, view, other) if own else _shows(game, geometry, pawn, view, other)
        )
        found.players[other.slot] = sees
        found.noises[other.slot] = own and sight.hears_gunfire(game, pawn, other)
    for team in range(2):
        found.team_flags[team] = game.has_flags and sight.sees_flag(
            game, geometry, pawn, view, game.contest.team_flags[team]
        )
    first_sound = sight.first_new_sound(game, pawn.perceived_at)
    for number in range(max(game.sound_count - KEPT_SOUNDS, 0), game.sound_count):
        found.sounds[number % KEPT_SOUNDS] = own and number >= first_sound and sight.hears_pickup(game, pawn, number)
    for number in range(game.item_count):
        item = game.items[number]
        found.spots[number] = sight.sees_item_spot(game, geometry, pawn, view, number)
        found.items[number] = is_due(game, item.back_at) and sight.sees_place(
            game, geometry, pawn, view, vec(item.location)
        )
    for number in range(game.mover_count):
        found.movers[number] = sight.sees_place(game, geometry, pawn, view, _mover_spot(game, pawn, number))
    for number in range(game.drop_count):
        drop = game.drops[number]
        found.drops[number] = not is_due(game, drop.ends_at) and sight.sees_place(
            game, geometry, pawn, view, vec(drop.location)
        )
    for number in range(game.projectile_count):
        found.projectiles[number] = sight.sees_projectile(game, geometry, pawn, view, game.projectiles[number])
    if own:
        pawn.perceived_at = game.time
    depth, normal = trace(game, geometry, here, scale(UP, -1.0), FLOOR_SEARCH)
    put(found.floor, along(here, UP, -depth))
    put(found.floor_normal, normal)
    for ray in rays:
        direction = turned(vec(ray.direction), pawn.yaw)
        # The correction also shortens the ray, as on a real server.
        if ray.floor_correction and depth < FLOOR_CORRECTION_REACH:
            direction = along(direction, normal, -dot(direction, normal))
        put(ray.start, here)
        put(ray.end, along(here, direction, ray.length))
        _probe(game, geometry, ray, slot)


@inner
def _shows(game: Record, geometry: Geometry, pawn: Record, view: Vec, other: Record) -> bool:
    """Return whether an observer of `pawn` is shown the player `other`."""
    in_cone = other.alive and other.slot != pawn.slot and sight.is_in_cone(pawn, view, vec(other.location))
    return in_cone and is_clear(game, geometry, eye(pawn), eye(other))


@inner
def mover_centre(game: Record, number: int) -> Vec:
    """Return the location to report for a mover: 45 UU above the middle of a lift's platform, or a door's centre."""
    mover = game.movers[number]
    x, y, z = scale(along(vec(mover.low), vec(mover.high), 1.0), 0.5)
    return x, y, mover.high[2] + 45.0 if number < game.lift_count else z


@inner
def _mover_spot(game: Record, pawn: Record, number: int) -> Vec:
    """Return the place that a player must see to see a mover. For a door, that is just outside it."""
    if number < game.lift_count:
        return mover_centre(game, number)
    gap = gap_to_box(game.movers[number], vec(pawn.location))
    x, y, _ = along(sub(vec(pawn.location), gap), unit(gap), 1.0)
    return x, y, mover_centre(game, number)[2]


@inner
def _probe(game: Record, geometry: Geometry, probe: Record, spared: int) -> None:
    start = vec(probe.start)
    line = sub(vec(probe.end), start)
    direction, reach = unit(line), length(line)
    distance, normal = trace(game, geometry, start, direction, reach)
    probe.slot = NOBODY
    if probe.actors and not probe.fast:
        distance, probe.slot = trace_pawns(game, start, direction, distance, 0.0, spared)
    probe.hit = distance < reach
    put(probe.location, along(start, direction, distance))
    put(probe.normal, normal if probe.slot == NOBODY else scale(direction, -1.0))


@kernel
def probe_line(game: Record, geometry: Geometry, probe: Record, spared: int) -> None:
    """Trace a PROBE from its `start` to its `end`, ignoring the player in slot `spared`, and fill in its result."""
    _probe(game, geometry, probe, spared)


@kernel
def execute(game: Record, slot: int) -> None:
    """Kill the player in `slot` if it is alive. The death counts as a suicide."""
    if game.pawns[slot].alive:
        kill(game, game.pawns[slot], NOBODY, DamageType.Suicided.value)


@kernel
def grant(game: Record, slot: int, pickup: int) -> None:
    """Give the player in `slot` one whole pickup, as the ADDINV command does."""
    give_whole(game, game.pawns[slot], EventKind.GRANT, pickup)


@kernel
def remove(game: Record, slot: int) -> None:
    """Take the player in `slot` out of the match.

    Its projectiles are removed too, or the next player in that slot would be credited with their hits.
    """
    pawn = game.pawns[slot]
    pawn.present = pawn.alive = False
    forget_player(game, pawn)
    if game.has_flags:
        drop_flags(game, pawn)
        forget_carrier(game, pawn)
    for shot in game.projectiles[: game.projectile_count]:
        shot.gone |= shot.owner == slot
    for other in game.pawns[: game.pawn_count]:
        if other.last_attacker == slot:
            other.last_attacker = NOBODY


@kernel
def restart(game: Record) -> None:
    """Reset the items, flags and scores, and let everybody respawn at once. Call `execute` on every player first."""
    reset_items(game)
    game.first_blood = False
    game.contest.team_scores[0] = game.contest.team_scores[1] = 0
    game.contest.scored_kills = game.kill_count
    if game.has_flags:
        for flag in game.contest.team_flags:
            send_home(game, flag)
    for pawn in game.pawns[: game.pawn_count]:
        pawn.score = pawn.deaths = 0
        pawn.respawn_at, pawn.awaits_fire = -np.inf, False


@kernel
def pick_up(game: Record, geometry: Geometry, slot: int) -> None:
    """Have a player pick up what it is touching, as the PICK command does, even if automatic pickup is off."""
    pawn = game.pawns[slot]
    refusing, pawn.rules.no_pickups, pawn.item_clearance = pawn.rules.no_pickups, False, 0.0
    collect(game, geometry, pawn)
    pawn.rules.no_pickups = refusing


@kernel
def throw(game: Record, geometry: Geometry, slot: int) -> int:
    """Throw away the weapon in a player's hands, as the THROW command does, and switch to its best other weapon.

    Returns:
        The weapon that was thrown. NO_WEAPON if a wall is in the way, or if that weapon cannot be dropped.
    """
    pawn, drops = game.pawns[slot], game.drop_count
    arms, ahead = pawn.arms, facing(pawn.yaw, 0.0)
    if trace(game, geometry, vec(pawn.location), ahead, THROW_CLEARANCE + 1)[0] > THROW_CLEARANCE:
        drop_weapon(game, pawn)
    if game.drop_count == drops:
        return NO_WEAPON
    put(game.drops[drops].location, along(vec(pawn.location), ahead, THROW_CLEARANCE))
    thrown = arms.weapon
    arms.owned[thrown] = arms.ammo[thrown, 0] = arms.ammo[thrown, 1] = 0
    arms.weapon, arms.next_weapon, arms.charging, pawn.arms.trigger = (
        best_weapon(game, arms),
        NO_WEAPON,
        NO_MODE,
        NO_MODE,
    )
    log_weapon(game, EventKind.WEAPON_UP, pawn)
    return int(thrown)
