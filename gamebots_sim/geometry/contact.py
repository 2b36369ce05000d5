"""What an upright cylinder meets among the triangles: the floor and ceiling over its disc, and the nearest wall."""

import math

import numpy as np

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import Record
from gamebots_client.kernels.vectors import ZERO, Vec, along, clamp, dot, flat, sub, vec
from gamebots_sim.geometry.grids import BODY_GRID, Geometry, cell_number, cell_of, is_on_face


@inner
def _entries_near(geometry: Geometry, centre: Vec) -> tuple[int, int]:
    grid = geometry.grids[BODY_GRID]
    x, y, z = cell_of(grid, centre)
    cell = grid.first + cell_number(grid, x, y, z)
    return geometry.cells[cell], geometry.cells[cell + 1]


@inner
def _is_beside(face: Record, centre: Vec, radius: float) -> bool:
    return (
        (face.low[0] > centre[0] + radius)
        | (face.high[0] < centre[0] - radius)
        | (face.low[1] > centre[1] + radius)
        | (face.high[1] < centre[1] - radius)
    )


@inner
def floor_and_ceiling(geometry: Geometry, centre: Vec, radius: float, knee: float) -> tuple[float, float]:
    """Returns the highest walkable surface over the disc up to the height `knee`, and the lowest one above it."""
    floor, ceiling = -np.inf, np.inf
    first, last = _entries_near(geometry, centre)
    for entry in range(first, last):
        face = geometry.faces[geometry.cells[entry]]
        if face.walkable and face.high[2] > floor and face.low[2] < ceiling and not _is_beside(face, centre, radius):
            low, high = _heights_over_disc(face, centre, radius)
            if high <= knee:
                floor = max(floor, high)
            elif low > knee:
                ceiling = min(ceiling, low)
    return floor, ceiling


@inner
def _heights_over_disc(face: Record, centre: Vec, radius: float) -> tuple[float, float]:
    """The lowest and highest point of the part of a face that is over a disc; infinite and reversed if none is."""
    nx, ny, nz = vec(face.normal)
    tilt = math.sqrt(nx * nx + ny * ny)
    middle = (centre[0], centre[1], (face.height - nx * centre[0] - ny * centre[1]) / nz)
    uphill = (-nx / tilt, -ny / tilt, tilt / nz) if tilt > 1e-9 else ZERO
    top, bottom = along(middle, uphill, radius), along(middle, uphill, -radius)
    has_top, has_bottom = is_on_face(face, top), is_on_face(face, bottom)
    if has_top and has_bottom:
        return bottom[2], top[2]
    low, high = bottom[2] if has_bottom else np.inf, top[2] if has_top else -np.inf
    for corner in range(3):
        start = vec(face.corners[corner])
        edge, away = sub(vec(face.corners[(corner + 1) % 3]), start), flat(sub(start, centre))
        size, toward = dot(flat(edge), edge), -dot(away, edge)
        spread = toward * toward - size * (dot(away, away) - radius * radius)
        if spread >= 0.0:
            enter, leave = max((toward - math.sqrt(spread)) / size, 0.0), min((toward + math.sqrt(spread)) / size, 1.0)
            if enter <= leave:
                one, other = start[2] + edge[2] * enter, start[2] + edge[2] * leave
                low, high = min(low, one, other), max(high, one, other)
    return low, high


@inner
def nearest_wall(geometry: Geometry, centre: Vec, radius: float, sole: float, knee: float, head: float) -> Vec:
    """From the nearest obstacle to the centre, on the flat; `radius` long if there is none within that.

    Steep faces obstruct from the height `sole` up to `head`, walkable ones from `knee`.
    """
    gap = (radius, 0.0, 0.0)
    first, last = _entries_near(geometry, centre)
    for entry in range(first, last):
        face = geometry.faces[geometry.cells[entry]]
        bottom = knee if face.walkable else sole
        if face.high[2] > bottom and face.low[2] < head and not _is_beside(face, centre, radius):
            gap = _shorter(gap, _gap_to_slice(face, centre, bottom, head))
    return gap


@inner
def _shorter(one: Vec, other: Vec) -> Vec:
    return other if dot(other, other) < dot(one, one) else one


@inner
def _gap_to_slice(face: Record, centre: Vec, bottom: float, top: float) -> Vec:
    """Walks round the polygon that is left of the face between two heights."""
    gap, first, last, started = (np.inf, 0.0, 0.0), ZERO, ZERO, False
    for corner in range(3):
        start = vec(face.corners[corner])
        edge = sub(vec(face.corners[(corner + 1) % 3]), start)
        enter, leave = 0.0, 1.0
        if abs(edge[2]) > 1e-9:
            one, other = (bottom - start[2]) / edge[2], (top - start[2]) / edge[2]
            enter, leave = max(min(one, other), 0.0), min(max(one, other), 1.0)
        elif not bottom <= start[2] <= top:
            continue
        if enter > leave:
            continue
        begin, end = along(start, edge, enter), along(start, edge, leave)
        if started:
            gap = _shorter(gap, _gap_to_segment(centre, last, begin))
        else:
            first, started = begin, True
        gap, last = _shorter(gap, _gap_to_segment(centre, begin, end)), end
    return _shorter(gap, _gap_to_segment(centre, last, first)) if started else gap


@inner
def _gap_to_segment(centre: Vec, start: Vec, end: Vec) -> Vec:
    edge, away = flat(sub(end, start)), flat(sub(centre, start))
    return along(away, edge, -clamp(dot(away, edge) / max(dot(edge, edge), 1e-12), 0.0, 1.0))
