"""Where a ray first meets the triangles, a box or a cylinder. Directions are unit vectors."""

import math

import numpy as np

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import Record
from gamebots_client.kernels.vectors import ZERO, Vec, along, dot, sub, vec
from gamebots_sim.space.geometry import RAY_GRID, Geometry, cell_number, cell_of, is_on_face

NO_FACE = -1


@inner
def meet_face(face: Record, start: Vec, direction: Vec, reach: float) -> float:
    """The distance to one face, or `reach`."""
    normal = vec(face.normal)
    distance = (face.height - dot(normal, start)) / dot(normal, direction)
    hit = (distance > 0.0) & (distance < reach) and is_on_face(face, along(start, direction, distance))
    return distance if hit else reach


@inner
def meet_faces(geometry: Geometry, start: Vec, direction: Vec, reach: float) -> tuple[float, int]:
    """The distance to the first face and its number, or `reach` and NO_FACE. Walks the grid cell by cell."""
    grid, index = geometry.grids[RAY_GRID], geometry.cells
    x, y, z = cell_of(grid, start)
    cell = grid.first + cell_number(grid, x, y, z)
    x_exit, x_pace, x_left, x_step = _axis_walk(grid, 0, x, start[0], direction[0])
    y_exit, y_pace, y_left, y_step = _axis_walk(grid, 1, y, start[1], direction[1])
    z_exit, z_pace, z_left, z_step = _axis_walk(grid, 2, z, start[2], direction[2])
    y_step *= grid.counts[0]
    z_step *= grid.counts[0] * grid.counts[1]
    nearest, found = reach, NO_FACE
    while True:
        for entry in range(index[cell], index[cell + 1]):
            distance = meet_face(geometry.faces[index[entry]], start, direction, nearest)
            if distance < nearest:
                nearest, found = distance, index[entry]
        if nearest <= min(x_exit, y_exit, z_exit):
            return nearest, found
        if x_exit <= y_exit and x_exit <= z_exit:
            x_left -= 1
            cell, x_exit = cell + x_step, x_exit + x_pace if x_left else np.inf
        elif y_exit <= z_exit:
            y_left -= 1
            cell, y_exit = cell + y_step, y_exit + y_pace if y_left else np.inf
        else:
            z_left -= 1
            cell, z_exit = cell + z_step, z_exit + z_pace if z_left else np.inf


@inner
def _axis_walk(grid: Record, axis: int, cell: int, start: float, direction: float) -> tuple[float, float, int, int]:
    """Along one axis: the distance to the first border, that between borders, how many there are, and the step.

    The outermost cells reach to infinity, so a ray may start or end outside the grid.
    """
    forward = direction > 0
    left = grid.counts[axis] - 1 - cell if forward else cell
    if left == 0 or not abs(direction) > 1e-12:
        return np.inf, np.inf, 0, 0
    border = grid.origin[axis] + (cell + forward) * grid.cell
    per_unit = 1.0 / direction
    return (border - start) * per_unit, grid.cell * abs(per_unit), left, 1 if forward else -1


@inner
def meet_box(low: Vec, high: Vec, start: Vec, direction: Vec) -> tuple[float, Vec]:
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
def meet_cylinder(centre: Vec, radius: float, half_height: float, start: Vec, direction: Vec) -> float:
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
