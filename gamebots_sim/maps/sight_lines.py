"""Tests many straight lines at once for whether an empty level blocks them."""

import numpy as np

from gamebots_client.kernels.jit import kernel
from gamebots_client.kernels.records import Array, Record
from gamebots_client.kernels.vectors import vec
from gamebots_sim.geometry.tree import Geometry
from gamebots_sim.level import Level
from gamebots_sim.state.tracing import is_clear
from gamebots_sim.stepping.setup import new_games


def lines_clear(level: Level, starts: Array, ends: Array) -> Array:
    """Return, for each row of `starts` and `ends`, whether the line is clear. All lifts are at the bottom."""
    clear = np.zeros(len(starts), bool)
    starts, ends = np.ascontiguousarray(starts, float), np.ascontiguousarray(ends, float)
    _trace(new_games(level, [0])[0], level.geometry, starts, ends, clear)
    return clear


@kernel
def _trace(game: Record, geometry: Geometry, starts: Array, ends: Array, clear: Array) -> None:
    for line in range(len(starts)):
        clear[line] = is_clear(game, geometry, vec(starts[line]), vec(ends[line]))
