"""Traces lines through a match: against the level and its movers, and against the players.

Directions are unit vectors. `reach` is the length of the line in UU, and is returned as the distance if nothing is hit.
"""

import numpy as np

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import Array, Record
from gamebots_client.kernels.vectors import ZERO, Vec, along, dot, length, scale, sub, vec
from gamebots_client.level.catalogue import BODY_RADIUS
from gamebots_client.play.percepts import NOBODY
from gamebots_sim.geometry.contact import gap_to_box
from gamebots_sim.geometry.rays import NO_FACE, intersect_box, intersect_cylinder, intersect_face, intersect_level
from gamebots_sim.geometry.tree import Geometry
from gamebots_sim.state.game import half_height_of


@inner
def trace(game: Record, geometry: Geometry, start: Vec, direction: Vec, reach: float) -> tuple[float, Vec]:
    """Return the distance to the level or a mover along a ray, and the normal there, which faces the ray's start."""
    distance, face = intersect_level(geometry, start, direction, reach, False)
    normal = ZERO
    if face != NO_FACE:
        normal = vec(geometry.faces[face].normal)
        if dot(normal, direction) > 0:
            normal = scale(normal, -1.0)
    return _intersect_movers(game, start, direction, distance, normal)


@inner
def distance_to_level(game: Record, geometry: Geometry, start: Vec, direction: Vec, reach: float) -> float:
    """Return the distance to the level or a mover along a ray. This is `trace` without the normal."""
    return distance_to_movers(game, start, direction, intersect_level(geometry, start, direction, reach, False)[0])


@inner
def distance_to_movers(game: Record, start: Vec, direction: Vec, reach: float) -> float:
    """Return the distance to the first mover along a ray, ignoring the rest of the level."""
    return _intersect_movers(game, start, direction, reach, ZERO)[0]


@inner
def is_near_mover(game: Record, place: Vec, reach: float) -> bool:
    """Return whether any mover is within `reach` UU of a place, horizontally."""
    near = False
    for mover in game.movers[: game.mover_count]:
        gap = gap_to_box(mover, place)
        near |= dot(gap, gap) <= reach * reach
    return near


@inner
def _intersect_movers(game: Record, start: Vec, direction: Vec, distance: float, normal: Vec) -> tuple[float, Vec]:
    end = along(start, direction, distance)
    for mover in game.movers[: game.mover_count]:
        beside = False
        for axis in range(2):
            beside |= (min(start[axis], end[axis]) > mover.high[axis]) | (max(start[axis], end[axis]) < mover.low[axis])
        if not beside:
            entry, side = intersect_box(vec(mover.low), vec(mover.high), start, direction)
            if entry < distance:
                distance, normal = entry, side
    return distance, normal


@inner
def is_blocked_by(face: Record, start: Vec, end: Vec) -> bool:
    """Return whether the line between two points passes through one face."""
    return intersect_face(face, start, sub(end, start), 1.0) < 1.0


@inner
def is_clear_again(game: Record, geometry: Geometry, start: Vec, end: Vec, blockers: Array, key: int) -> bool:
    """Return whether a line is clear, as `is_clear` does, but faster for a line that is tested tick after tick.

    `blockers[key]` remembers the face that blocked the line last time. That face is tested first, since it usually
    still does.
    """
    if is_blocked_by(geometry.faces[np.uint32(blockers[key])], start, end):
        return False
    clear, face = _trace_line(game, geometry, start, end)
    if face != NO_FACE:
        blockers[key] = face
    return clear


@inner
def is_clear(game: Record, geometry: Geometry, start: Vec, end: Vec) -> bool:
    """Return whether neither the level nor a mover blocks the line between two points. Players do not block it."""
    return _trace_line(game, geometry, start, end)[0]


@inner
def _trace_line(game: Record, geometry: Geometry, start: Vec, end: Vec) -> tuple[bool, int]:
    """Return whether a line is clear, and a face that blocks it, or NO_FACE."""
    line = sub(end, start)
    reach = max(length(line), 1e-6)
    direction = scale(line, 1.0 / reach)
    face = intersect_level(geometry, start, direction, reach, True)[1]
    return face == NO_FACE and distance_to_movers(game, start, direction, reach) >= reach, face


@inner
def trace_pawns(game: Record, start: Vec, direction: Vec, reach: float, width: float, spared: int) -> tuple[float, int]:
    """Return the distance to the first living player along a ray and its slot, or `reach` and NOBODY.

    `width` is the radius in UU of what travels along the ray. The player in the slot `spared` is ignored.
    """
    nearest, found = reach, NOBODY
    for pawn in game.pawns[: game.pawn_count]:
        if (
            _passes_near(sub(vec(pawn.location), start), direction, BODY_RADIUS + width)
            & pawn.alive
            & (pawn.slot != spared)
        ):
            radius, half_height = BODY_RADIUS + width, half_height_of(pawn) + width
            distance = intersect_cylinder(vec(pawn.location), radius, half_height, start, direction)
            if distance < nearest:
                nearest, found = distance, pawn.slot
    return nearest, found


@inner
def _passes_near(place: Vec, direction: Vec, radius: float) -> bool:
    """Return False if a line from the origin, seen from above, certainly stays over `radius` UU from a place."""
    return abs(place[0] * direction[1] - place[1] * direction[0]) <= radius + 1.0
