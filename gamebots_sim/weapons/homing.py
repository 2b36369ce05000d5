"""The Rocket Launcher's lock, and the steering of the rockets that it fires while it has one."""

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import Record
from gamebots_client.kernels.vectors import along, dot, facing, length, offset, put, scale, sub, unit, vec
from gamebots_client.level.catalogue import ROCKET_LAUNCHER
from gamebots_client.play.percepts import NOBODY
from gamebots_sim.geometry.tree import Geometry
from gamebots_sim.state.game import eye, is_due
from gamebots_sim.state.tracing import is_clear
from gamebots_sim.weapons import tables


@inner
def work_lock(game: Record, geometry: Geometry, pawn: Record) -> None:
    """Track the Rocket Launcher's target, or quarry: the visible player nearest to the crosshair, within a small cone.

    A quarry is kept for as long as it stays in that cone, even if another player comes nearer to the crosshair.
    """
    arms, view = pawn.arms, facing(pawn.yaw, pawn.pitch)
    quarry, best = NOBODY, tables.LOCK_COSINE
    for other in game.pawns[: game.pawn_count if arms.weapon == ROCKET_LAUNCHER else 0]:
        line = sub(vec(other.location), eye(pawn))
        cosine = dot(unit(line), view)
        if other.slot == arms.quarry and cosine > tables.LOCK_COSINE:
            cosine += 1.0
        in_range = other.alive and other.slot != pawn.slot and length(line) < tables.LOCK_RANGE
        if in_range and cosine > best and is_clear(game, geometry, eye(pawn), vec(other.location)):
            quarry, best = other.slot, cosine
    if quarry != arms.quarry:
        arms.quarry, arms.quarry_since = quarry, game.time


@inner
def locked_quarry(game: Record, pawn: Record) -> int:
    """Return the slot of the player that has been tracked for long enough to be locked on, or NOBODY."""
    held = is_due(game, pawn.arms.quarry_since + tables.LOCK_SECONDS)
    return pawn.arms.quarry if pawn.rules.rocket_lock and held else NOBODY


@inner
def steer_rocket(game: Record, rocket: Record) -> None:
    """Turn a homing rocket towards its quarry at regular intervals, keeping its speed. It stops if the quarry dies."""
    quarry = game.pawns[rocket.quarry]
    if not quarry.alive:
        rocket.quarry = NOBODY
    elif is_due(game, rocket.steers_at):
        rocket.steers_at += tables.HOMING_INTERVAL
        speed, towards = length(vec(rocket.velocity)), unit(offset(rocket.location, quarry.location))
        put(rocket.velocity, scale(unit(along(vec(rocket.velocity), towards, tables.HOMING_SHARE * speed)), speed))
