"""Where a body would stand in an empty level, for places that were recorded in another version of that level."""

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
    """Each has a row for every place that was asked about."""

    centres: Array  # The body is pushed out of the walls, on the flat.
    is_free: Array  # That push got it clear of them all.
    floors: Array  # These are the heights of the floor that it could step to and of the ceiling, or are infinite.
    ceilings: Array


def find_footing(level: Level, centres: Array, half_heights: Array) -> Footing:
    """Try a body of each height at each centre, by the simulator's own tests. Lifts are at the bottom."""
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
