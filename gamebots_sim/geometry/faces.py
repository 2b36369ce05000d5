"""Turns a level's triangles into faces, which are what rays and bodies are tested against.

A face is one triangle, or two that make a parallelogram. A joined pair needs one test in place of two.
"""

import numpy as np

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import BOOL, INT, REAL, VECTOR, Array, Record, record
from gamebots_client.kernels.vectors import Vec, dot, vec

WALKABLE_NORMAL_Z = 0.7  # A face can be walked on if its normal's z is at least this: a slope of about 45 degrees.
SLACK = 1e-9  # A tolerance that closes the cracks between neighbouring faces.

FACE = record(
    normal=VECTOR,  # The normal never points down, and faces are two-sided.
    height=REAL,  # The plane's distance from the origin along its normal.
    # `dot(u, point) - u_offset` is a point's coordinate along one side of the face, from 0 to 1, and `v` gives the same
    # along the other side. Their sum is at most `most`: 1 on a triangle, and 2 on a parallelogram.
    u=VECTOR,
    u_offset=REAL,
    v=VECTOR,
    v_offset=REAL,
    most=REAL,
    flat_lengths=(REAL, 3),  # The horizontal lengths of u, of v and of their sum.
    tilt=REAL,  # The horizontal length of the normal.
    sides=INT,
    walkable=BOOL,
    is_box=BOOL,  # Whether the face is a rectangle along the axes, and so fills its bounding box.
    low=VECTOR,
    high=VECTOR,
    corners=(REAL, (4, 3)),  # A triangle repeats its first corner.
    spare=(REAL, 4),  # Padding, up to five cache lines.
)


def _normals(triangles: Array) -> tuple[Array, Array]:
    """Return each triangle's unscaled normal, and the square of that normal's length."""
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    return normals, np.einsum("ij,ij->i", normals, normals)


def has_area(triangles: Array) -> Array:
    """Return, for each triangle, whether it has an area, and is not just a line or a point."""
    return _normals(triangles)[1] > 1e-10


def upward_normals(triangles: Array) -> Array:
    """Return the triangles' unit normals, turned so that none points down. Each triangle must have an area."""
    normals, squares = _normals(triangles)
    return normals / np.sqrt(squares)[:, None] * np.where(normals[:, 2:] < 0, -1, 1)


def floors_and_walls(triangles: Array) -> tuple[Array, Array]:
    """Split triangles into those that are flat enough to walk on and the rest. Any without an area are dropped."""
    triangles = triangles[has_area(triangles)]
    walkable = upward_normals(triangles)[:, 2] >= WALKABLE_NORMAL_Z
    return triangles[walkable], triangles[~walkable]


def make_faces(triangles: Array) -> Array:
    """Build the FACE records of these triangles, dropping any that have no area.

    Two consecutive triangles (a, b, c) and (a, c, d) become one face if abcd is a parallelogram.
    """
    triangles = triangles[has_area(triangles)]
    a, b, c = triangles.transpose(1, 0, 2)
    joined = np.append((triangles[1:] == np.stack([a, c, a + c - b], axis=1)[:-1]).all(axis=(1, 2)), False)
    joined[1:] &= ~joined[:-1]
    kept = ~np.roll(joined, 1)
    a, b, c, joined = a[kept], b[kept], c[kept], joined[kept]
    last = np.where(joined[:, None], a + c - b, c)
    normals, squares = _normals(triangles[kept])
    faces = np.zeros(len(a), FACE)
    faces["u"], faces["v"] = np.cross(last - a, normals) / squares[:, None], np.cross(normals, b - a) / squares[:, None]
    faces["normal"] = upward_normals(triangles[kept])
    for plane, constant in (("normal", "height"), ("u", "u_offset"), ("v", "v_offset")):
        faces[constant] = np.einsum("ij,ij->i", faces[plane], a)
    axes = np.stack([faces["normal"], faces["u"], faces["v"], faces["u"] + faces["v"]], axis=1)
    lengths = np.sqrt(axes[..., 0] ** 2 + axes[..., 1] ** 2)
    faces["tilt"], faces["flat_lengths"] = lengths[:, 0], lengths[:, 1:]
    faces["most"], faces["sides"] = 1.0 + joined + SLACK, 3 + joined
    faces["corners"] = np.stack([a, b, c, np.where(joined[:, None], last, a)], axis=1)
    faces["low"], faces["high"] = faces["corners"].min(axis=1), faces["corners"].max(axis=1)
    faces["walkable"] = faces["normal"][:, 2] >= WALKABLE_NORMAL_Z
    faces["is_box"] = joined & (np.count_nonzero(b - a, axis=1) == 1) & (np.count_nonzero(last - a, axis=1) == 1)
    return faces


@inner
def is_on_face(face: Record, point: Vec) -> bool:
    """Return whether a point in the face's plane lies within the face.

    The tests are joined with `&`, because their outcomes are nearly random and branches on them would be mispredicted.
    """
    u, v = dot(vec(face.u), point) - face.u_offset, dot(vec(face.v), point) - face.v_offset
    return (min(u, v) >= -SLACK) & (max(u, v) <= 1.0 + SLACK) & (u + v <= face.most)


@inner
def may_meet_cylinder(face: Record, centre: Vec, radius: float, bottom: float, top: float) -> bool:
    """Return False if a face certainly misses an upright cylinder, and True if an exact test is needed.

    The face misses if the cylinder is wholly beyond its plane, or beyond a plane through one of its sides.
    """
    middle, half = (centre[0], centre[1], (top + bottom) / 2), (top - bottom) / 2 + 1e-6
    off = abs(dot(vec(face.normal), middle) - face.height) - radius * face.tilt - half * face.normal[2]
    u, v = dot(vec(face.u), middle) - face.u_offset, dot(vec(face.v), middle) - face.v_offset
    off_u = abs(u - 0.5) - 0.5 - radius * face.flat_lengths[0] - half * abs(face.u[2])
    off_v = abs(v - 0.5) - 0.5 - radius * face.flat_lengths[1] - half * abs(face.v[2])
    off_both = u + v - face.most - radius * face.flat_lengths[2] - half * abs(face.u[2] + face.v[2])
    return max(max(off, off_both), max(off_u, off_v)) <= SLACK
