"""Projectiles: their launch, their flight, what they do on meeting something, and splash."""

import math

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import Record
from gamebots_client.kernels.rng import draw, draw_between
from gamebots_client.kernels.vectors import (
    ROTATOR_UNIT,
    TURN,
    ZERO,
    Vec,
    add,
    along,
    dot,
    facing,
    length,
    offset,
    pitch_of,
    put,
    raised,
    scale,
    sub,
    unit,
    vec,
    yaw_of,
)
from gamebots_client.level.catalogue import (
    BIO_GLOB,
    BODY_RADIUS,
    FLAK_CHUNK,
    FLAK_SHELL,
    GRENADE,
    LINK_PLASMA,
    SHOCK_BALL,
    WARHEAD,
)
from gamebots_client.play.percepts import NOBODY
from gamebots_sim.geometry.faces import WALKABLE_NORMAL_Z
from gamebots_sim.geometry.tree import Geometry
from gamebots_sim.state.effects import EffectKind, show
from gamebots_sim.state.game import MAX_PROJECTILES, is_due
from gamebots_sim.state.regions import gravity_at
from gamebots_sim.state.tracing import is_clear, trace, trace_pawns
from gamebots_sim.weapons import tables
from gamebots_sim.weapons.damage import hurt, is_shielded
from gamebots_sim.weapons.homing import steer_rocket
from gamebots_sim.weapons.tables import FLIGHTS

STANDOFF = 1.0  # A projectile stops this many UU from a surface, so that its blast is on the near side.


@inner
def any_direction(game: Record) -> Vec:
    """Draw a random unit vector, with every direction equally likely."""
    return facing(draw_between(game, 0.0, TURN), math.asin(draw_between(game, -1.0, 1.0)))


@inner
def scattered(game: Record, direction: Vec, rotator_units: int) -> Vec:
    """Return a direction with its yaw and pitch each changed at random, by up to this many rotator units."""
    most = rotator_units * ROTATOR_UNIT
    return facing(
        yaw_of(direction) + draw_between(game, -most, most), pitch_of(direction) + draw_between(game, -most, most)
    )


@inner
def launch(game: Record, kind: int, owner: int, start: Vec, direction: Vec) -> Record:
    """Add a projectile to the match, flying at its kind's speed along a unit vector, and return its record.

    `owner` is the shooter's slot. If the list of projectiles is full, its last entry is overwritten.
    """
    shot = game.projectiles[min(game.projectile_count, MAX_PROJECTILES - 1)]
    game.projectile_count = min(game.projectile_count + 1, MAX_PROJECTILES)
    game.serial += 1
    shot.kind, shot.serial, shot.owner, shot.load, shot.pulses = kind, game.serial, owner, 1, 0
    shot.gone = shot.resting = shot.bounced = False
    shot.born_at, shot.quarry = game.time, NOBODY
    shot.ends_at = game.time + (tables.LOB_LIFE if kind in (GRENADE, BIO_GLOB) else FLIGHTS[kind].life)
    shot.bounces = (draw(game) < 0.5) + (draw(game) < 0.5) if kind == FLAK_CHUNK else 0
    put(shot.location, start)
    put(shot.velocity, raised(scale(direction, FLIGHTS[kind].speed), tables.SHELL_TOSS if kind == FLAK_SHELL else 0.0))
    show(game, EffectKind.LAUNCH, owner, kind, start).other = shot.serial
    return shot


@inner
def width_of(game: Record, shot: Record) -> float:
    """Return a projectile's radius in UU. A shock ball grows after its launch, and a bio glob spreads on landing."""
    if shot.kind == SHOCK_BALL and game.time - shot.born_at > tables.BALL_GROWN_AFTER:
        return tables.BALL_GROWN_WIDTH
    if shot.kind == BIO_GLOB and shot.resting:
        return tables.GLOB_REST_RADIUS * math.sqrt(shot.load)
    return FLIGHTS[shot.kind].width


@inner
def move_projectiles(game: Record, geometry: Geometry, seconds: float) -> None:
    """Move every projectile through a step of `seconds` game seconds, apply its hits, and remove it if it has ended."""
    # Projectiles that are launched during this loop wait for the next step.
    for number in range(game.projectile_count):
        shot = game.projectiles[number]
        if shot.gone:
            continue
        if is_due(game, shot.ends_at):
            _expire(game, geometry, shot)
        elif shot.resting:
            _lie_in_wait(game, shot)
        else:
            _fly(game, geometry, shot, seconds)
    kept = 0
    for number in range(game.projectile_count):
        shot = game.projectiles[number]
        if shot.gone:
            show(game, EffectKind.IMPACT, shot.owner, shot.kind, vec(shot.location)).other = shot.serial
        else:
            if kept != number:
                game.projectiles[kept] = game.projectiles[number]
            kept += 1
    game.projectile_count = kept


@inner
def _expire(game: Record, geometry: Geometry, shot: Record) -> None:
    if shot.kind in (GRENADE, BIO_GLOB) or shot.pulses > 0:
        _burst(game, geometry, shot, NOBODY)
    else:
        shot.gone = True


@inner
def _lie_in_wait(game: Record, shot: Record) -> None:
    if shot.pulses > 0:
        return
    spared = shot.owner if shot.kind == GRENADE else NOBODY
    toucher = trace_pawns(game, vec(shot.location), ZERO, 1.0, width_of(game, shot), spared)[1]
    if toucher != NOBODY:
        shot.ends_at = min(shot.ends_at, game.time + (tables.GLOB_FUSE if shot.kind == BIO_GLOB else 0.0))


@inner
def _fly(game: Record, geometry: Geometry, shot: Record, seconds: float) -> None:
    if shot.quarry != NOBODY:
        steer_rocket(game, shot)
    before = after = vec(shot.velocity)
    if FLIGHTS[shot.kind].lobbed or (shot.kind == FLAK_CHUNK and shot.bounced):
        after = raised(before, -gravity_at(game, geometry, vec(shot.location)) * seconds)
    elif shot.kind == LINK_PLASMA:
        after = scale(unit(before), min(length(before) + tables.PLASMA_ACCELERATION * seconds, tables.PLASMA_TOP_SPEED))
    put(shot.velocity, after)
    start, travel = vec(shot.location), scale(add(before, after), seconds / 2)
    direction, reach = unit(travel), length(travel)
    to_wall, normal = trace(game, geometry, start, direction, reach)
    spared = NOBODY if shot.kind == FLAK_CHUNK and shot.bounced else shot.owner
    distance, victim = trace_pawns(game, start, direction, to_wall, width_of(game, shot), spared)
    put(shot.location, along(start, direction, distance))
    if victim != NOBODY:
        _hit_pawn(game, geometry, shot, game.pawns[victim], direction)
    elif to_wall < reach:
        put(shot.location, along(start, direction, max(distance - STANDOFF, 0.0)))
        _hit_wall(game, geometry, shot, normal)


@inner
def reflected(velocity: Vec, normal: Vec) -> Vec:
    """Return a velocity or a direction after a bounce off a surface with this unit normal."""
    return along(velocity, normal, -2 * dot(velocity, normal))


@inner
def _hit_pawn(game: Record, geometry: Geometry, shot: Record, victim: Record, direction: Vec) -> None:
    flight = FLIGHTS[shot.kind]
    if shot.kind in (SHOCK_BALL, LINK_PLASMA) and is_shielded(victim, direction):
        hurt(game, victim, shot.owner, flight.damage_type, flight.damage, direction, 0.0)
        put(shot.velocity, reflected(vec(shot.velocity), facing(victim.yaw, victim.pitch)))
        shot.owner = victim.slot
    elif flight.splash > 0:
        _burst(game, geometry, shot, victim.slot)
    else:
        shot.gone, damage = True, flight.damage * shot.load
        if shot.kind == FLAK_CHUNK:
            faded = max(game.time - shot.born_at - tables.CHUNK_FADE_AFTER, 0.0) * tables.CHUNK_FADE_RATE
            damage = int(max(damage - faded, tables.CHUNK_LEAST_DAMAGE))
        if length(vec(shot.velocity)) > tables.CHUNK_HARMLESS_SPEED:
            hurt(game, victim, shot.owner, flight.damage_type, damage, direction, flight.momentum)


@inner
def _hit_wall(game: Record, geometry: Geometry, shot: Record, normal: Vec) -> None:
    velocity = vec(shot.velocity)
    if shot.kind == GRENADE:
        into = scale(normal, dot(velocity, normal))
        velocity = along(scale(sub(velocity, into), tables.GRENADE_BOUNCE[1]), into, -tables.GRENADE_BOUNCE[0])
        shot.resting = length(velocity) < tables.GRENADE_REST_SPEED and normal[2] > WALKABLE_NORMAL_Z
        shot.ends_at = min(shot.ends_at, game.time + FLIGHTS[GRENADE].life)
        put(shot.velocity, ZERO if shot.resting else velocity)
    elif shot.kind == BIO_GLOB:
        _stick(game, shot, normal)
    elif shot.kind == FLAK_CHUNK and shot.bounces > 0:
        shot.bounces -= 1
        shot.bounced = True
        put(shot.velocity, scale(reflected(velocity, normal), tables.CHUNK_BOUNCE))
    elif FLIGHTS[shot.kind].splash > 0:
        _burst(game, geometry, shot, NOBODY)
    else:
        shot.gone = True


@inner
def _stick(game: Record, glob: Record, normal: Vec) -> None:
    """Stick a bio glob to a surface. A big glob scatters most of its load, and the rest merges with a glob nearby."""
    kept = min(glob.load, int(draw_between(game, tables.GLOB_KEPT[0], tables.GLOB_KEPT[1] + 1.0)))
    for _ in range(glob.load - kept):
        droplet = launch(game, BIO_GLOB, glob.owner, vec(glob.location), normal)
        put(droplet.velocity, scale(unit(along(normal, any_direction(game), 0.8)), tables.GLOB_SCATTER_SPEED))
    glob.load, glob.resting, glob.ends_at = kept, True, game.time + FLIGHTS[BIO_GLOB].life
    put(glob.velocity, ZERO)
    for other in game.projectiles[: game.projectile_count]:
        if other.kind != BIO_GLOB or not other.resting or other.gone or other.serial == glob.serial:
            continue
        touching = length(offset(other.location, glob.location)) < width_of(game, other) + width_of(game, glob)
        if touching and other.load + kept <= tables.GLOB_MOST_MERGED:
            other.load += kept
            other.ends_at, glob.gone = glob.ends_at, True
            return


@inner
def _burst(game: Record, geometry: Geometry, shot: Record, struck: int) -> None:
    flight = FLIGHTS[shot.kind]
    damage, radius, momentum = flight.damage, flight.splash, flight.momentum
    shot.gone = True
    if shot.kind == BIO_GLOB:
        damage = tables.GLOB_DAMAGE[0] + tables.GLOB_DAMAGE[1] * shot.load
        radius, momentum = radius * math.sqrt(shot.load), momentum * math.sqrt(shot.load)
    elif shot.kind == WARHEAD:
        if shot.pulses == 0:
            shot.born_at, shot.resting = game.time, True
        radius = tables.PULSE_RADII[shot.pulses]
        shot.pulses += 1
        if shot.pulses < len(tables.PULSE_TIMES):
            shot.gone, shot.ends_at = False, shot.born_at + tables.PULSE_TIMES[shot.pulses]
    elif shot.kind == FLAK_SHELL:
        for _ in range(tables.SHELL_CHUNKS):
            direction = scattered(game, unit(vec(shot.velocity)), tables.SHELL_SCATTER)
            launch(game, FLAK_CHUNK, shot.owner, vec(shot.location), direction)
    splash(game, geometry, vec(shot.location), shot.owner, (flight.damage_type, damage, radius, momentum), struck)


@inner
def splash(
    game: Record, geometry: Geometry, centre: Vec, owner: int, blast: tuple[int, int, float, float], struck: int
) -> None:
    """Damage every player in sight of an explosion. The damage and the push fall linearly to zero at its radius.

    Args:
        game: The match.
        geometry: The level's geometry.
        centre: Where the explosion is.
        owner: The slot of the player who caused it.
        blast: The damage type, the damage at the centre, the radius in UU, and the momentum.
        struck: The slot of a player that was hit directly, and so takes at least a minimum share, or NOBODY.
    """
    damage_type, damage, radius, momentum = blast
    show(game, EffectKind.BLAST, owner, damage_type, centre).amount = int(radius)
    for pawn in game.pawns[: game.pawn_count]:
        away = sub(vec(pawn.location), centre)
        share = 1.0 - max(length(away) - BODY_RADIUS, 0.0) / radius
        if pawn.slot == struck:
            share = max(share, tables.DIRECT_HIT_FLOOR)
        elif not pawn.alive or share <= 0 or not is_clear(game, geometry, centre, vec(pawn.location)):
            continue
        hurt(game, pawn, owner, damage_type, int(damage * share + 1e-9), unit(away), momentum * share)
