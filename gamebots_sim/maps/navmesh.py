"""Rebuilds an approximate level around a navmesh, which has floors but no walls or ceilings."""

from collections.abc import Iterator

import numpy as np

from gamebots_client.kernels.records import Array
from gamebots_client.level.navgraph import NavLink
from gamebots_sim.errors import MapError
from gamebots_sim.level import BASE_HEIGHT, PAD_CLEARANCE, POINT_HEIGHT, Level
from gamebots_sim.maps.voxels import surface_of

CELL = np.array([32.0, 32.0, 8.0])  # The size in UU, along x, y and z, of the cells in which the level is rebuilt.
MAX_CELLS = 200_000_000
MESH_HOVER = 12.0  # A navmesh floats this many UU above the true floor.
MARGIN = 4  # Cells of solid rock that are kept all round the level.
PAD_SHAFT = 110.0  # UU of air to each side of a jump pad.
HEADROOM = 480.0  # UU of air above each floor.
STOREY = 104.0  # Two floors that differ in height by fewer UU than this count as one floor.
SLAB = 2  # Cells of solid rock under each floor.
LEAST_COVERED = 0.4  # A navmesh that lies under a smaller share of the nav points is refused as truncated.
WALKABLE_SLOPE = 0.6  # Floor is laid along a known link only if its rise over run is less than this.
SHEER_SLOPE, HOLE = 4.0, 64.0  # A known link that drops so steeply goes down a hole, this many UU to each side.
BASE_SURROUNDINGS = np.mgrid[-64:65:32, -64:65:32, 0:1].reshape(3, -1).T  # Offsets from a base that get a floor.


def rebuild(level: Level, vertices: Array, triangles: Array, known_links: list[NavLink]) -> Array:
    """Build the triangles of a closed level that has a floor under the navmesh and under every nav point.

    The floors are marked in a grid of cells, widened, and given air above them. Everything else is solid, and the
    surface between air and solid is the level.

    Args:
        level: The level's nav points, lifts and pads.
        vertices: The navmesh's vertices.
        triangles: The navmesh's triangles, as rows of three vertex indices.
        known_links: The links that the real level is known to have. Each is kept open for a body.

    Raises:
        MapError: The navmesh and the nav points do not belong to the same level.
    """
    feet = np.array([point.location for point in level.points]) - (0, 0, POINT_HEIGHT)
    feet[list(level.flag_bases.values()), 2] -= BASE_HEIGHT - POINT_HEIGHT
    mesh = vertices[triangles] - (0, 0, MESH_HOVER)
    everything = np.concatenate([mesh.reshape(-1, 3), feet])
    origin = np.floor(everything.min(axis=0) / CELL - MARGIN) * CELL
    shape = ((everything.max(axis=0) + (0, 0, HEADROOM) - origin) / CELL + MARGIN).astype(int)
    if shape.prod() > MAX_CELLS:
        raise MapError(
            f"the navmesh and the nav points of {level.name} lie too far apart; "
            "check that they come from the same level"
        )

    def cells_of(places: Array) -> Array:
        return ((places - origin) / CELL + (0, 0, 0.5)).astype(int)

    floors = np.zeros(shape, bool)  # True for the lowest cell of air above each floor.
    _lay(floors, cells_of(_sample_triangles(mesh)))
    if floors[tuple(cells_of(feet)[:, :2].T)].any(axis=1).mean() < LEAST_COVERED:
        raise MapError(
            f"the navmesh covers too few of the nav points of {level.name}: "
            "it is truncated, or comes from another level"
        )
    _lay(floors, cells_of(feet))
    for base in level.flag_bases.values():  # A navmesh has a hole round each flag base.
        _lay(floors, np.clip(cells_of(feet[base] + BASE_SURROUNDINGS), 2, shape - 3))
    _widen(floors)
    for start, end, _ in known_links:
        if _is_gentle(feet[start], feet[end]):
            _lay(floors, cells_of(_sample_line(feet[start], feet[end])))
    # A navmesh stops about two cells short of a wall, but closer to a ledge. So the floors are widened twice, and the
    # second ring gets no solid slab under it: it becomes floor only where there is no air below.
    slabs = _stack(floors, -SLAB, 0)
    _widen(floors)
    air = _stack(floors, 0, round(HEADROOM / CELL[2]))
    for start, end, _ in known_links:  # A real link has room for a body all along it.
        x, y, z = cells_of(_sample_line(feet[start], feet[end])).T
        air[x[:, None], y[:, None], z[:, None] + np.arange(round(STOREY / CELL[2]))] = True
    air &= ~slabs
    for shaft in [*_shafts(level), *(_holes(feet, known_links) if level.flag_bases else ())]:
        (x0, y0, z0), (x1, y1, z1) = np.clip(cells_of(shaft), 1, shape - 2)
        air[x0 : x1 + 1, y0 : y1 + 1, z0:z1] = True
    return surface_of(air, [origin[axis] + CELL[axis] * np.arange(shape[axis] + 1) for axis in range(3)])


def _shafts(level: Level) -> Iterator[Array]:
    """Yield two opposite corners of each space through which a lift or a jump pad carries a body."""
    for lift in level.lifts:
        yield np.array([lift.low, lift.high]) + ((0, 0, -CELL[2] / 2), (0, 0, 2 * STOREY))
    for pad in level.pads:
        x, y, z = level.points[pad.point].location
        top = level.points[pad.target].location[2] + PAD_CLEARANCE + STOREY
        yield np.array([(x - PAD_SHAFT, y - PAD_SHAFT, z), (x + PAD_SHAFT, y + PAD_SHAFT, top)])


def _holes(feet: Array, known_links: list[NavLink]) -> Iterator[Array]:
    """Yield two opposite corners of the shaft down which each sheer link drops. Widening the floors would close it."""
    for start, end, _ in known_links:
        top, bottom = feet[start], feet[end]
        if top[2] - bottom[2] > SHEER_SLOPE * max(float(np.linalg.norm(top[:2] - bottom[:2])), STOREY):
            yield np.array([bottom - (HOLE, HOLE, 0), (bottom[0] + HOLE, bottom[1] + HOLE, top[2] + STOREY)])


def _is_gentle(start: Array, end: Array) -> bool:
    return bool(abs(end[2] - start[2]) < WALKABLE_SLOPE * np.linalg.norm(end[:2] - start[:2]))


def _sample_line(start: Array, end: Array) -> Array:
    return np.linspace(start, end, int(np.linalg.norm(end - start) / (CELL[0] / 2)) + 2)


def _sample_triangles(mesh: Array) -> Array:
    """Return the points of the mesh that lie over the centres of cells."""
    samples = []
    for a, b, c in mesh:
        edges = np.array([b - a, c - a])
        if abs(np.linalg.det(edges[:, :2])) < 1:
            continue
        low, high = np.minimum.reduce([a, b, c]) // CELL, np.maximum.reduce([a, b, c]) // CELL + 1
        middles = (np.mgrid[low[0] : high[0], low[1] : high[1]].reshape(2, -1).T + 0.5) * CELL[:2]
        shares = (middles - a[:2]) @ np.linalg.inv(edges[:, :2])
        samples.append(a + shares[(shares >= 0).all(axis=1) & (shares.sum(axis=1) <= 1)] @ edges)
    return np.concatenate([np.zeros((0, 3)), *samples])


def _lay(floors: Array, cells: Array) -> None:
    """Mark these cells as floor, skipping any whose column already has a floor within STOREY. Earlier cells win."""
    reach = round(STOREY / CELL[2])
    while len(cells):
        x, y, z = cells.T
        heights = np.clip(z[:, None] + np.arange(-reach, reach + 1), 0, floors.shape[2] - 1)
        cells = cells[~floors[x[:, None], y[:, None], heights].any(axis=1)]
        _, first = np.unique(cells[:, 0] * floors.shape[1] + cells[:, 1], return_index=True)
        floors[tuple(cells[first].T)] = True


def _widen(floors: Array) -> None:
    steps = np.array([(1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0), (1, 1, 0), (1, -1, 0), (-1, 1, 0), (-1, -1, 0)])
    _lay(floors, (steps[:, None] + np.argwhere(floors)).reshape(-1, 3))


def _stack(floors: Array, first: int, last: int) -> Array:
    """Return a mask of the cells from `first` up to, but not including, `last` cells above each floor."""
    filled = np.zeros_like(floors)
    x, y, z = np.nonzero(floors)
    for up in range(first, last):
        filled[x, y, np.clip(z + up, 0, floors.shape[2] - 1)] = True
    return filled
