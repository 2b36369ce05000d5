"""Moves a body through the level and among other bodies.

A step's travel is divided into strides, which are short enough that the body cannot pass through a wall.
"""

import math

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import Record
from gamebots_client.kernels.rng import draw_between
from gamebots_client.kernels.vectors import (
    TURN,
    UP,
    ZERO,
    Vec,
    add,
    along,
    dot,
    flat,
    flat_length,
    is_within,
    length,
    offset,
    put,
    scale,
    sub,
    unit,
    vec,
)
from gamebots_client.level.catalogue import BODY_RADIUS, RUN_SPEED
from gamebots_sim.geometry.contact import floor_and_ceiling_between, gap_to_box, nearest_wall
from gamebots_sim.geometry.open_floor import expect_feet, is_on_open_floor
from gamebots_sim.geometry.shortcuts import REACH
from gamebots_sim.geometry.tree import Geometry
from gamebots_sim.state import rules
from gamebots_sim.state.game import NO_LIFT, EventKind, half_height_of, is_due, log
from gamebots_sim.state.tracing import is_near_mover

STRIDE = 23.0  # UU. It is less than the body's radius, so the body's centre can never cross a wall.
SKIN = 0.05  # UU that are kept between a body and what it touches.
AIR_STEP = 2.0  # A body in the air can slip over an edge that is this many UU above its feet.
PUSHES = 5  # The most pushes that are tried, to get a body out of the walls.


@inner
def headroom(game: Record, geometry: Geometry, centre: Vec, feet: float) -> tuple[float, float, int]:
    """Find the floor that a body with its feet at the height `feet` could step to, and the ceiling above it.

    Returns:
        The height of the floor, the height of the ceiling, and the index of the lift that is the floor, or NO_LIFT.
    """
    return _headroom_between(game, geometry, centre, feet, centre[2] - REACH, centre[2] + REACH)


@inner
def _headroom_between(
    game: Record, geometry: Geometry, centre: Vec, feet: float, lowest: float, highest: float
) -> tuple[float, float, int]:
    """Return what `headroom` does, for a caller to which nothing matters below `lowest` or above `highest`."""
    knee = feet + rules.STEP_HEIGHT
    floor, ceiling = floor_and_ceiling_between(geometry, centre, BODY_RADIUS, knee, lowest, highest)
    ridden = NO_LIFT
    for number in range(game.mover_count):
        mover = game.movers[number]
        if is_within(gap_to_box(mover, centre), BODY_RADIUS) and floor <= mover.high[2] <= knee:
            floor, ridden = mover.high[2], number
    return floor, ceiling, ridden


@inner
def clear_of_walls(game: Record, geometry: Geometry, centre: Vec, half_height: float, step: float) -> tuple[bool, Vec]:
    """Push a body horizontally out of the walls and movers. Walls that rise less than `step` UU are stepped over.

    Returns:
        Whether the body got clear of them all, and where its centre ended up.
    """
    feet, head = centre[2] - half_height, centre[2] + half_height - SKIN
    knee = feet + rules.STEP_HEIGHT
    for _ in range(PUSHES):
        gap = nearest_wall(geometry, centre, BODY_RADIUS, feet + step, knee, head)
        for mover in game.movers[: game.mover_count]:
            to_mover = gap_to_box(mover, centre)
            if dot(to_mover, to_mover) < dot(gap, gap) and mover.high[2] > knee and mover.low[2] < head:
                gap = to_mover
        if not is_within(gap, BODY_RADIUS):
            return True, centre
        distance = length(gap)
        if distance < 1e-6:
            break
        centre = along(centre, gap, (BODY_RADIUS + SKIN - distance) / distance)
    return False, centre


@inner
def _squared_gap(pawn: Record, other: Record, centre: Vec) -> float:
    """Return the square of the horizontal distance from `other` to a place where `pawn` wants to be.

    A body never comes out as touching itself. Adding that term keeps the caller's branch predictable.
    """
    x, y, _ = offset(other.location, centre)
    return x * x + y * y + (2 * BODY_RADIUS) ** 2 * (other.slot == pawn.slot)


@inner
def _clear_of_pawns(game: Record, pawn: Record, centre: Vec) -> Vec:
    for other in game.pawns[: game.pawn_count]:
        gap = sub(centre, vec(other.location))
        if (
            _squared_gap(pawn, other, centre) < (2 * BODY_RADIUS) ** 2
            and other.alive
            and abs(gap[2]) < half_height_of(pawn) + half_height_of(other) - SKIN
        ):
            centre = along(centre, unit(flat(gap)), 2 * BODY_RADIUS + SKIN - flat_length(gap))
            if is_due(game, pawn.bump_notice_at):
                pawn.bump_notice_at = game.time + rules.NOTICE_INTERVAL
                log(game, EventKind.BUMP, pawn).other = other.slot
    return centre


@inner
def _slide(game: Record, geometry: Geometry, pawn: Record, stride: Vec) -> tuple[bool, Vec]:
    """Return whether a horizontal stride is free, and where it ends after sliding along walls and players.

    The body loses the part of its velocity that points into whatever stopped it.
    """
    here = vec(pawn.location)
    wanted = add(here, stride)
    beside = _clear_of_pawns(game, pawn, wanted)
    if not is_within(sub(beside, here), STRIDE):
        beside = along(here, unit(sub(beside, here)), STRIDE)
    step = rules.STEP_HEIGHT if pawn.grounded or pawn.swimming else AIR_STEP
    free, centre = clear_of_walls(game, geometry, beside, half_height_of(pawn), step)
    if not free:
        centre = here
    push = sub(centre, wanted)
    if dot(push, push) > 1e-12:
        normal, velocity = unit(push), vec(pawn.velocity)
        put(pawn.velocity, along(velocity, normal, max(-dot(velocity, normal), 0.0)))
        squarely = dot(unit(stride), normal) < -rules.WALL_NOTICE_COSINE
        if squarely and length(sub(centre, beside)) > 0 and is_due(game, pawn.wall_notice_at):
            pawn.wall_notice_at = game.time + rules.NOTICE_INTERVAL
            put(log(game, EventKind.WALL, pawn).vector, normal)
    return free, centre


@inner
def stride_on_ground(game: Record, geometry: Geometry, pawn: Record, stride: Vec) -> None:
    """Move a body that is on the ground by one stride, given in UU, following the floor up and down steps.

    A low ceiling stops the body. At a ledge, a body that walks or crouches stops, and one that runs falls.
    """
    half_height = half_height_of(pawn)
    feet = pawn.location[2] - half_height
    wanted = add(vec(pawn.location), flat(stride))
    expect_feet(geometry, (wanted[0] + stride[0], wanted[1] + stride[1], feet))
    if _is_in_the_open(game, geometry, pawn, wanted, feet):
        put(pawn.location, wanted)
        pawn.lift = NO_LIFT
        return
    centre = _slide(game, geometry, pawn, flat(stride))[1]
    lowest, highest = feet - rules.STEP_HEIGHT, feet + rules.STEP_HEIGHT + 2 * half_height
    floor, ceiling, lift = _headroom_between(game, geometry, centre, feet, lowest, highest)
    if floor >= feet - rules.STEP_HEIGHT:
        if ceiling - floor >= 2 * half_height:
            put(pawn.location, (centre[0], centre[1], floor + half_height))
            pawn.lift = lift
        else:
            put(pawn.velocity, ZERO)
    elif pawn.command.walk or pawn.crouched:
        put(pawn.velocity, ZERO)
        pawn.held_at_ledge = True
        log(game, EventKind.LEDGE, pawn)
    else:
        put(pawn.location, centre)
        leave_ground(pawn)
        log(game, EventKind.LEDGE, pawn).amount = 1


@inner
def _is_in_the_open(game: Record, geometry: Geometry, pawn: Record, centre: Vec, feet: float) -> bool:
    """Return whether a body would stand on level floor here and touch nothing else, as it does in most strides."""
    if not is_on_open_floor(geometry, (centre[0], centre[1], feet)) or is_near_mover(game, centre, BODY_RADIUS):
        return False
    for other in game.pawns[: game.pawn_count]:
        if _squared_gap(pawn, other, centre) < (2 * BODY_RADIUS) ** 2:
            return False
    return True


@inner
def leave_ground(pawn: Record) -> None:
    """Put a body in the air, and off any lift that it stood on."""
    pawn.grounded, pawn.lift = False, NO_LIFT


@inner
def stride_in_air(game: Record, geometry: Geometry, pawn: Record, stride: Vec) -> tuple[float, int]:
    """Move a body that is in the air or in water by one stride, given in UU.

    It may hit a ceiling or a floor. In the air it lands on that floor, or bounces off a player.

    Returns:
        The downward speed of a landing in UU/s, or zero if there was none. Then the slot of the player that it landed
        on, or else its own slot.
    """
    half_height = half_height_of(pawn)
    free, centre = _slide(game, geometry, pawn, flat(stride))
    if not free:
        free, centre = clear_of_walls(game, geometry, centre, half_height, AIR_STEP)
    lowest = centre[2] - half_height + min(stride[2], 0.0) - AIR_STEP
    highest = centre[2] + half_height + rules.STEP_HEIGHT
    floor, ceiling, lift = _headroom_between(game, geometry, centre, centre[2] - half_height, lowest, highest)
    # The body is wedged between steep faces, which then serve as a floor.
    if not free or ceiling - floor < 2 * half_height:
        centre = vec(pawn.location)
        floor, ceiling, lift = headroom(game, geometry, centre, centre[2] - half_height)
        if not clear_of_walls(game, geometry, centre, half_height, AIR_STEP)[0]:
            floor = max(floor, centre[2] - half_height)
    height = centre[2] + stride[2]
    if height + half_height > ceiling:
        height, pawn.velocity[2] = ceiling - half_height, min(pawn.velocity[2], 0.0)
    fall_speed = -pawn.velocity[2]
    for other in game.pawns[: game.pawn_count]:
        on_top = other.location[2] + half_height_of(other) + half_height
        above = is_within(flat(sub(centre, vec(other.location))), 2 * BODY_RADIUS)
        if above & other.alive & (height < on_top) & (on_top <= centre[2] + SKIN) and not pawn.swimming:
            put(pawn.location, (centre[0], centre[1], on_top))
            away = draw_between(game, 0.0, TURN)
            put(
                pawn.velocity,
                along(scale(UP, rules.STOMP_BOUNCE), (math.cos(away), math.sin(away), 0.0), RUN_SPEED / 2),
            )
            return max(fall_speed, 1.0), other.slot
    put(pawn.location, (centre[0], centre[1], max(height, floor + half_height)))
    if height - half_height > floor or fall_speed < 0:
        return 0.0, pawn.slot
    if pawn.swimming:
        pawn.velocity[2] = 0.0
        return 0.0, pawn.slot
    pawn.grounded, pawn.lift, pawn.velocity[2] = True, lift, 0.0
    log(game, EventKind.LANDING, pawn)
    return max(fall_speed, 1.0), pawn.slot
