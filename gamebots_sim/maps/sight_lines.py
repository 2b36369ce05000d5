"""Tests many lines or places at once in an empty level: whether it blocks the lines, and has lava at the places."""

import numpy as np

from gamebots_client.kernels.jit import kernel
from gamebots_client.kernels.records import Array, Record
from gamebots_client.kernels.vectors import vec
from gamebots_sim.geometry.tree import Geometry
from gamebots_sim.level import Level
from gamebots_sim.state.game import NO_VOLUME
from gamebots_sim.state.regions import volume_at
from gamebots_sim.state.tracing import is_clear
from gamebots_sim.stepping.setup import new_games


def lines_clear(level: Level, starts: Array, ends: Array) -> Array:
    """Return, for each row of `starts` and `ends`, whether the line is clear. Lifts are at rest, and doors open."""
    games = new_games(level, [0])
    games["mover_count"] = len(level.lifts)
    clear = np.zeros(len(starts), bool)
    starts, ends = np.ascontiguousarray(starts, float), np.ascontiguousarray(ends, float)
    _trace(games[0], level.geometry, starts, ends, clear)
    return clear


@kernel
def _trace(game: Record, geometry: Geometry, starts: Array, ends: Array, clear: Array) -> None:
    for line in range(len(starts)):
        clear[line] = is_clear(game, geometry, vec(starts[line]), vec(ends[line]))


def are_in_lava(level: Level, places: Array) -> Array:
    """Return, for each row of `places`, whether it is in a volume that hurts."""
    found = np.zeros(len(places), bool)
    if any(volume.damage > 0 for volume in level.volumes):
        _find_lava(new_games(level, [0])[0], level.geometry, np.ascontiguousarray(places, float), found)
    return found


@kernel
def _find_lava(game: Record, geometry: Geometry, places: Array, found: Array) -> None:
    for row in range(len(places)):
        volume = volume_at(game, geometry, vec(places[row]))
        found[row] = volume != NO_VOLUME and game.volumes[volume].damage > 0
