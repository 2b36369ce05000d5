"""Builds the trees of a level's triangles, and keeps those of a large level in the cache folder."""

import hashlib
from pathlib import Path

import numpy as np

from gamebots_client.kernels.cached_arrays import cached_arrays
from gamebots_client.kernels.records import INT, Array
from gamebots_sim.geometry.faces import FACE
from gamebots_sim.geometry.layers import with_sight
from gamebots_sim.geometry.tree import NODE, SCRATCH, VISIT, Geometry, aligned, build_geometry

LARGE = 20_000  # Triangles. The trees of a smaller level are built in a tenth of a second or so.


def geometry_of(for_bodies: Array, for_sight: Array | None, terrain: Array) -> Geometry:
    """Return the geometry of a level's triangles. With none `for_sight`, rays meet those that bodies do."""

    def build() -> Geometry:
        geometry = build_geometry(for_bodies)
        return geometry if for_sight is None else with_sight(geometry, for_sight, terrain)

    sets = [for_bodies] if for_sight is None else [for_bodies, for_sight, terrain]
    if sum(map(len, sets)) < LARGE:
        return build()
    digest = hashlib.sha256(str([len(triangles) for triangles in sets]).encode())
    for triangles in sets:
        digest.update(np.ascontiguousarray(triangles, float).tobytes())
    return _from_arrays(*cached_arrays(Path(__file__), digest.hexdigest(), lambda: _as_arrays(build())))


def _as_arrays(geometry: Geometry) -> list[Array]:
    """Return what must be saved of a geometry. Records are saved as bytes, since a file loses their alignment."""
    counts = len(geometry.stack), len(geometry.visits), geometry.body_root, geometry.has_one_sided
    tables = [table.view(np.uint8) for table in (geometry.faces, geometry.nodes)]
    return [*tables, geometry.shortcuts, np.array([*geometry.grid, geometry.padding]), np.array(counts)]


def _from_arrays(faces: Array, nodes: Array, shortcuts: Array, lengths: Array, counts: Array) -> Geometry:
    x, y, z, cells_per_unit, padding = lengths.tolist()
    stack_size, visits_size, body_root, has_one_sided = counts.tolist()
    return Geometry(
        aligned(faces.view(FACE)),
        aligned(nodes.view(NODE)),
        shortcuts,
        (x, y, z, cells_per_unit),
        padding,
        np.zeros(stack_size, VISIT),
        np.zeros(visits_size, INT),
        np.zeros(1, SCRATCH),
        body_root=body_root,
        has_one_sided=bool(has_one_sided),
    )
