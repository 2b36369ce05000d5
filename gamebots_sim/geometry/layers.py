"""Adds to a level's geometry what only some levels have: faces of their own for sight, shaped volumes, and zones."""

import functools
from collections.abc import Sequence

import numpy as np

from gamebots_client.kernels.records import INT, Array
from gamebots_client.kernels.vectors import Vec
from gamebots_sim.geometry.faces import FACE, make_faces
from gamebots_sim.geometry.lanes import LANES
from gamebots_sim.geometry.tree import SPLIT, VISIT, WAVE, Geometry, aligned, build_tree


def with_sight(geometry: Geometry, triangles: Array, terrain: Array) -> Geometry:
    """Return a geometry in which rays meet these triangles, and bodies still meet the old ones.

    `terrain` has more triangles, which stop only the rays that come from above.
    """
    ground = make_faces(terrain)
    ground["hit_below"] = 0.0
    sight = build_tree(aligned(make_faces(triangles), ground))
    # The faces for sight go first, since a line that has never been blocked remembers the first face as its blocker.
    for_bodies = geometry.nodes.copy()
    is_face = np.unpackbits(for_bodies["faces"][:, None], axis=1, bitorder="little")
    for_bodies["children"] += np.where(is_face, INT(len(sight.faces)), INT(len(sight.nodes)))
    depth = max(sight.depth, len(geometry.stack) // LANES)
    return geometry._replace(
        faces=aligned(sight.faces, geometry.faces),
        nodes=aligned(sight.nodes, for_bodies),
        shortcuts=geometry.shortcuts + INT(len(sight.nodes)),
        body_root=len(sight.nodes),
        has_one_sided=len(ground) > 0,
        stack=np.zeros(LANES * depth, VISIT),
        visits=np.zeros(WAVE * LANES * depth, INT),
    )


def as_bodies_meet_it(geometry: Geometry) -> Geometry:
    """Return a geometry in which a single ray meets what a body would, such as an invisible wall."""
    return geometry._replace(ray_root=geometry.body_root)


@functools.lru_cache(maxsize=256)
def faces_of_shape(triangles: tuple[tuple[Vec, Vec, Vec], ...]) -> Array:
    """Return the FACE records of the triangles that enclose a volume."""
    return make_faces(np.array(triangles, float)) if triangles else np.zeros(0, FACE)


def with_regions(
    geometry: Geometry, shapes: Sequence[Array], splits: Sequence[tuple[Vec, float, int, int]]
) -> Geometry:
    """Add the faces that enclose volumes, which come last and are in no tree, and the planes between the zones."""
    faces = aligned(geometry.faces, *shapes) if any(map(len, shapes)) else geometry.faces
    return geometry._replace(faces=faces, splits=np.array([tuple(split) for split in splits], SPLIT))
