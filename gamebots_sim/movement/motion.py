"""One step of a body's own motion, as its Command asks: turn, crouch, finish a leap, accelerate and travel."""

import math

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import Record
from gamebots_client.kernels.vectors import (
    ZERO,
    Vec,
    along,
    clamp,
    dot,
    flat,
    is_within,
    length,
    put,
    scale,
    turned,
    unit,
    vec,
    wrap,
)
from gamebots_client.level.catalogue import BODY_HALF_HEIGHT, CROUCHED_HALF_HEIGHT, RUN_SPEED
from gamebots_sim.geometry.tree import Geometry
from gamebots_sim.movement.collision import STRIDE, headroom, leave_ground, stride_in_air, stride_on_ground
from gamebots_sim.movement.leaps import finish_leaps
from gamebots_sim.movement.swimming import swim, swims
from gamebots_sim.state import rules
from gamebots_sim.state.game import NO_LIFT, half_height_of
from gamebots_sim.state.regions import gravity_in

BRAKED_SPEED = 10.0  # A braking body stops once it is slower than this many UU/s.


@inner
def move_pawn(game: Record, geometry: Geometry, pawn: Record, seconds: float) -> tuple[float, int]:
    """Move a body through one step of `seconds` game seconds, as its Command asks.

    Returns:
        The speed of a landing in UU/s, or zero, and the slot of the player that it landed on, or else its own. The
        caller turns these into damage.
    """
    pawn.held_at_ledge = False
    _turn(pawn, seconds)
    _take_stance(game, geometry, pawn)
    finish_leaps(game, pawn)
    before, wish = vec(pawn.velocity), _wish(pawn)
    if swims(pawn):
        leave_ground(pawn)
        pawn.leaps.from_water = False
        after = swim(game, pawn, wish, seconds)
    elif pawn.grounded:
        after = _run(game, pawn, wish, seconds)
    else:
        after = _fly(game, pawn, wish, seconds)
    put(pawn.velocity, after)
    travel = scale(along(before, after, 1.0), seconds / 2)
    if pawn.lift != NO_LIFT:
        lift = game.movers[pawn.lift]
        pawn.location[2] = lift.high[2] + half_height_of(pawn)
        travel = along(travel, flat(vec(lift.velocity)), seconds)
    strides = int(dot(travel, travel) > 0.0)
    if not is_within(travel, STRIDE):
        strides = math.ceil(length(travel) / STRIDE)
        travel = scale(travel, 1.0 / strides)
    for _ in range(strides):
        if pawn.grounded:
            stride_on_ground(game, geometry, pawn, travel)
        else:
            fall_speed, landed_on = stride_in_air(game, geometry, pawn, travel)
            if fall_speed > 0:
                return fall_speed, landed_on
    return 0.0, pawn.slot


@inner
def _turn(pawn: Record, seconds: float) -> None:
    command = pawn.command
    if command.turn > 0:
        most = pawn.rules.yaw_rate * seconds * command.turn
        pawn.yaw = wrap(pawn.yaw + clamp(wrap(command.yaw - pawn.yaw), -most, most))
        most = pawn.rules.pitch_rate * seconds
        pawn.pitch += clamp(command.pitch - pawn.pitch, -most, most)


@inner
def _take_stance(game: Record, geometry: Geometry, pawn: Record) -> None:
    crouch = pawn.command.crouch and pawn.grounded
    if crouch == pawn.crouched:
        return
    feet = pawn.location[2] - half_height_of(pawn)
    if crouch or headroom(game, geometry, vec(pawn.location), feet)[1] >= feet + 2 * BODY_HALF_HEIGHT:
        pawn.crouched = crouch
        pawn.location[2] = feet + (CROUCHED_HALF_HEIGHT if crouch else BODY_HALF_HEIGHT)


@inner
def _wish(pawn: Record) -> Vec:
    """Return the unit vector in which the body is trying to go, or zero."""
    command = pawn.command
    if command.forward == 0 and command.right == 0:
        return ZERO
    direction = unit((command.forward, command.right, 0.0))
    return direction if command.world_axes else turned(direction, pawn.yaw)


@inner
def _run(game: Record, pawn: Record, wish: Vec, seconds: float) -> Vec:
    velocity = flat(vec(pawn.velocity))
    speed = length(velocity)
    if dot(wish, wish) == 0:
        if (pawn.command.brake and not pawn.rules.slides) or speed < BRAKED_SPEED:
            return ZERO
        return scale(velocity, max(1.0 - 2 * game.friction * seconds, 0.0))
    # Friction swings the velocity towards the wanted direction.
    velocity = along(velocity, along(velocity, wish, -speed), -min(game.friction * seconds, 1.0))
    velocity = along(velocity, wish, rules.ACCELERATION * seconds)
    top = RUN_SPEED * pawn.rules.speed * (rules.WALK_FRACTION if pawn.crouched or pawn.command.walk else 1.0)
    return scale(velocity, min(1.0, top / max(length(velocity), 1e-9)))


@inner
def _fly(game: Record, pawn: Record, wish: Vec, seconds: float) -> Vec:
    """Return the velocity after a step in the air, with gravity and air control.

    Steering cannot raise the speed above the running speed, but extra speed from a dodge or a blast is kept.
    """
    velocity = flat(vec(pawn.velocity))
    top = max(length(velocity), RUN_SPEED * pawn.rules.speed)
    velocity = along(velocity, wish, rules.AIR_CONTROL * rules.ACCELERATION * seconds)
    x, y, _ = scale(velocity, min(1.0, top / max(length(velocity), 1e-9)))
    rising = pawn.velocity[2] - gravity_in(game, pawn.volume) * seconds
    return x, y, clamp(rising, -rules.TERMINAL_SPEED, max(pawn.velocity[2], rules.TERMINAL_SPEED))
