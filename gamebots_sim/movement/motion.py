"""One step of a body's own motion: turn, crouch, leap, steer and travel."""

import math

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import Record
from gamebots_client.kernels.vectors import (
    ZERO,
    Vec,
    along,
    clamp,
    dot,
    facing,
    flat,
    flat_length,
    length,
    offset,
    pitch_of,
    put,
    scale,
    sub,
    unit,
    vec,
    wrap,
    yaw_of,
)
from gamebots_client.level.catalogue import BODY_HALF_HEIGHT, CROUCHED_HALF_HEIGHT, RUN_SPEED
from gamebots_client.play.orders import Movement
from gamebots_sim.geometry.grids import Geometry
from gamebots_sim.movement.collision import STRIDE, headroom, leave_ground, stride_in_air, stride_on_ground
from gamebots_sim.state import rules
from gamebots_sim.state.game import NEVER, NO_LIFT, FocusKind, eye, half_height_of, is_due

ARRIVAL = 16.0  # UU on the flat from its destination at which a move ends; over half of one step's run
NATIVE_ACQUIRING_TURN = 0.75
BRAKED_SPEED = 10.0  # UU/s below which a braking body stops


@inner
def move_pawn(game: Record, geometry: Geometry, pawn: Record, seconds: float) -> tuple[float, int]:
    """Returns what `stride_in_air` does, for the caller to turn into damage."""
    _turn(game, pawn, seconds)
    _take_stance(game, geometry, pawn)
    _finish_leaps(game, pawn)
    if pawn.lift != NO_LIFT:
        pawn.location[2] = game.lifts[pawn.lift].high[2] + half_height_of(pawn)
    before, wish = vec(pawn.velocity), _wish(pawn)
    after = _run(game, pawn, wish, seconds) if pawn.grounded else _fly(pawn, wish, seconds)
    put(pawn.velocity, after)
    travel = scale(along(before, after, 1.0), seconds / 2)
    strides = math.ceil(length(travel) / STRIDE)
    for _ in range(strides):
        if pawn.grounded:
            stride_on_ground(game, geometry, pawn, scale(travel, 1.0 / strides))
        else:
            fall_speed, landed_on = stride_in_air(game, geometry, pawn, scale(travel, 1.0 / strides))
            if fall_speed > 0:
                return fall_speed, landed_on
    return 0.0, pawn.slot


@inner
def is_acquiring(game: Record, pawn: Record) -> bool:
    """A native bot is clumsy for a while after it has picked an enemy."""
    return pawn.profile.native and game.time < pawn.controller.acquired_at + 0.5 + 0.5 * (7 - pawn.profile.skill)


@inner
def _turn(game: Record, pawn: Record, seconds: float) -> None:
    controller = pawn.controller
    if controller.focus == FocusKind.NOTHING:
        return
    if controller.focus == FocusKind.PLAYER:
        put(controller.focal_point, vec(game.pawns[controller.focus_player].location))
    elif controller.focus == FocusKind.PATH:
        put(controller.focal_point, vec(controller.first))
    toward = sub(vec(controller.focal_point), vec(pawn.location) if controller.focus == FocusKind.PATH else eye(pawn))
    if toward[0] ** 2 + toward[1] ** 2 > 1.0:
        most = pawn.profile.yaw_rate * seconds * (NATIVE_ACQUIRING_TURN if is_acquiring(game, pawn) else 1.0)
        pawn.yaw = wrap(pawn.yaw + clamp(wrap(yaw_of(toward) - pawn.yaw), -most, most))
        most = pawn.profile.pitch_rate * seconds
        pawn.pitch += clamp(pitch_of(toward) - pawn.pitch, -most, most)


@inner
def _take_stance(game: Record, geometry: Geometry, pawn: Record) -> None:
    crouch = pawn.controller.crouch and pawn.grounded
    if crouch == pawn.crouched:
        return
    feet = pawn.location[2] - half_height_of(pawn)
    if crouch or headroom(game, geometry, vec(pawn.location), feet)[1] >= feet + 2 * BODY_HALF_HEIGHT:
        pawn.crouched = crouch
        pawn.location[2] = feet + (CROUCHED_HALF_HEIGHT if crouch else BODY_HALF_HEIGHT)


@inner
def dodge(pawn: Record) -> None:
    x, y, _ = scale(facing(pawn.yaw + pawn.controller.dodge_angle, 0.0), rules.DODGE_SPEED * pawn.profile.speed)
    put(pawn.velocity, (x, y, rules.DODGE_LIFT))
    leave_ground(pawn)


@inner
def _finish_leaps(game: Record, pawn: Record) -> None:
    """The second half of a double jump or dodge comes on time, wherever the body is by then."""
    controller = pawn.controller
    if is_due(game, controller.second_jump_at):
        controller.second_jump_at, pawn.velocity[2] = NEVER, controller.second_jump_speed
        leave_ground(pawn)
    if is_due(game, controller.second_dodge_at):
        controller.second_dodge_at = NEVER
        dodge(pawn)


@inner
def stop(pawn: Record) -> None:
    pawn.controller.movement = Movement.STOP.value
    if pawn.controller.focus == FocusKind.PATH:
        pawn.controller.focus = FocusKind.NOTHING.value
    if pawn.grounded:
        put(pawn.velocity, ZERO)


@inner
def _wish(pawn: Record) -> Vec:
    """The direction in which the body is trying to go, or zero."""
    controller = pawn.controller
    if controller.movement == Movement.FORWARD:
        return facing(pawn.yaw, 0.0)
    if controller.movement != Movement.TO:
        return ZERO
    if flat_length(offset(pawn.location, controller.first)) < ARRIVAL:
        put(controller.first, vec(controller.second))
        if flat_length(offset(pawn.location, controller.first)) < ARRIVAL:
            stop(pawn)
            return ZERO
    return unit(flat(offset(pawn.location, controller.first)))


@inner
def _run(game: Record, pawn: Record, wish: Vec, seconds: float) -> Vec:
    velocity = flat(vec(pawn.velocity))
    speed = length(velocity)
    if dot(wish, wish) == 0:
        if pawn.controller.movement == Movement.STOP or speed < BRAKED_SPEED:
            return ZERO
        return scale(velocity, max(1.0 - 2 * game.friction * seconds, 0.0))
    # Friction swings the velocity towards the wish.
    velocity = along(velocity, along(velocity, wish, -speed), -min(game.friction * seconds, 1.0))
    velocity = along(velocity, wish, rules.ACCELERATION * seconds)
    top = RUN_SPEED * pawn.profile.speed * (rules.WALK_FRACTION if pawn.crouched or pawn.controller.walk else 1.0)
    return scale(velocity, min(1.0, top / max(length(velocity), 1e-9)))


@inner
def _fly(pawn: Record, wish: Vec, seconds: float) -> Vec:
    """Steering cannot raise the speed above a run's, but what a dodge or a blast gave is kept."""
    velocity = flat(vec(pawn.velocity))
    top = max(length(velocity), RUN_SPEED * pawn.profile.speed)
    velocity = along(velocity, wish, rules.AIR_CONTROL * rules.ACCELERATION * seconds)
    x, y, _ = scale(velocity, min(1.0, top / max(length(velocity), 1e-9)))
    return x, y, max(pawn.velocity[2] - rules.GRAVITY * seconds, -rules.TERMINAL_SPEED)
