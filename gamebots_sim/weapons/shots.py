"""What one shot does: a beam or bullet, a launch, or a blow of the Shield Gun."""

import math

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import Record
from gamebots_client.kernels.rng import draw
from gamebots_client.kernels.vectors import (
    ROTATOR_UNIT,
    TURN,
    Vec,
    along,
    clamp,
    dot,
    facing,
    length,
    put,
    raised,
    scale,
    sub,
    turned,
    unit,
    vec,
)
from gamebots_client.level.catalogue import (
    BIO_GLOB,
    FLAK_CHUNK,
    GRENADE,
    LINK_PLASMA,
    ROCKET,
    SHOCK_BALL,
    SHOCK_RIFLE,
    WARHEAD,
)
from gamebots_client.play.percepts import NOBODY
from gamebots_sim.geometry.rays import intersect_cylinder
from gamebots_sim.geometry.tree import Geometry
from gamebots_sim.state.effects import EffectKind, show
from gamebots_sim.state.game import eye, half_height_of
from gamebots_sim.state.tracing import distance_to_level, trace_pawns
from gamebots_sim.weapons import tables
from gamebots_sim.weapons.damage import hurt, is_shielded
from gamebots_sim.weapons.homing import locked_quarry
from gamebots_sim.weapons.linking import BEAM_GAIN, links_of, try_link
from gamebots_sim.weapons.projectiles import STANDOFF, any_direction, launch, reflected, scattered, splash, width_of
from gamebots_sim.weapons.tables import FLIGHTS, DamageType

MOST_REFLECTIONS = 4


@inner
def _first_hit(
    game: Record, geometry: Geometry, start: Vec, direction: Vec, reach: float, spared: int
) -> tuple[float, int]:
    """Return the distance to the level or to a player, whichever comes first, and the player's slot, or NOBODY."""
    to_pawn, slot = trace_pawns(game, start, direction, reach, 0.0, spared)
    return _unless_walled_off(game, geometry, start, direction, to_pawn, slot)


@inner
def _unless_walled_off(
    game: Record, geometry: Geometry, start: Vec, direction: Vec, distance: float, slot: int
) -> tuple[float, int]:
    to_level = distance_to_level(game, geometry, start, direction, distance)
    return (to_level, NOBODY) if to_level < distance else (distance, int(slot))


@inner
def _do_misses_matter(game: Record, mode: Record) -> bool:
    """Return whether it matters where a shot ends that meets no player. If not, it need not be traced."""
    if game.watched or mode.damage_type == DamageType.SniperShot:
        return True
    for shot in game.projectiles[: game.projectile_count]:
        if _sets_off(mode, shot):
            return True
    return False


@inner
def _sets_off(mode: Record, shot: Record) -> bool:
    combo = shot.kind == SHOCK_BALL and mode.damage_type == DamageType.ShockBeam
    return (combo or shot.kind == WARHEAD) and not (shot.gone or shot.resting)


@inner
def fire_hitscan(game: Record, geometry: Geometry, pawn: Record, mode: Record, direction: Vec) -> None:
    """Fire a shot that hits at once, along a unit vector plus the weapon's spread.

    The shot may set off a shock ball or a warhead on its way. A shock beam is reflected by a raised Shield Gun, and the
    Lightning Gun throws arcs from where it hits.
    """
    arms = pawn.arms
    paused = game.time - arms.fired_at > tables.SPREAD_RESET
    grown = min(arms.spread + mode.spread_growth, mode.spread_limit)
    arms.spread = mode.spread if paused or mode.spread_growth == 0 else max(grown, mode.spread)
    if arms.spread > 0:
        direction = unit(along(direction, any_direction(game), draw(game) * arms.spread))
    start, spared = eye(pawn), pawn.slot
    for _ in range(MOST_REFLECTIONS):
        distance, slot = trace_pawns(game, start, direction, mode.reach, 0.0, spared)
        if slot == NOBODY and not _do_misses_matter(game, mode):
            return
        distance, slot = _unless_walled_off(game, geometry, start, direction, distance, slot)
        beam = show(game, EffectKind.BEAM, pawn.slot, mode.damage_type, start)
        to_projectile = _hit_projectile(game, geometry, pawn, mode, start, direction, distance)
        put(beam.end, along(start, direction, to_projectile))
        if to_projectile < distance:
            return
        mirrored = (
            slot != NOBODY and mode.damage_type == DamageType.ShockBeam and is_shielded(game.pawns[slot], direction)
        )
        if slot != NOBODY:
            _wound(game, pawn, game.pawns[slot], mode, start, direction)
        start = along(start, direction, distance - STANDOFF)
        if mode.damage_type == DamageType.SniperShot and distance < mode.reach:
            _throw_arcs(game, geometry, pawn, start, slot)
        if not mirrored:
            return
        direction, spared = reflected(direction, facing(game.pawns[slot].yaw, game.pawns[slot].pitch)), slot


@inner
def _wound(game: Record, pawn: Record, victim: Record, mode: Record, start: Vec, direction: Vec) -> None:
    damage_type, damage = mode.damage_type, mode.damage
    if damage_type == DamageType.LinkShaft:
        if try_link(game, pawn, victim):
            return
        damage = int(damage * (1.0 + BEAM_GAIN * links_of(game, pawn)))
    if mode.damage_range > 0 and draw(game) < 0.5:
        damage += int(draw(game) * (mode.damage_range + 1))
    if mode.head_damage > 0:
        to_head = sub(raised(vec(victim.location), half_height_of(victim) - tables.HEAD_BELOW_TOP), start)
        if length(along(to_head, direction, -dot(to_head, direction))) < tables.HEAD_RADIUS:
            damage_type, damage = mode.head_type, mode.head_damage
    hurt(game, victim, pawn.slot, damage_type, damage, direction, mode.momentum)


@inner
def _throw_arcs(game: Record, geometry: Geometry, pawn: Record, start: Vec, spared: int) -> None:
    for _ in range(tables.ARC_COUNT):
        direction = any_direction(game)
        slot = _first_hit(game, geometry, start, direction, tables.ARC_REACH, spared)[1]
        if slot != NOBODY:
            hurt(game, game.pawns[slot], pawn.slot, DamageType.SniperShot.value, tables.ARC_DAMAGE, direction, 0.0)


@inner
def _hit_projectile(
    game: Record, geometry: Geometry, pawn: Record, mode: Record, start: Vec, direction: Vec, reach: float
) -> float:
    """Set off a projectile that the shot passes through, and return how far the shot got.

    A shock beam sets off a shock ball, which is the "combo". Any hitscan shot brings down a Redeemer's warhead.
    """
    for shot in game.projectiles[: game.projectile_count]:
        if not _sets_off(mode, shot):
            continue
        width = width_of(game, shot)
        distance = intersect_cylinder(vec(shot.location), width, width, start, direction)
        if distance < reach:
            shot.gone = True
            if shot.kind == SHOCK_BALL:
                pawn.arms.ammo[SHOCK_RIFLE, 0] = max(pawn.arms.ammo[SHOCK_RIFLE, 0] - tables.COMBO_COST, 0)
                blast = (DamageType.ShockCombo.value, tables.COMBO_DAMAGE, tables.COMBO_SPLASH, tables.COMBO_MOMENTUM)
            else:
                blast = (
                    DamageType.Redeemer.value,
                    FLIGHTS[WARHEAD].damage,
                    tables.PULSE_RADII[0],
                    FLIGHTS[WARHEAD].momentum,
                )
            splash(game, geometry, vec(shot.location), pawn.slot, blast, NOBODY)
            return distance
    return reach


@inner
def fire_projectiles(game: Record, geometry: Geometry, pawn: Record, mode: Record, direction: Vec, load: int) -> None:
    """Launch the projectiles of one shot along a unit vector. `load` is the number of rounds that were charged."""
    kind = mode.projectile
    ahead = distance_to_level(game, geometry, eye(pawn), direction, FLIGHTS[kind].muzzle + STANDOFF) - STANDOFF
    start = along(eye(pawn), direction, max(ahead, 0.0))
    if kind == ROCKET and load > 1:
        _fire_salvo(game, pawn, start, load)
        return
    for _ in range(mode.count):
        heading = scattered(game, direction, tables.CHUNK_SPREAD) if kind == FLAK_CHUNK else direction
        shot = launch(game, kind, pawn.slot, start, heading)
        if kind == ROCKET:
            _guide(game, pawn, shot)
        elif kind == GRENADE:
            if pawn.rules.timed_grenades:
                speed = tables.GRENADE_THROW[0] + tables.GRENADE_THROW[1] * (game.time - pawn.arms.charging_since)
                put(shot.velocity, scale(direction, min(speed, FLIGHTS[GRENADE].speed)))
            put(shot.velocity, along(vec(shot.velocity), direction, dot(vec(pawn.velocity), direction)))
        elif kind == LINK_PLASMA:
            shot.load = 1 + links_of(game, pawn)
        elif kind == BIO_GLOB:
            shot.load = load
            put(shot.velocity, scale(vec(shot.velocity), (load + 0.4) / (1.4 * load)))


@inner
def _fire_salvo(game: Record, pawn: Record, start: Vec, count: int) -> None:
    """Launch several rockets at once. They fan out, or fly side by side in place of the game's tight spiral."""
    together = draw(game) < tables.ROCKET_SPIRAL_CHANCE
    for rocket in range(count):
        around = TURN * rocket / count
        aside = turned((0.0, math.cos(around), -abs(math.sin(around))), pawn.arms.shot_yaw)
        fan = 0.0 if together else (rocket - (count - 1) / 2) * tables.ROCKET_FAN * ROTATOR_UNIT
        place = along(start, aside, tables.ROCKET_SPIRAL_RADIUS if together else 0.0)
        _guide(game, pawn, launch(game, ROCKET, pawn.slot, place, facing(pawn.arms.shot_yaw + fan, pawn.pitch)))


@inner
def _guide(game: Record, pawn: Record, rocket: Record) -> None:
    rocket.quarry, rocket.steers_at = locked_quarry(game, pawn), game.time + tables.HOMING_INTERVAL


@inner
def is_pawn_in_reach(game: Record, geometry: Geometry, pawn: Record, mode: Record) -> bool:
    """Return whether another player is straight ahead and in reach of the Shield Gun, which then strikes by itself."""
    direction = facing(pawn.yaw, pawn.pitch)
    if trace_pawns(game, vec(pawn.location), direction, mode.reach, 0.0, pawn.slot)[1] == NOBODY:
        return False
    return _first_hit(game, geometry, vec(pawn.location), direction, mode.reach, pawn.slot)[1] != NOBODY


@inner
def strike(game: Record, geometry: Geometry, pawn: Record, mode: Record, direction: Vec) -> None:
    """Strike with the Shield Gun, harder the longer it was charged. Striking the level hurts and pushes the holder."""
    held = game.time - pawn.arms.charging_since
    charge = clamp((held - tables.HAMMER_CHARGE[0]) / (tables.HAMMER_CHARGE[1] - tables.HAMMER_CHARGE[0]), 0.0, 1.0)
    damage = tables.HAMMER_DAMAGE[0] + charge * (tables.HAMMER_DAMAGE[1] - tables.HAMMER_DAMAGE[0])
    momentum = tables.HAMMER_MOMENTUM[0] + charge * (tables.HAMMER_MOMENTUM[1] - tables.HAMMER_MOMENTUM[0])
    distance, slot = _first_hit(game, geometry, vec(pawn.location), direction, mode.reach, pawn.slot)
    if slot != NOBODY:
        hurt(game, game.pawns[slot], pawn.slot, DamageType.ShieldImpact.value, int(damage), direction, momentum)
    elif distance < mode.reach:
        recoil = int(tables.HAMMER_RECOIL[0] + tables.HAMMER_RECOIL[1] * damage)
        hurt(game, pawn, pawn.slot, DamageType.ShieldImpact.value, recoil, scale(direction, -1.0), momentum)
