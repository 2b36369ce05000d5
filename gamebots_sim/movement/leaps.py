"""Jumps and dodges, with the second halves of the double ones."""

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import Record
from gamebots_client.kernels.vectors import facing, put, scale
from gamebots_client.level.catalogue import DODGE_INTERVAL
from gamebots_sim.movement.collision import leave_ground
from gamebots_sim.state import rules
from gamebots_sim.state.game import NEVER, NO_LIFT, is_due


@inner
def jump(game: Record, pawn: Record) -> None:
    command, second = pawn.command, pawn.rules.second_jump_speed
    if not pawn.grounded or (pawn.crouched and not pawn.rules.jumps_crouched):
        return
    full_force = rules.JUMP_SPEED + (second if command.double_jump else 0.0)
    force = command.jump_force if command.jump_force > 0 else full_force
    pawn.velocity[2] = min(force, rules.JUMP_SPEED) * game.jump_boost
    if pawn.rules.lift_jump and pawn.lift != NO_LIFT:
        pawn.velocity[2] += game.lifts[pawn.lift].speed
    leave_ground(pawn)
    if command.double_jump and force > rules.JUMP_SPEED:
        delay = command.jump_delay if command.jump_delay > 0 else rules.SECOND_JUMP_DELAY
        pawn.leaps.second_jump_at = game.time + delay
        pawn.leaps.second_jump_speed = min(force - rules.JUMP_SPEED, second) * game.jump_boost


@inner
def dodge(game: Record, pawn: Record) -> bool:
    """Returns whether the rules allowed it."""
    leaps = pawn.leaps
    if not is_due(game, leaps.dodge_ready_at) or not (pawn.grounded or pawn.rules.air_dodge):
        return False
    leaps.dodge_ready_at, leaps.dodge_angle = game.time + DODGE_INTERVAL, pawn.command.dodge_angle
    if pawn.command.double_dodge:
        leaps.second_dodge_at = game.time + rules.SECOND_DODGE_DELAY
    _push_aside(pawn)
    return True


@inner
def _push_aside(pawn: Record) -> None:
    x, y, _ = scale(facing(pawn.yaw + pawn.leaps.dodge_angle, 0.0), rules.DODGE_SPEED * pawn.rules.speed)
    put(pawn.velocity, (x, y, rules.DODGE_LIFT))
    leave_ground(pawn)


@inner
def finish_leaps(game: Record, pawn: Record) -> None:
    """The second half of a double jump or dodge comes on time, wherever the body is by then."""
    leaps = pawn.leaps
    if is_due(game, leaps.second_jump_at):
        leaps.second_jump_at, pawn.velocity[2] = NEVER, leaps.second_jump_speed
        leave_ground(pawn)
    if is_due(game, leaps.second_dodge_at):
        leaps.second_dodge_at = NEVER
        _push_aside(pawn)


@inner
def cancel_leaps(pawn: Record) -> None:
    pawn.leaps.second_jump_at = pawn.leaps.second_dodge_at = NEVER
