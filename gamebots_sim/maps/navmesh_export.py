"""Writes a level's floors as a .navmesh, the file from which Pogamut's navigation plans its paths."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from gamebots_client.kernels.records import Array
from gamebots_client.level.catalogue import BODY_RADIUS
from gamebots_sim.level import POINT_HEIGHT, Level
from gamebots_sim.maps.navmesh import MESH_HOVER
from gamebots_sim.maps.sight_lines import lines_clear
from gamebots_sim.state.rules import PAD_RADIUS, STEP_HEIGHT
from gamebots_sim.stepping.footholds import SPACING, WALK, Footholds, find_footholds

LEDGE_MARGIN = 16.0  # The mesh keeps at least this many UU from a drop.
LARGEST_SIDE = 16  # A polygon is at most this many cells long, since Pogamut plans by the polygons' centres.
FLATNESS = 2.0  # The corners of a polygon lie within this many UU of one plane.
# Pogamut follows each nav link across the mesh, and loops for ever if one passes exactly through a vertex. So the whole
# mesh is shifted off the round numbers on which levels are built, and any vertex that still lies on a link is then
# nudged. Both are in UU along x and y.
SHIFT = (0.37, 0.11)
NUDGE = (0.02, -0.03)
LINK_CLEARANCE = 0.004  # UU between a vertex and a link. It allows for a reader that uses single precision.
MOST_NUDGES = 20

Ring = list[int]  # The indices of the footholds round a polygon, in order.


def navmesh_text(level: Level) -> str:
    """Return the text of a `.navmesh` file that covers a level's walkable floors.

    Neighbouring polygons share whole edges, and their vertices go round in the same direction as in Pogamut's own
    files.
    """
    found = find_footholds(level)
    east, south = _neighbours(found, _usable(level, found))
    rings = list(_rectangles(found.places, east, south))
    corners = {ring[turn] for ring, turns in rings for turn in turns}
    vertices: dict[tuple[float, ...], int] = {}
    polygons = []
    for ring, _ in rings:
        # A corner of a neighbour that lies on this polygon's side has to be one of its own vertices too.
        places = found.places[[one for one in reversed(ring) if one in corners]]
        numbers = [vertices.setdefault(tuple(place), len(vertices)) for place in places.tolist()]
        if len(numbers) == 4:
            polygons.append(numbers)
        else:
            middle = vertices.setdefault(tuple(places.mean(axis=0).tolist()), len(vertices))
            polygons += [[middle, one, other] for one, other in zip(numbers, numbers[1:] + numbers[:1])]
    lines = [f"v {x:.2f} {y:.2f} {z + MESH_HOVER:.1f}" for x, y, z in _clear_of_links(level, list(vertices))]
    return "\n".join(lines + ["p " + " ".join(map(str, polygon)) for polygon in polygons]) + "\n"


def _clear_of_links(level: Level, vertices: list[tuple[float, ...]]) -> Array:
    """Move the vertices, by far less than a body would notice, so that no link's line passes through one."""
    moved = np.array(vertices).reshape(-1, 3)
    moved[:, :2] = (moved[:, :2] + SHIFT).round(2)
    suspects = np.arange(len(moved))
    for attempt in range(MOST_NUDGES):
        suspects = suspects[_lie_on_links(level, moved[suspects, :2])]
        if not len(suspects):
            break
        moved[suspects, :2] += NUDGE if attempt % 2 else NUDGE[::-1]  # A link may run along either nudge.
    return moved


def _lie_on_links(level: Level, places: Array) -> Array:
    """Return which places lie on a link's line, seen from above. The whole line counts, as traces overshoot."""
    points = np.array([point.location[:2] for point in level.points]).round(2)  # Pogamut is sent two decimals.
    on_link = np.zeros(len(places), bool)
    for start, end, _ in level.links:
        along = points[end] - points[start]
        across = np.array([-along[1], along[0]])
        on_link |= np.abs((places - points[start]) @ across) < LINK_CLEARANCE * np.linalg.norm(across)
    return on_link


def _usable(level: Level, found: Footholds) -> Array:
    """Return which footholds the mesh covers. It leaves out lava, and leaves lifts, pads and teleporters to links."""
    places = found.places
    usable: Array = found.has_way_in & found.has_way_out & (places[:, :2] == found.columns * SPACING).all(axis=1)
    for x, y in ((1, 0), (-1, 0), (0, 1), (0, -1)):
        beside = places + (x * LEDGE_MARGIN, y * LEDGE_MARGIN, 0)
        usable &= ~lines_clear(level, beside + (0, 0, STEP_HEIGHT), beside - (0, 0, 2 * STEP_HEIGHT))
    boxes: list[tuple[Any, Any]] = [(volume.low, volume.high) for volume in level.volumes if volume.damage > 0]
    boxes += [(lift.low, (*lift.high[:2], lift.low[2])) for lift in level.lifts]
    for point in [pad.point for pad in level.pads] + [teleporter.point for teleporter in level.teleporters]:
        feet = np.subtract(level.points[point].location, (0, 0, POINT_HEIGHT))
        boxes.append((feet - (PAD_RADIUS, PAD_RADIUS, 0), feet + (PAD_RADIUS, PAD_RADIUS, 0)))
    for low, high in boxes:
        margin = np.array([BODY_RADIUS, BODY_RADIUS, STEP_HEIGHT])
        usable &= ~((places > low - margin) & (places < high + margin)).all(axis=1)
    return usable


def _neighbours(found: Footholds, usable: Array) -> tuple[Array, Array]:
    """Return, for each foothold, the one that a body walks to in the next column along x, and along y, or -1."""
    start, end, way = found.moves.T
    gentle = np.abs(found.places[end, 2] - found.places[start, 2]) <= STEP_HEIGHT
    walks = usable[start] & usable[end] & (way == WALK) & gentle
    steps = found.columns[end] - found.columns[start]
    east, south = np.full((2, len(usable) + 1), -1)  # The extra entry lets the index -1 map to -1.
    for table, step in ((east, (1, 0)), (south, (0, 1))):
        chosen = walks & (steps == step).all(axis=1)
        table[start[chosen]] = end[chosen]
    return east, south


def _rectangles(places: Array, east: Array, south: Array) -> Iterator[tuple[Ring, tuple[int, ...]]]:
    """Cover the cells with flat rectangles. Yield each one's ring, and the indices of its corners in that ring."""
    # A cell is identified by the foothold at its lowest x and y.
    free = (south[east] >= 0) & (south[east] == east[south])
    for first in np.lexsort(places[:, :2].T):
        if not free[first]:
            continue
        grid = np.array([[first, east[first]], [south[first], south[east[first]]]])
        while grid.shape[1] <= LARGEST_SIDE and _fits(places, free, wider := np.hstack([grid, east[grid[:, -1:]]])):
            grid = wider
        while len(grid) <= LARGEST_SIDE and _fits(places, free, longer := np.vstack([grid, south[grid[-1:]]])):
            grid = longer
        free[grid[:-1, :-1]] = False
        sides = grid[0, :-1], grid[:-1, -1], grid[-1, :0:-1], grid[:0:-1, 0]
        yield np.concatenate(sides).tolist(), tuple(np.cumsum([0, *map(len, sides[:3])]).tolist())


def _fits(places: Array, free: Array, grid: Array) -> bool:
    if not free[grid[:-1, :-1]].all():
        return False
    heights = places[grid, 2]
    down = np.linspace(heights[0, 0], heights[-1, 0], len(grid))
    plane = down[:, None] + np.linspace(0, heights[0, -1] - heights[0, 0], grid.shape[1])
    return bool(np.abs(heights - plane).max() <= FLATNESS)
