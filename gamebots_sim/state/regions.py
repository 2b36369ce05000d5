"""Finds which volume and which zone a place is in, and so what gravity and kill height hold there."""

import numpy as np

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import Record
from gamebots_client.kernels.vectors import Vec, dot, sub, vec
from gamebots_sim.geometry.rays import intersect_face
from gamebots_sim.geometry.tree import Geometry
from gamebots_sim.state import rules
from gamebots_sim.state.game import NO_VOLUME, eye

# Nearly straight up, and askew enough that a ray from a place with round coordinates passes through no edge.
OUTWARDS = (0.0137, 0.0291, 0.9995)


@inner
def volume_at(game: Record, geometry: Geometry, place: Vec) -> int:
    """Return the index of the last volume that holds a place, or NO_VOLUME."""
    found = NO_VOLUME
    for number in range(game.volume_count):
        volume = game.volumes[number]
        in_box = min(min(sub(place, vec(volume.low))), min(sub(vec(volume.high), place))) >= 0
        if in_box and _is_in_shape(geometry, volume, place):
            found = number
    return found


@inner
def _is_in_shape(geometry: Geometry, volume: Record, place: Vec) -> bool:
    """Return whether a volume's faces, if it has any, enclose a place. A ray from there then crosses an odd number."""
    crossings = 0
    for face in geometry.faces[volume.first_face : volume.end_face]:
        crossings += intersect_face(face, place, OUTWARDS, np.inf) < np.inf
    return crossings % 2 == 1 or volume.first_face == volume.end_face


@inner
def locate(game: Record, geometry: Geometry, pawn: Record) -> None:
    """Note which volume a body is in, whether it is swimming, and whether its head is under water."""
    pawn.volume = volume_at(game, geometry, vec(pawn.location))
    pawn.swimming = pawn.submerged = False
    if pawn.volume != NO_VOLUME and game.volumes[pawn.volume].water:
        at_eye = volume_at(game, geometry, eye(pawn))
        pawn.swimming = True
        pawn.submerged = at_eye != NO_VOLUME and game.volumes[at_eye].water


@inner
def gravity_in(game: Record, volume: int) -> float:
    """Return the downward acceleration in the volume with this index, or in the rest of the level for NO_VOLUME."""
    return float(game.gravity if volume == NO_VOLUME else game.volumes[volume].gravity)


@inner
def gravity_at(game: Record, geometry: Geometry, place: Vec) -> float:
    """Return the downward acceleration at a place."""
    return gravity_in(game, volume_at(game, geometry, place) if game.gravity_varies else NO_VOLUME)


@inner
def zone_at(geometry: Geometry, place: Vec) -> int:
    """Return the index of the zone that a place is in."""
    side = 0 if len(geometry.splits) else -1
    while side >= 0:
        split = geometry.splits[side]
        side = split.front if dot(vec(split.normal), place) >= split.distance else split.back
    return -1 - side


@inner
def is_below_kill_height(game: Record, geometry: Geometry, pawn: Record) -> bool:
    """Return whether a body has fallen far enough to die."""
    if pawn.location[2] >= game.highest_kill_height:
        return False
    zone = game.zones[zone_at(geometry, vec(pawn.location))]
    leeway = rules.SOFT_KILL_DEPTH if zone.soft and not pawn.grounded else 0.0
    return bool(pawn.location[2] < zone.kill_height - leeway)
