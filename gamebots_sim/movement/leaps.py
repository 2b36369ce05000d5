"""Jumps and dodges, together called leaps. A dodge is a fast, low hop in any direction, and both can be doubled."""

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import Record
from gamebots_client.kernels.vectors import along, dot, facing, put, raised, scale, vec
from gamebots_client.level.catalogue import BODY_RADIUS, DODGE_INTERVAL
from gamebots_sim.geometry.tree import Geometry
from gamebots_sim.movement.collision import leave_ground
from gamebots_sim.state import rules
from gamebots_sim.state.game import NEVER, NO_LIFT, is_due
from gamebots_sim.state.tracing import distance_to_level


@inner
def jump(game: Record, pawn: Record) -> None:
    """Start a jump if the player's rules allow it.

    A bot asks for a double jump in advance, and its second jump is scheduled here. A person presses jump again near the
    top of the first.
    """
    command, second = pawn.command, pawn.rules.second_jump_speed
    if not (pawn.grounded or pawn.swimming):
        if pawn.rules.apex_jump and not pawn.leaps.jumped_twice and abs(pawn.velocity[2]) < rules.APEX_SPEED:
            pawn.velocity[2], pawn.leaps.jumped_twice = second * game.jump_boost, True
        return
    if pawn.crouched and not pawn.rules.jumps_crouched:
        return
    full_force = rules.JUMP_SPEED + (second if command.double_jump else 0.0)
    force = command.jump_force if command.jump_force > 0 else full_force
    pawn.velocity[2] = min(force, rules.JUMP_SPEED) * game.jump_boost
    if pawn.rules.lift_jump and pawn.lift != NO_LIFT:
        pawn.velocity[2] += game.movers[pawn.lift].velocity[2]
    pawn.leaps.from_water, pawn.leaps.jumped_twice = pawn.swimming, False
    leave_ground(pawn)
    if command.double_jump and force > rules.JUMP_SPEED:
        delay = command.jump_delay if command.jump_delay > 0 else rules.SECOND_JUMP_DELAY
        pawn.leaps.second_jump_at = game.time + delay
        pawn.leaps.second_jump_speed = min(force - rules.JUMP_SPEED, second) * game.jump_boost


@inner
def dodge(game: Record, geometry: Geometry, pawn: Record) -> bool:
    """Start a dodge in the Command's direction, and return whether the player's rules allowed it."""
    leaps = pawn.leaps
    if not is_due(game, leaps.dodge_ready_at) or (pawn.crouched and pawn.rules.standing_dodge):
        return False
    if not (
        pawn.grounded or pawn.rules.air_dodge or (pawn.rules.wall_dodge and _has_wall_behind(game, geometry, pawn))
    ):
        return False
    leaps.dodge_ready_at = NEVER if pawn.rules.dodge_lands else game.time + DODGE_INTERVAL
    leaps.dodge_angle = pawn.command.dodge_angle
    if pawn.command.double_dodge:
        leaps.second_dodge_at = game.time + rules.SECOND_DODGE_DELAY
    _push_aside(pawn)
    return True


@inner
def _has_wall_behind(game: Record, geometry: Geometry, pawn: Record) -> bool:
    behind, reach = scale(facing(pawn.yaw + pawn.command.dodge_angle, 0.0), -1.0), BODY_RADIUS + rules.WALL_DODGE_REACH
    return distance_to_level(game, geometry, vec(pawn.location), behind, reach) < reach


@inner
def _push_aside(pawn: Record) -> None:
    heading = facing(pawn.yaw + pawn.leaps.dodge_angle, 0.0)
    velocity, across = scale(heading, rules.DODGE_SPEED * pawn.rules.speed), (-heading[1], heading[0], 0.0)
    if pawn.rules.dodge_drifts:
        velocity = along(velocity, across, dot(vec(pawn.velocity), across))
    put(pawn.velocity, raised(velocity, rules.DODGE_LIFT))
    leave_ground(pawn)


@inner
def land_leaps(game: Record, pawn: Record) -> None:
    """Apply a landing: allow a second jump again, and end a person's dodge, which brakes the body and needs a rest."""
    pawn.leaps.jumped_twice = False
    if pawn.leaps.dodge_ready_at == NEVER:
        pawn.leaps.dodge_ready_at = game.time + rules.DODGE_REST
        put(pawn.velocity, scale(vec(pawn.velocity), rules.DODGE_LANDING_SHARE))


@inner
def finish_leaps(game: Record, pawn: Record) -> None:
    """Make the second half of a double jump or dodge when its time comes, wherever the body is by then."""
    leaps = pawn.leaps
    if is_due(game, leaps.second_jump_at):
        leaps.second_jump_at, pawn.velocity[2] = NEVER, leaps.second_jump_speed
        leave_ground(pawn)
    if is_due(game, leaps.second_dodge_at):
        leaps.second_dodge_at = NEVER
        _push_aside(pawn)


@inner
def cancel_leaps(pawn: Record) -> None:
    """Forget any second jump or dodge that is pending, as at a spawn."""
    pawn.leaps.second_jump_at = pawn.leaps.second_dodge_at = NEVER
    pawn.leaps.jumped_twice = pawn.leaps.from_water = False
    if pawn.rules.dodge_lands:
        pawn.leaps.dodge_ready_at = 0.0
