"""Turns a level's triangles into faces, which are what rays and bodies are tested against.

A face is one triangle, or two that make a flat, convex quadrilateral. A joined pair needs one test in place of two.
"""

import numpy as np

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import BOOL, INT, REAL, VECTOR, Array, Record, record
from gamebots_client.kernels.vectors import Vec, dot, vec
from gamebots_sim.geometry.quadrilaterals import join_triangles

WALKABLE_NORMAL_Z = 0.7  # A face can be walked on if its normal's z is at least this: a slope of about 45 degrees.
SLACK = 1e-9  # A tolerance that closes the cracks between neighbouring faces.

FACE = record(
    normal=VECTOR,  # The normal never points down.
    height=REAL,  # The plane's distance from the origin along its normal.
    # `dot(u, point) - u_offset` is a point's coordinate along the face's first side, from 0 to 1, and `v` gives the
    # same along its last side. The other sides are where `u + u_slant * v` and `v + v_slant * u` reach 1. So both
    # slants are 0 on a parallelogram, and 1 on a triangle.
    u=VECTOR,
    u_offset=REAL,
    v=VECTOR,
    v_offset=REAL,
    u_slant=REAL,
    v_slant=REAL,
    tilt=REAL,  # The horizontal length of the normal.
    # A ray can hit the face only if its direction's dot product with the normal is below this. It is infinite on a
    # two-sided face, and 0 on one that stops only the rays from above.
    hit_below=REAL,
    # A ray reads only the two cache lines up to here, and a body that meets a box only the third.
    low=VECTOR,
    high=VECTOR,
    sides=INT,
    walkable=BOOL,
    is_box=BOOL,  # Whether the face is a rectangle along the axes, and so fills its bounding box.
    more_spare=REAL,
    flat_lengths=(REAL, 4),  # The horizontal lengths of u, of v, and of the two slanted sums.
    corners=(REAL, (4, 3)),  # A triangle repeats its first corner.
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
    """Build the FACE records of these triangles, dropping any that have no area."""
    corners, joined = join_triangles(triangles[has_area(triangles)])
    a, b, c, d = corners.transpose(1, 0, 2)
    last = np.where(joined[:, None], d, c)
    spanning = np.stack([a, b, last], axis=1)
    normals, squares = _normals(spanning)
    faces = np.zeros(len(a), FACE)
    u, v = np.cross(last - a, normals) / squares[:, None], np.cross(normals, b - a) / squares[:, None]
    faces["u"], faces["v"], faces["normal"] = u, v, upward_normals(spanning)
    for plane, constant in (("normal", "height"), ("u", "u_offset"), ("v", "v_offset")):
        faces[constant] = np.einsum("ij,ij->i", faces[plane], a)
    far_u, far_v = (np.einsum("ij,ij->i", axis, c - a)[joined] for axis in (u, v))
    faces["u_slant"] = faces["v_slant"] = 1.0
    faces["u_slant"][joined], faces["v_slant"][joined] = (1 - far_u) / far_v, (1 - far_v) / far_u
    axes = np.stack(
        [faces["normal"], u, v, u + faces["u_slant"][:, None] * v, v + faces["v_slant"][:, None] * u], axis=1
    )
    lengths = np.sqrt(axes[..., 0] ** 2 + axes[..., 1] ** 2)
    faces["tilt"], faces["flat_lengths"] = lengths[:, 0], lengths[:, 1:]
    faces["hit_below"] = np.inf
    faces["corners"], faces["sides"] = corners, 3 + joined
    faces["low"], faces["high"] = corners.min(axis=1), corners.max(axis=1)
    faces["walkable"] = faces["normal"][:, 2] >= WALKABLE_NORMAL_Z
    sides = corners - np.roll(corners, 1, axis=1)
    faces["is_box"] = (np.count_nonzero(sides, axis=2) == 1).all(axis=1)
    return faces


@inner
def is_on_face(face: Record, point: Vec) -> bool:
    """Return whether a point in the face's plane lies within the face.

    The tests are joined with `&`, because their outcomes are nearly random and branches on them would be mispredicted.
    """
    u, v = dot(vec(face.u), point) - face.u_offset, dot(vec(face.v), point) - face.v_offset
    return (min(u, v) >= -SLACK) & (max(u + face.u_slant * v, v + face.v_slant * u) <= 1.0 + SLACK)


@inner
def may_meet_cylinder(face: Record, centre: Vec, radius: float, bottom: float, top: float) -> bool:
    """Return False if a face certainly misses an upright cylinder, and True if an exact test is needed.

    The face misses if the cylinder is wholly beyond its plane, or beyond a plane through one of its sides.
    """
    middle, half = (centre[0], centre[1], (top + bottom) / 2), (top - bottom) / 2 + 1e-6
    off = abs(dot(vec(face.normal), middle) - face.height) - radius * face.tilt - half * face.normal[2]
    u, v = dot(vec(face.u), middle) - face.u_offset, dot(vec(face.v), middle) - face.v_offset
    reach, u_rise, v_rise = face.flat_lengths, face.u[2], face.v[2]
    before_u = -u - radius * reach[0] - half * abs(u_rise)
    before_v = -v - radius * reach[1] - half * abs(v_rise)
    past_u = u + face.u_slant * v - 1.0 - radius * reach[2] - half * abs(u_rise + face.u_slant * v_rise)
    past_v = v + face.v_slant * u - 1.0 - radius * reach[3] - half * abs(v_rise + face.v_slant * u_rise)
    return max(off, max(max(before_u, before_v), max(past_u, past_v))) <= SLACK
