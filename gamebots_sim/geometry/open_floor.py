"""Remembers where the floor is level and nothing is near, so that a body can run there without any search.

Space is divided into small cells. The first body to enter a cell has it surveyed, and the result is kept in a table of
fixed size. A survey depends only on its cell, so what the table happens to hold never changes a match.
"""

import math

import numpy as np

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import Record
from gamebots_client.kernels.vectors import Vec, is_within
from gamebots_client.level.catalogue import BODY_HALF_HEIGHT, BODY_RADIUS
from gamebots_sim.geometry.contact import floor_and_ceiling_between, nearest_wall
from gamebots_sim.geometry.lanes import prefetch
from gamebots_sim.geometry.tree import PATCHES, Geometry

CELL_WIDTH, CELL_HEIGHT = 32.0, 64.0  # UU.
CELL_RADIUS = CELL_WIDTH / math.sqrt(2) + 0.1  # No part of a cell is further than this from its axis.
SIDE, LAYERS = 2**11, 2**9  # Keys are unique for this many cells along x and y, and along z, around the origin.
TOLERANCE = 0.01  # Feet are on a floor if they are within this many UU of it.
NOT_OPEN = np.inf


@inner
def is_on_open_floor(geometry: Geometry, feet: Vec) -> bool:
    """Return whether a body with its feet here is certain to stand on level floor, and touch no wall or ceiling."""
    x, y, z = _cell_of(feet)
    if min(x, y, z) < 1 or max(x, y) >= SIDE or z >= LAYERS:
        return False
    key, patch = (z * SIDE + y) * SIDE + x, _patch_of(geometry, x, y, z)
    if patch.key != key:
        centre = (x - SIDE // 2 + 0.5) * CELL_WIDTH, (y - SIDE // 2 + 0.5) * CELL_WIDTH
        patch.key, patch.floor = key, _survey(geometry, (*centre, (z - LAYERS // 2 + 1) * CELL_HEIGHT))
    return bool(abs(patch.floor - feet[2]) < TOLERANCE)


@inner
def expect_feet(geometry: Geometry, feet: Vec) -> None:
    """Say where a body will probably be in its next step, so that the survey of that cell is at hand by then."""
    x, y, z = _cell_of(feet)
    prefetch(_patch_of(geometry, x, y, z))


@inner
def _cell_of(feet: Vec) -> tuple[int, int, int]:
    x, y, z = feet[0] / CELL_WIDTH, feet[1] / CELL_WIDTH, (feet[2] + TOLERANCE) / CELL_HEIGHT
    return math.floor(x) + SIDE // 2, math.floor(y) + SIDE // 2, math.floor(z) + LAYERS // 2


@inner
def _patch_of(geometry: Geometry, x: int, y: int, z: int) -> Record:
    """Return a cell's row of the table. Neighbours along x share a cache line, and two odd factors spread the rest."""
    return geometry.scratch[0].patches[(x + 331 * y + 25_033 * z) & (PATCHES - 1)]


@inner
def _survey(geometry: Geometry, top: Vec) -> float:
    """Return the height of the open floor in the cell whose top has this centre, or NOT_OPEN.

    Every body in the cell covers a small disc at its axis, and is covered by a large one. The floor is open if the
    small disc rests on it, and nothing rises above it within the large one.
    """
    knee = top[2] - TOLERANCE
    floor = floor_and_ceiling_between(geometry, top, BODY_RADIUS - CELL_RADIUS, knee, knee - CELL_HEIGHT, knee)[0]
    if floor < knee - CELL_HEIGHT:
        return NOT_OPEN
    wide, sole, head = BODY_RADIUS + CELL_RADIUS, floor + 1e-6, floor + 2 * BODY_HALF_HEIGHT + 1.0
    gap = nearest_wall(geometry, (top[0], top[1], floor + BODY_HALF_HEIGHT), wide, sole, sole, head)
    return NOT_OPEN if is_within(gap, wide) else floor
