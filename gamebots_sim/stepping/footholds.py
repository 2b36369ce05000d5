"""Finds the footholds of a level: the places on a lattice where a body can stand, and the moves between them.

They show which parts of a level a player can fall into and never leave, and they are what a navmesh is made from.
"""

import functools
import hashlib
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gamebots_client.kernels.cached_arrays import cached_arrays
from gamebots_client.kernels.jit import inner, kernel
from gamebots_client.kernels.records import Array, Record
from gamebots_client.kernels.vectors import Vec, along, flat, flat_length, sub, vec
from gamebots_client.level.catalogue import BODY_RADIUS, CROUCHED_HALF_HEIGHT
from gamebots_sim.geometry.contact import floor_and_ceiling
from gamebots_sim.geometry.layers import as_bodies_meet_it
from gamebots_sim.geometry.tree import Geometry
from gamebots_sim.level import POINT_HEIGHT, Level
from gamebots_sim.movement.collision import STRIDE, clear_of_walls
from gamebots_sim.state.rules import STEP_HEIGHT
from gamebots_sim.state.tracing import distance_to_level
from gamebots_sim.stepping.setup import new_games

SPACING = 32.0  # The columns of the lattice are this many UU apart.
HIGHEST_JUMP = 141.0  # A double jump rises this many UU.
LONGEST_JUMP = 10  # Jumps and drops are tried across at most this many columns.
# A gap or a railing is crossed at each of these heights above the start, in turn.
JUMP_HEIGHTS = (0.0, 60.0, HIGHEST_JUMP)
HEIGHT = 2 * CROUCHED_HALF_HEIGHT  # A passage counts as open if a crouching body fits.
SQUEEZE = 16.0  # A body may be pushed aside by this many UU on its way from one foothold to another.
SURROUNDINGS = 1024.0  # The lattice reaches this many UU beyond the nav points.
TILE = 16  # Columns are taken in squares with this many to a side, and only from the squares near the nav graph.
DIRECTIONS = ((1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1))
NEAR_LINK = 60.0  # A foothold within this many UU of a link counts as on the nav graph.
# A climb that needs more jumps than this, from one decoration to the next, does not count as a way out.
MOST_JUMPS_OUT = 2
# On a level with flags, a climb counts only from this many UU off the nav graph. No bot finds one from further away,
# and a carrier that is stuck in a pit would halt the match.
LONGEST_CLIMB_OUT = HIGHEST_JUMP
NO_MOVE, WALK, JUMP = -1, 0, 1  # A drop counts as a walk.


class Footholds(NamedTuple):
    """A level's footholds. Each array except `moves` has a row for each foothold."""

    columns: Array  # The x and y of the foothold's column, in multiples of SPACING.
    places: Array  # Where the feet are. That is beside the column if a wall is in the way.
    moves: Array  # Each row has a foothold, another that a body can get to from there, and WALK or JUMP.
    has_way_in: Array  # Whether a body can get here from the nav graph.
    has_way_out: Array  # Whether a body can get from here to the nav graph, with at most MOST_JUMPS_OUT jumps.


@functools.lru_cache(maxsize=2)
def find_footholds(level: Level) -> Footholds:
    """Find the footholds near a level's nav graph, and which of them can be reached and left.

    That takes a second or more, so the result is kept in the cache folder for other processes and later runs.
    """
    graph = (level.points, level.links, level.pads, level.teleporters, level.flag_bases)
    key = hashlib.sha256(level.triangles.tobytes() + repr(graph).encode()).hexdigest()
    return Footholds(*cached_arrays(Path(__file__), key, lambda: _search(level)))


def _search(level: Level) -> Footholds:
    columns, places, moves = footholds_round(level, _along_links(level))
    on_graph = _is_near_graph(level, places, NEAR_LINK)
    jumps_out = _jumps_from(on_graph, moves[:, [1, 0, 2]])
    has_way_out = jumps_out < MOST_JUMPS_OUT + 1
    if level.flag_bases:
        has_way_out &= (jumps_out < 1) | _is_near_graph(level, places, LONGEST_CLIMB_OUT)
    return Footholds(columns, places, moves, _jumps_from(on_graph, moves) < np.inf, has_way_out)


def footholds_round(level: Level, centres: Array) -> tuple[Array, Array, Array]:
    """Return the `columns`, `places` and `moves`, as in `Footholds`, of the footholds near these locations."""
    game = new_games(level, [0])[0]
    # Ignore movers. A door opens, a platform is not always there, and the nav graph has the links that a lift gives.
    game["mover_count"] = 0
    geometry = as_bodies_meet_it(level.geometry)
    columns = _columns_near(centres)
    heights = float(level.triangles[..., 2].min()), float(level.triangles[..., 2].max())
    firsts, places = np.zeros(len(columns) + 1, np.int64), np.zeros((0, 3))
    for _ in range(2):  # Kernels cannot allocate, so the first round only counts the footholds.
        places = np.zeros((firsts[-1], 3))
        _stand_in_columns(game, geometry, heights, columns, firsts, places)
    corner = columns.min(axis=0) - LONGEST_JUMP
    lattice = np.full(columns.max(axis=0) + LONGEST_JUMP + 1 - corner, -1, np.int32)
    lattice[tuple((columns - corner).T)] = np.arange(len(columns))
    moves = np.zeros((2 * len(DIRECTIONS) * len(places), 3), np.int32)
    while (count := _find_moves(game, geometry, columns - corner, lattice, firsts, places, moves)) > len(moves):
        moves = np.zeros((count, 3), np.int32)
    return np.repeat(columns, np.diff(firsts), axis=0), places, moves[:count]


def _columns_near(centres: Array) -> Array:
    reach = int(np.ceil(SURROUNDINGS / SPACING / TILE))
    own = np.unique(centres[:, :2] // (SPACING * TILE), axis=0).astype(np.int64)
    tiles = np.unique((own[:, None] + _square(-reach, reach + 1)).reshape(-1, 2), axis=0)
    return (TILE * tiles[:, None] + _square(0, TILE)).reshape(-1, 2)


def _square(low: int, high: int) -> Array:
    return np.mgrid[low:high, low:high].reshape(2, -1).T.astype(np.int64)


def _along_links(level: Level) -> Array:
    """Return locations for the feet at the connected nav points, and all along the walking links between them."""
    points = level.graph.arrays.points
    feet, connected = points["location"] - (0, 0, POINT_HEIGHT), points["connected"]
    if level.flag_bases:  # Starts may lie on a floor from which players drop to the bases, and to which none returns.
        connected = np.isfinite(level.graph.arrays.trips["distance"][:, connected.argmax()])
    carried = {(one.point, one.target) for one in level.pads} | {(one.point, one.exit) for one in level.teleporters}
    lines = [
        np.linspace(feet[start], feet[end], int(np.linalg.norm(feet[end] - feet[start]) / SPACING) + 2)
        for start, end, jump in level.links
        if connected[start] and connected[end] and not jump and (start, end) not in carried
    ]
    return np.concatenate([feet[connected], *lines])


def _is_near_graph(level: Level, places: Array, reach: float) -> Array:
    from scipy.spatial import KDTree

    return KDTree(_along_links(level)).query(places, distance_upper_bound=reach)[0] < reach


def graph_of(moves: Array, count: int) -> object:
    """Return the moves between `count` footholds as a sparse matrix for SciPy's graph algorithms.

    A move's weight is its number of jumps plus a tiny amount, because a weight of zero would mean no move.
    """
    from scipy.sparse import csr_array

    return csr_array((moves[:, 2] + 1e-6, (moves[:, 0], moves[:, 1])), shape=(count, count))


def _jumps_from(starts: Array, moves: Array) -> Array:
    """Return the fewest jumps that lead to each foothold from any that is marked in `starts`, or infinity."""
    from scipy.sparse import csgraph

    if not starts.any():
        return np.full(len(starts), np.inf)
    return csgraph.dijkstra(graph_of(moves, len(starts)), indices=np.flatnonzero(starts), min_only=True)


@kernel
def _stand_in_columns(
    game: Record, geometry: Geometry, heights: tuple[float, float], columns: Array, firsts: Array, places: Array
) -> None:
    """Find the footholds in each column, from the top down, and write as many as `places` has room for.

    Column c gets the footholds from `firsts[c]` up to `firsts[c + 1]`.
    """
    count, (bottom, top) = 0, heights
    for column in range(len(columns)):
        firsts[column] = count
        x, y, feet = columns[column, 0] * SPACING, columns[column, 1] * SPACING, top
        while feet > bottom - STEP_HEIGHT:
            floor = floor_and_ceiling(geometry, (x, y, feet), BODY_RADIUS, feet)[0]
            if floor < feet - HEIGHT:
                feet -= HEIGHT
                continue
            free, place = _settle(game, geometry, (x, y, floor))
            if free and count < len(places):
                places[count, 0], places[count, 1], places[count, 2] = place
            count += free
            feet = floor - (HEIGHT if free else 1.0)
    firsts[len(columns)] = count


@inner
def _settle(game: Record, geometry: Geometry, feet: Vec) -> tuple[bool, Vec]:
    free, (x, y, z) = _fits(game, geometry, feet, STRIDE)
    floor, ceiling = floor_and_ceiling(geometry, (x, y, z), BODY_RADIUS, feet[2] + STEP_HEIGHT)
    return free and floor >= feet[2] - STEP_HEIGHT and ceiling - floor >= HEIGHT, (x, y, floor)


@inner
def _fits(game: Record, geometry: Geometry, feet: Vec, leeway: float) -> tuple[bool, Vec]:
    """Return whether a body has room within `leeway` UU of this place, and where its centre then is."""
    wanted = (feet[0], feet[1], feet[2] + CROUCHED_HALF_HEIGHT)
    free, centre = clear_of_walls(game, geometry, wanted, CROUCHED_HALF_HEIGHT, STEP_HEIGHT)
    return free and flat_length(sub(centre, wanted)) <= leeway, centre


@kernel
def _find_moves(
    game: Record, geometry: Geometry, columns: Array, lattice: Array, firsts: Array, places: Array, moves: Array
) -> int:
    """Find the moves between footholds, write as many as `moves` has room for, and return how many there are.

    From each foothold, ever further columns are tried in each direction, until one has a foothold at walking height.
    """
    count = 0
    for column in range(len(columns)):
        for start in range(firsts[column], firsts[column + 1]):
            for east, south in DIRECTIONS:
                for reach in range(1, LONGEST_JUMP + 1):
                    other, walked = (
                        lattice[columns[column, 0] + east * reach, columns[column, 1] + south * reach],
                        False,
                    )
                    for end in range(firsts[other], firsts[other + 1] if other >= 0 else 0):
                        way = _way_between(game, geometry, vec(places[start]), vec(places[end]))
                        if way != NO_MOVE:
                            if count < len(moves):
                                moves[count, 0], moves[count, 1], moves[count, 2] = start, end, way
                            count += 1
                            walked = abs(places[end, 2] - places[start, 2]) <= STEP_HEIGHT
                            break
                    if walked:
                        break
    return count


@inner
def _way_between(game: Record, geometry: Geometry, start: Vec, end: Vec) -> int:
    """Return WALK, JUMP or NO_MOVE for two footholds. A move is modelled as straight up, across, and straight down."""
    line = sub(end, start)
    if line[2] > HIGHEST_JUMP:
        return NO_MOVE
    for rise in JUMP_HEIGHTS:
        feet = max(start[2] + rise, end[2])
        if not (_is_open_up_to(game, geometry, start, feet) and _is_open_up_to(game, geometry, end, feet)):
            return NO_MOVE
        if _can_cross(game, geometry, (start[0], start[1], feet), flat(line)):
            over_gap = flat_length(line) > max(2 * SPACING + STRIDE, -line[2])
            return JUMP if rise > 0 or line[2] > STEP_HEIGHT or over_gap else WALK
    return NO_MOVE


@inner
def _is_open_up_to(game: Record, geometry: Geometry, place: Vec, feet: float) -> bool:
    reach = feet - place[2] + HEIGHT - STEP_HEIGHT - 1.0
    above = (place[0], place[1], place[2] + STEP_HEIGHT + 0.5)
    return distance_to_level(game, geometry, above, (0.0, 0.0, 1.0), reach) >= reach


@inner
def _can_cross(game: Record, geometry: Geometry, feet: Vec, line: Vec) -> bool:
    strides = int(flat_length(line) / SQUEEZE) + 1
    for stride in range(1, strides):
        if not _fits(game, geometry, along(feet, line, stride / strides), SQUEEZE / 2)[0]:
            return False
    return True
