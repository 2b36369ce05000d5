"""Reads the vertices and polygons of a Wavefront OBJ file, or of a navmesh, which is written much like one."""

import re
from collections.abc import Iterator
from pathlib import Path

import mapbox_earcut
import numpy as np

from gamebots_client.kernels.records import Array
from gamebots_sim.errors import MapError
from gamebots_sim.maps.map_text import MAX_COORDINATE, read_map_text, refuse_decimal_comma

MAX_TRIANGLES = 2_000_000


def _statements(path: Path) -> Iterator[tuple[int, list[str]]]:
    """Yield each statement's line number and words. A backslash continues a line, and # begins a comment."""
    words: list[str] = []
    for number, line in enumerate(re.split(r"\r\n?|\n", read_map_text(path)), 1):
        text = line.partition("#")[0].rstrip()
        words += text.removesuffix("\\").split()
        if words and not text.endswith("\\"):
            yield number, words
            words = []


def read_mesh(path: Path, face_word: str, first_index: int) -> tuple[Array, Array]:
    """Read the vertices and polygons of a file, and cut the polygons into triangles.

    Args:
        path: An `.obj` or `.navmesh` file.
        face_word: The word that begins a polygon's line: `f` in an OBJ file, and `p` in a navmesh.
        first_index: The number of the first vertex: 1 in an OBJ file, and 0 in a navmesh.

    Returns:
        The vertices, and the triangles as rows of three vertex indices.

    Raises:
        MapError: The file cannot be read, is garbled or truncated, or exceeds the limits.
    """
    vertices: list[tuple[float, float, float]] = []
    faces: list[list[int]] = []
    triangles = 0
    for number, (word, *rest) in _statements(path):
        try:
            if word == "v":
                x, y, z, *_ = map(float, rest)  # A weight or a colour may follow.
                vertices.append((x, y, z))
            elif word == face_word:
                a, b, c, *more = (int(corner.partition("/")[0]) for corner in rest)
                # A negative index counts back from the newest vertex.
                faces.append([len(vertices) + one if one < 0 else one - first_index for one in (a, b, c, *more)])
                triangles += 1 + len(more)
        except ValueError:
            line = " ".join([word, *rest])
            refuse_decimal_comma(line, f"{path}, line {number},")
            raise MapError(f"{path}, line {number}, is cut short or garbled: {line[:60]!r}") from None
        if triangles > MAX_TRIANGLES:
            raise MapError(f"{path} has over {MAX_TRIANGLES:,} triangles, which is the limit")
    if not faces:
        raise MapError(f"{path} has no polygons; it may be truncated")
    if not all(0 <= corner < len(vertices) for face in faces for corner in face):
        raise MapError(f"{path} has a polygon whose vertex is missing; it may be truncated")
    places = np.array(vertices)
    if not (np.abs(places) < MAX_COORDINATE).all():
        raise MapError(f"{path} has a vertex that is not within {MAX_COORDINATE:g} units of the origin")
    # A navmesh's polygons are always convex.
    cut = [_triangulate(face, places) if face_word == "f" and len(face) > 3 else _fan(face) for face in faces]
    return places, np.array([corners for polygon in cut for corners in polygon])


def _fan(face: list[int]) -> list[tuple[int, int, int]]:
    return [(face[0], face[i], face[i + 1]) for i in range(1, len(face) - 1)]


def _triangulate(face: list[int], places: Array) -> list[tuple[int, int, int]]:
    """Cut a polygon into triangles: a fan if it is convex, and by ear clipping if a fan would cover a notch."""
    spokes = places[face[1:]] - places[face[0]]
    normals = np.cross(spokes[:-1], spokes[1:])
    normal = normals.sum(axis=0)
    if (normals @ normal >= -1e-9 * (normal @ normal)).all():
        return _fan(face)
    outline = np.delete(places[face], np.abs(normal).argmax(), axis=1)
    ears = mapbox_earcut.triangulate_float64(outline, np.array([len(face)], np.uint32)).reshape(-1, 3)
    return [(face[a], face[b], face[c]) for a, b, c in ears.tolist()] or _fan(face)
