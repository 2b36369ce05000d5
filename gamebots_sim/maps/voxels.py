"""Turns a grid of air and solid cells into the triangles of its walls, floors and ceilings, with no gaps."""

from collections.abc import Sequence

import numpy as np

from gamebots_client.kernels.jit import kernel
from gamebots_client.kernels.records import Array


def surface_of(air: Array, borders: Sequence[Array]) -> Array:
    """Return the triangles of the surface between the air cells and the solid cells of a grid.

    Args:
        air: A boolean for each cell, indexed by x, y and z. Everything outside the grid is solid.
        borders: For each axis, the coordinates of the cells' edges, of which there is one more than there are cells.
    """
    triangles = []
    for axis in range(3):
        first, second = (axis + 1) % 3, (axis + 2) % 3
        layers = np.pad(air.transpose(axis, first, second), ((1, 1), (0, 0), (0, 0)))
        faces = np.ascontiguousarray(layers[1:] != layers[:-1])
        found = np.zeros((np.count_nonzero(faces), 5), np.int32)
        layer, u0, u1, v0, v1 = found[: _merge_rectangles(faces, found)].T
        corners = np.zeros((len(layer), 4, 3))
        corners[:, :, axis] = borders[axis][layer, None]
        corners[:, :, first] = borders[first][np.stack([u0, u1, u1, u0], axis=1)]
        corners[:, :, second] = borders[second][np.stack([v0, v0, v1, v1], axis=1)]
        triangles.append(split_quads(corners))
    return np.concatenate(triangles)


def split_quads(corners: Array) -> Array:
    """Cut each quadrilateral, given by its four corners, into two triangles."""
    return corners[:, [[0, 1, 2], [0, 2, 3]]].reshape(-1, 3, 3)


@kernel
def _merge_rectangles(faces: Array, found: Array) -> int:
    """Cover each layer's faces with a few rectangles, written to `found`, and return how many. This clears `faces`."""
    count = 0
    layers, rows, columns = faces.shape
    for layer in range(layers):
        for u0 in range(rows):
            for v0 in range(columns):
                if not faces[layer, u0, v0]:
                    continue
                u1, v1 = u0, v0 + 1
                while v1 < columns and faces[layer, u0, v1]:
                    v1 += 1
                while u1 < rows and faces[layer, u1, v0:v1].all():
                    faces[layer, u1, v0:v1] = False
                    u1 += 1
                for column, value in enumerate((layer, u0, u1, v0, v1)):
                    found[count, column] = value
                count += 1
    return count
