"""Joins pairs of triangles into quadrilaterals, which describe the same surface with fewer faces."""

import numpy as np

from gamebots_client.kernels.records import Array

FLATNESS = 1e-3  # Two triangles lie in one plane if each one's far corner is within this many UU of the other's plane.
LEAST_TURN = 0.01  # The sine of the least angle by which a quadrilateral's outline must turn at each corner.


def join_triangles(triangles: Array) -> tuple[Array, Array]:
    """Join each triangle to a neighbour with which it makes a flat, convex quadrilateral, if it has one.

    Longer shared edges are taken first, since those are usually the diagonals along which a surface was cut up.

    Returns:
        Four corners for each face, in order round it, where a lone triangle repeats its first. Then whether each face
        is a joined pair.
    """
    pairs, corners = _neighbours(triangles)
    fits = _is_flat_and_convex(corners)
    pairs, corners = pairs[fits], corners[fits]
    is_taken = [False] * len(triangles)
    chosen = []
    longest_first = np.argsort(-np.linalg.norm(corners[:, 2] - corners[:, 0], axis=1), kind="stable")
    for number, (one, other) in zip(longest_first.tolist(), pairs[longest_first].tolist()):
        if not (is_taken[one] or is_taken[other]):
            is_taken[one] = is_taken[other] = True
            chosen.append(number)
    lone = triangles[~np.array(is_taken, bool)][:, [0, 1, 2, 0]]
    return np.concatenate([corners[chosen], lone]), np.arange(len(chosen) + len(lone)) < len(chosen)


def _neighbours(triangles: Array) -> tuple[Array, Array]:
    """Return the pairs of triangles that share an edge, and each pair's four corners. That edge joins 0 and 2."""
    places = np.ascontiguousarray(triangles.reshape(-1, 3) + 0.0)  # Adding zero turns -0.0 into 0.0.
    vertices = np.unique(places.view(f"V{places.itemsize * 3}"), return_inverse=True)[1].reshape(-1, 3)
    starts, ends = vertices.ravel(), np.roll(vertices, -1, axis=1).ravel()
    keys = np.minimum(starts, ends) * len(places) + np.maximum(starts, ends)
    order = np.argsort(keys, kind="stable")
    is_shared = keys[order[1:]] == keys[order[:-1]]
    (one, edge), (other, other_edge) = np.divmod(order[:-1][is_shared], 3), np.divmod(order[1:][is_shared], 3)
    outline = [(one, edge), (one, edge + 2), (one, edge + 1), (other, other_edge + 2)]
    corners = np.stack([triangles[triangle, corner % 3] for triangle, corner in outline], axis=1)
    return np.stack([one, other], axis=1), corners


def _is_flat_and_convex(corners: Array) -> Array:
    sides = np.roll(corners, -1, axis=1) - corners
    directions = sides / np.linalg.norm(sides, axis=2, keepdims=True)
    turns = np.cross(directions, np.roll(directions, -1, axis=1))
    sines = np.linalg.norm(turns, axis=2)
    turns_one_way = (np.einsum("ijk,ik->ij", turns, turns[:, 0]) > 0).all(axis=1)
    # A turn is at right angles to the plane of two sides. The next side leaves that plane by this, times the sine.
    warps = np.abs(np.einsum("ijk,ijk->ij", turns, np.roll(sides, -2, axis=1)))
    return turns_one_way & ((sines >= LEAST_TURN) & (warps <= FLATNESS * sines)).all(axis=1)
