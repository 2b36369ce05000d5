"""Where a ray first meets the triangles, a box or a cylinder. Directions are unit vectors."""

import math

import numpy as np

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import Record
from gamebots_client.kernels.vectors import ZERO, Vec, along, dot, sub, vec
from gamebots_sim.geometry.grids import RAY_GRID, SLACK, Geometry, cell_number, cell_of

NO_QUAD = -1
FAR = 1e12


@inner
def intersect_quad(quad: Record, start: Vec, direction: Vec, reach: float) -> float:
    """The distance to one quad, or `reach`. Whether it is hit is all but random, so there is no branch on that."""
    normal = vec(quad.normal)
    distance = (quad.height - dot(normal, start)) / dot(normal, direction)
    point = along(start, direction, distance)
    u, v = dot(vec(quad.u), point) - quad.u_offset, dot(vec(quad.v), point) - quad.v_offset
    inside = (min(u, v) >= -SLACK) & (max(u, v) <= 1.0 + SLACK) & (u + v <= quad.most)
    return distance if inside & (distance > 0.0) & (distance < reach) else reach


@inner
def intersect_level(geometry: Geometry, start: Vec, direction: Vec, reach: float) -> tuple[float, int]:
    """The distance to the first quad and its number, or `reach` and NO_QUAD. Walks the grid cell by cell."""
    grid, cells = geometry.grids[RAY_GRID], geometry.cells
    per_unit = 1.0 / direction[0], 1.0 / direction[1], 1.0 / direction[2]
    enter, leave = _span_in_grid(grid, start, per_unit)
    nearest, found = reach, NO_QUAD
    if not enter <= leave:
        return nearest, found
    x, y, z = cell_of(grid, along(start, direction, enter))
    cell = grid.first + cell_number(grid, x, y, z)
    x_exit, x_pace, x_step = _axis_walk(grid, 0, x, start[0], per_unit[0], 1)
    y_exit, y_pace, y_step = _axis_walk(grid, 1, y, start[1], per_unit[1], grid.counts[0])
    z_exit, z_pace, z_step = _axis_walk(grid, 2, z, start[2], per_unit[2], grid.counts[0] * grid.counts[1])
    while True:
        for entry in range(np.uint32(cells[np.uint32(cell)]), np.uint32(cells[np.uint32(cell + 1)])):
            quad = np.uint32(cells[entry])  # The index is unsigned, so that Numba does not check for a negative one.
            distance = intersect_quad(geometry.quads[quad], start, direction, nearest)
            if distance < nearest:
                nearest, found = distance, int(quad)
        exit_at = min(x_exit, y_exit, z_exit)
        if not exit_at < min(nearest, leave):
            return nearest, found
        # Which axis comes next is all but random, so the step is made without a branch.
        by_x, by_y, by_z = x_exit == exit_at, y_exit == exit_at, z_exit == exit_at
        cell += by_x * x_step + by_y * y_step + by_z * z_step
        x_exit, y_exit, z_exit = x_exit + by_x * x_pace, y_exit + by_y * y_pace, z_exit + by_z * z_pace


@inner
def _span_in_grid(grid: Record, start: Vec, per_unit: Vec) -> tuple[float, float]:
    """The distances between which a ray is safely inside the grid, which has a margin round all faces."""
    enter, leave = 0.0, FAR
    for axis in range(3):
        one = (grid.origin[axis] + 1.0 - start[axis]) * per_unit[axis]
        other = (grid.origin[axis] + grid.counts[axis] * grid.cell - 1.0 - start[axis]) * per_unit[axis]
        enter, leave = max(enter, min(one, other)), min(leave, max(one, other))
    return enter, leave


@inner
def _axis_walk(
    grid: Record, axis: int, cell: int, start: float, per_unit: float, stride: int
) -> tuple[float, float, int]:
    """Returns, along one axis, the distance to the first border, that between borders, and the step in cells."""
    if not abs(per_unit) < FAR:
        return FAR, 0.0, 0
    border = grid.origin[axis] + (cell + (per_unit > 0)) * grid.cell
    return (border - start) * per_unit, grid.cell * abs(per_unit), stride if per_unit > 0 else -stride


@inner
def intersect_box(low: Vec, high: Vec, start: Vec, direction: Vec) -> tuple[float, Vec]:
    """The distance at which a ray enters a box, or infinity, and the normal there."""
    enter, leave, normal = 0.0, np.inf, ZERO
    for axis in range(3):
        if abs(direction[axis]) < 1e-12:
            if not low[axis] <= start[axis] <= high[axis]:
                return np.inf, ZERO
            continue
        one, other = (low[axis] - start[axis]) / direction[axis], (high[axis] - start[axis]) / direction[axis]
        if min(one, other) > enter:
            back = -math.copysign(1.0, direction[axis])
            enter, normal = min(one, other), (back * (axis == 0), back * (axis == 1), back * (axis == 2))
        leave = min(leave, max(one, other))
    return (enter if 0.0 < enter <= leave else np.inf), normal


@inner
def intersect_cylinder(centre: Vec, radius: float, half_height: float, start: Vec, direction: Vec) -> float:
    """The distance at which a ray enters an upright cylinder: zero from inside, infinity for a miss."""
    x, y, z = sub(start, centre)
    enter, leave = 0.0, np.inf
    level = direction[0] ** 2 + direction[1] ** 2
    outside = x * x + y * y - radius * radius
    if level > 1e-12:
        toward = -(x * direction[0] + y * direction[1])
        spread = toward * toward - level * outside
        if spread < 0.0:
            return np.inf
        enter, leave = max((toward - math.sqrt(spread)) / level, 0.0), (toward + math.sqrt(spread)) / level
    elif outside > 0.0:
        return np.inf
    if abs(direction[2]) > 1e-12:
        one, other = (-half_height - z) / direction[2], (half_height - z) / direction[2]
        enter, leave = max(enter, min(one, other)), min(leave, max(one, other))
    elif abs(z) > half_height:
        return np.inf
    return enter if enter <= leave else np.inf
