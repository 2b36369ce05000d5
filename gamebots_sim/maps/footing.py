"""Finds where a body would stand in an empty level, so that play recorded on another version can be fitted to it."""

from typing import NamedTuple

import numpy as np

from gamebots_client.kernels.jit import kernel
from gamebots_client.kernels.records import Array, Record
from gamebots_client.kernels.vectors import put, vec
from gamebots_sim.geometry.tree import Geometry
from gamebots_sim.level import Level
from gamebots_sim.movement.collision import clear_of_walls, headroom
from gamebots_sim.state.rules import STEP_HEIGHT
from gamebots_sim.stepping.setup import new_games


class Footing(NamedTuple):
    """How a body fits at each of several places. Each array has a row for every place."""

    centres: Array  # The body's centre, once it has been pushed horizontally out of any walls.
    is_free: Array  # Whether that push got the body clear of all walls.
    floors: Array  # The height of the floor that the body could step to. It is minus infinity if there is none.
    ceilings: Array  # The height of the ceiling, or infinity.


def find_footing(level: Level, centres: Array, half_heights: Array) -> Footing:
    """Test a body at each of these centres with the simulator's own collision code, with all lifts at the bottom.

    `half_heights` gives half of the body's height at each place, in UU, since a crouching body is shorter.
    """
    count = len(centres)
    footing = Footing(np.array(centres, float), np.zeros(count, bool), np.zeros(count), np.zeros(count))
    _try_places(new_games(level, [0])[0], level.geometry, np.array(half_heights, float), *footing)
    return footing


@kernel
def _try_places(
    game: Record,
    geometry: Geometry,
    half_heights: Array,
    centres: Array,
    is_free: Array,
    floors: Array,
    ceilings: Array,
) -> None:
    for row in range(len(centres)):
        is_free[row], centre = clear_of_walls(game, geometry, vec(centres[row]), half_heights[row], STEP_HEIGHT)
        floors[row], ceilings[row], _ = headroom(game, geometry, centre, centre[2] - half_heights[row])
        put(centres[row], centre)
