"""A level's triangles with two uniform grids over them: one for rays, and one with a body's margin."""

import math
from typing import NamedTuple

import numpy as np

from gamebots_client.kernels.jit import inner, kernel
from gamebots_client.kernels.records import BOOL, INT, REAL, VECTOR, Array, Record, record
from gamebots_client.kernels.vectors import Vec, dot, offset, sub, vec

WALKABLE_NORMAL_Z = 0.7
RAY_GRID, BODY_GRID = 0, 1
RAY_MARGIN = (0.01, 0.01, 0.01)
BODY_MARGIN = (26.0, 26.0, 110.0)  # During one move, a body can meet only faces within this many UU of its centre.
CELLS_PER_FACE = 14  # This is the best trade between stepping through cells and testing faces.
FEW_CELLS = 100_000  # A level of few, large faces may have this many, to keep its cells small.

MAX_CELLS = 4_000_000

FACE = record(
    normal=VECTOR,  # The normal never points down, and faces are two-sided.
    height=REAL,  # This is the height of the plane along its normal.
    # Two planes that give the barycentric coordinates of a point on the face.
    u=VECTOR,
    u_offset=REAL,
    v=VECTOR,
    v_offset=REAL,
    low=VECTOR,
    high=VECTOR,
    walkable=BOOL,
    corners=(REAL, (3, 3)),
)
# What a ray needs of a face. Two that make a parallelogram are one quad, in which u + v may reach 2.
QUAD = record(normal=VECTOR, height=REAL, u=VECTOR, u_offset=REAL, v=VECTOR, v_offset=REAL, most=REAL)
SLACK = 1e-9  # This closes the cracks between neighbouring faces.
# Cell c lists the quads or the faces cells[cells[first + c] : cells[first + c + 1]].
GRID = record(origin=VECTOR, cell=REAL, counts=(INT, 3), first=INT)


class Geometry(NamedTuple):
    faces: Array
    quads: Array
    grids: Array
    cells: Array
    heights: tuple[float, float]  # These are the lowest and the highest of all the corners.


def build_geometry(triangles: Array) -> Geometry:
    faces = _describe(np.asarray(triangles, float))
    low, high = faces["low"].min(axis=0), faces["high"].max(axis=0)
    volume = float(np.prod(high - low + 2 * np.array(BODY_MARGIN)))
    # The number of cells follows the number of faces, however far out one stray vertex lies.
    cell = float(np.clip((volume / (CELLS_PER_FACE * len(faces))) ** (1 / 3), 40.0, 256.0))
    cell = max(cell, (volume / np.clip(CELLS_PER_FACE * len(faces), FEW_CELLS, MAX_CELLS)) ** (1 / 3))
    grids, index = np.zeros(2, GRID), np.zeros(0, INT)
    quads, quad_of_face = _join_into_quads(faces)
    plans = (RAY_MARGIN, cell, quad_of_face), (BODY_MARGIN, max(cell / 2, 40.0), np.arange(len(faces)))
    for grid, (margin, size, numbers) in zip(grids, plans):
        # The odd offset keeps walls at round coordinates off the cells' borders, where two cells would list them.
        grid.origin, grid.cell, grid.first = low - BODY_MARGIN - 0.37, size, len(index)
        grid.counts = np.ceil((high + BODY_MARGIN - grid.origin) / size)
        counts = np.zeros(int(np.prod(grid.counts)), INT)
        _file_faces(faces, numbers, grid, margin, (counts, np.full_like(counts, -1)), index[:0])
        bounds = (len(index) + len(counts) + 1 + np.concatenate([[0], np.cumsum(counts)])).astype(INT)
        index = np.concatenate([index, bounds, np.zeros(counts.sum(), INT)])
        _file_faces(faces, numbers, grid, margin, (bounds[:-1].copy(), np.full_like(counts, -1)), index)
    return Geometry(faces, quads, grids, index, (float(low[2]), float(high[2])))


def _join_into_quads(faces: Array) -> tuple[Array, Array]:
    """The quads, and each face's. Faces (a, b, c) and (a, c, d) in a row are joined if d is opposite b."""
    one, other = faces[:-1], faces[1:]
    a, b, c = one["corners"].transpose(1, 0, 2)
    joined = (other["corners"] == np.stack([a, c, a + c - b], axis=1)).all(axis=(1, 2))
    joined &= (one["normal"] == other["normal"]).all(axis=1) & (one["height"] == other["height"])
    joined[1:] &= ~joined[:-1]
    first = np.concatenate([[True], ~joined])
    quads, whole = np.zeros(first.sum(), QUAD), np.append(joined, False)[first]
    for name in ("normal", "height", "u", "u_offset", "v", "v_offset"):
        quads[name] = faces[name][first]
    quads["u"][whole] += quads["v"][whole]
    quads["u_offset"][whole] += quads["v_offset"][whole]
    quads["most"] = 1.0 + whole + SLACK
    return quads, np.cumsum(first) - 1


def _normals(triangles: Array) -> tuple[Array, Array]:
    """Returns each triangle's unscaled normal, and the square of that normal's length."""
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    return normals, np.einsum("ij,ij->i", normals, normals)


def has_area(triangles: Array) -> Array:
    return _normals(triangles)[1] > 1e-10


def _describe(triangles: Array) -> Array:
    triangles = triangles[has_area(triangles)]
    normals, areas = _normals(triangles)
    areas = areas[:, None]
    a, b, c = triangles[:, 0], triangles[:, 1], triangles[:, 2]
    faces = np.zeros(len(triangles), FACE)
    faces["u"], faces["v"] = np.cross(c - a, normals) / areas, np.cross(normals, b - a) / areas
    faces["normal"] = normals / np.sqrt(areas) * np.where(normals[:, 2:] < 0, -1, 1)
    for plane, constant in (("normal", "height"), ("u", "u_offset"), ("v", "v_offset")):
        faces[constant] = np.einsum("ij,ij->i", faces[plane], a)
    faces["low"], faces["high"] = triangles.min(axis=1), triangles.max(axis=1)
    faces["walkable"] = faces["normal"][:, 2] >= WALKABLE_NORMAL_Z
    faces["corners"] = triangles
    return faces


@kernel
def _file_faces(
    faces: Array, numbers: Array, grid: Record, margin: Vec, state: tuple[Array, Array], index: Array
) -> None:
    """Step the cursor of each cell that a face comes near, once for a number. Given an index, also write that there."""
    cursors, newest = state
    half = (grid.cell / 2 + margin[0], grid.cell / 2 + margin[1], grid.cell / 2 + margin[2])
    for place in range(len(faces)):
        face, number = faces[place], numbers[place]
        x0, y0, z0 = cell_of(grid, sub(vec(face.low), margin))
        x1, y1, z1 = cell_of(grid, (face.high[0] + margin[0], face.high[1] + margin[1], face.high[2] + margin[2]))
        for x in range(x0, x1 + 1):
            for y in range(y0, y1 + 1):
                for z in range(z0, z1 + 1):
                    centre = (
                        grid.origin[0] + (x + 0.5) * grid.cell,
                        grid.origin[1] + (y + 0.5) * grid.cell,
                        grid.origin[2] + (z + 0.5) * grid.cell,
                    )
                    cell = cell_number(grid, x, y, z)
                    if newest[cell] != number and _overlaps_box(face, centre, half):
                        newest[cell] = number
                        if len(index):
                            index[cursors[cell]] = number
                        cursors[cell] += 1


@inner
def _overlaps_box(face: Record, centre: Vec, half: Vec) -> bool:
    """The separating axis test, given that the bounding boxes overlap."""
    if _separates(face, centre, half, vec(face.normal)):
        return False
    for corner in range(3):
        x, y, z = offset(face.corners[corner], face.corners[(corner + 1) % 3])
        for axis in ((0.0, -z, y), (z, 0.0, -x), (-y, x, 0.0)):
            if _separates(face, centre, half, axis):
                return False
    return True


@inner
def _separates(face: Record, centre: Vec, half: Vec, axis: Vec) -> bool:
    reach = abs(axis[0]) * half[0] + abs(axis[1]) * half[1] + abs(axis[2]) * half[2]
    low, high = np.inf, -np.inf
    for corner in range(3):
        place = dot(sub(vec(face.corners[corner]), centre), axis)
        low, high = min(low, place), max(high, place)
    return low > reach or high < -reach


@inner
def cell_of(grid: Record, point: Vec) -> tuple[int, int, int]:
    """The cell that holds a point, or the nearest one."""
    per_unit = 1.0 / grid.cell
    return (
        min(max(math.floor((point[0] - grid.origin[0]) * per_unit), 0), grid.counts[0] - 1),
        min(max(math.floor((point[1] - grid.origin[1]) * per_unit), 0), grid.counts[1] - 1),
        min(max(math.floor((point[2] - grid.origin[2]) * per_unit), 0), grid.counts[2] - 1),
    )


@inner
def cell_number(grid: Record, x: int, y: int, z: int) -> int:
    return (z * grid.counts[1] + y) * grid.counts[0] + x


@inner
def is_on_face(face: Record, point: Vec) -> bool:
    """The point must lie in the face's plane."""
    u = dot(vec(face.u), point) - face.u_offset
    v = dot(vec(face.v), point) - face.v_offset
    return (u >= -SLACK) & (v >= -SLACK) & (u + v <= 1.0 + SLACK)
