"""Reads the three kinds of shape in the game's files: models, static meshes and terrain.

Each gives triangles, as an array whose axes are triangle, corner and coordinate.
"""

from typing import NamedTuple

import numpy as np

from gamebots_client.kernels.records import Array
from gamebots_client.kernels.vectors import Vec
from gamebots_sim.maps.level_files.binary import Reader
from gamebots_sim.maps.level_files.packages import NOTHING, Package
from gamebots_sim.maps.level_files.properties import LARGEST_NUMBER, Properties, read_object

MAX_TRIANGLES = 1_000_000  # In one shape, and in a whole level.
BOX_BYTES, SPHERE_BYTES = 25, 16
NOT_SOLID = 0x8  # A flag of a model's surface.
NO_CHILD = -1
FIRST_WITH_COLLISION_TRIANGLES = 126  # The version of the format.
NO_TRIANGLES = np.zeros((0, 3, 3))


class Node(NamedTuple):
    """One node of a model: a plane that divides space, and the convex polygon that lies in it, if there is one.

    Each pair has the side behind the plane first. A side with NO_CHILD is not divided further, and lies in its zone.
    """

    normal: Vec
    distance: float
    children: tuple[int, int]
    zones: tuple[int, int]
    surface: int
    first_vert: int
    vert_count: int


class Model(NamedTuple):
    """A binary space partition (BSP): the level's own walls, a volume's shape, or a mesh's simple collision shape.

    Attributes:
        points: The corners of its polygons, among which some are unused.
        nodes: The tree, with its root first.
        surface_flags: The flags of each surface.
        triangles: All its polygons, cut into triangles.
        triangle_nodes: The index of each triangle's node.
        zone_actors: For each zone, a reference to its `ZoneInfo` or NOTHING.
    """

    points: Array
    nodes: list[Node]
    surface_flags: list[int]
    triangles: Array
    triangle_nodes: Array
    zone_actors: list[int]

    def solid(self) -> Array:
        """Return whether each triangle blocks anything."""
        blocks = np.array([not self.surface_flags[node.surface] & NOT_SOLID for node in self.nodes], bool)
        return blocks[self.triangle_nodes]

    def zones(self) -> Array:
        """Return the zone that each triangle faces."""
        return np.array([node.zones[1] for node in self.nodes], int)[self.triangle_nodes]


class Mesh(NamedTuple):
    """A static mesh, in its own coordinates.

    Attributes:
        vertices: All its vertices.
        triangles: Its collision triangles.
        for_bodies: The triangles that stop a body. They are those of a simpler model if the mesh says so.
        for_sight: The same for a line of sight.
    """

    vertices: Array
    triangles: Array
    for_bodies: Array
    for_sight: Array


def read_model(package: Package, reference: int) -> Model:
    """Read an export of the class `Model`."""
    data = _read_as("Model", package, reference)[1]
    data.take(BOX_BYTES + SPHERE_BYTES)
    data.skip_array(12)  # Directions.
    points = data.array("<f4", 3)
    nodes = [_read_node(data) for _ in data.entries()]
    surface_flags = [_read_surface(data) for _ in data.entries()]
    verts = np.array([(data.index(), data.index())[0] for _ in data.entries()], int)
    data.take(4)
    zone_actors = [(data.index(), data.take(20))[0] for _ in data.entries(data.integer())]
    if not all(0 <= node.surface < len(surface_flags) for node in nodes):
        raise data.damaged("has a polygon without a surface")
    counts = np.array([max(node.vert_count - 2, 0) for node in nodes], int)
    _check_count(counts.sum(), data)
    # A polygon is cut into a fan of triangles round its first corner.
    owners = np.repeat(np.arange(len(nodes)), counts)
    firsts = np.array([node.first_vert for node in nodes], int)[owners]
    steps = np.arange(len(owners)) - (np.cumsum(counts) - counts)[owners]
    corners = _looked_up(verts, np.column_stack([firsts, firsts + steps + 1, firsts + steps + 2]), data)
    return Model(points, nodes, surface_flags, _triangles(points, corners, data), owners, zone_actors)


def _read_node(data: Reader) -> Node:
    x, y, z, distance = data.unpack("4f9x")
    first_vert, surface, back, front = data.index(), data.index(), data.index(), data.index()
    for _ in range(3):  # A coplanar node, and two bounds.
        data.index()
    back_zone, front_zone, vert_count = data.unpack("16x3B20x")
    return Node((x, y, z), distance, (back, front), (back_zone, front_zone), surface, first_vert, vert_count)


def _read_surface(data: Reader) -> int:
    data.index()  # Its material.
    flags = data.integer()
    for _ in range(6):
        data.index()
    data.take(20)
    return flags


def read_mesh(package: Package, reference: int) -> Mesh:
    """Read an export of the class `StaticMesh`."""
    properties, data = _read_as("StaticMesh", package, reference)
    data.take(BOX_BYTES + SPHERE_BYTES)
    sections = [data.unpack("4xH6xH") for _ in data.entries()]  # Each one's first index, and its number of triangles.
    data.take(BOX_BYTES)
    vertices = data.array("<f4", 6)[:, :3]  # Each has a normal too.
    data.take(4)
    for _ in range(2):  # Colours.
        data.skip_array(4)
        data.take(4)
    for _ in data.entries():  # Texture coordinates.
        data.skip_array(8)
        data.take(8)
    indices = data.array("<u2", 1)[:, 0]
    data.take(4)
    data.skip_array(2)  # The edges of a wireframe.
    data.take(4)
    collision_model = data.index()
    if package.version >= FIRST_WITH_COLLISION_TRIANGLES:
        data.skip_array(32)  # A tree over the triangles.
        corners = data.array("<u2", 4)[:, :3]
    else:
        colliding = [
            section for section, one in zip(sections, properties.lists("Materials")) if one.flag("EnableCollision")
        ]
        corners = _corners_of(colliding, indices, data)
    triangles = simple = _triangles(vertices, corners, data)
    if collision_model != NOTHING:
        simple = read_model(package, collision_model).triangles
    simple_for_bodies = properties.flag("UseSimpleBoxCollision") or not properties.has("UseSimpleBoxCollision")
    for_sight = simple if properties.flag("UseSimpleLineCollision") else triangles
    return Mesh(vertices, triangles, simple if simple_for_bodies else triangles, for_sight)


def _corners_of(sections: list[tuple[int, ...]], indices: Array, data: Reader) -> Array:
    _check_count(sum(count for _, count in sections), data)
    places = [np.arange(first, first + 3 * count) for first, count in sections]
    return _looked_up(indices, np.concatenate([np.zeros(0, int), *places]), data).reshape(-1, 3)


def read_terrain(properties: Properties, data: Reader) -> Array:
    """Read the triangles of a `TerrainInfo`, in the level's coordinates, from the data after its properties."""
    for _ in data.entries():  # Its sectors.
        data.index()
    vertices = data.array("<f4", 3)
    data.take(8)
    data.skip_array(24)  # Normals.
    width, height = data.unpack("96x2i")
    if min(width, height) < 0 or width * height != len(vertices):
        raise data.damaged("has a grid that does not fit its vertices")
    if len(vertices) > 2 * MAX_TRIANGLES:
        raise data.damaged(f"has a grid of over {2 * MAX_TRIANGLES:,} vertices, which is the limit")
    if not len(vertices):
        return NO_TRIANGLES
    # A square has the number of its lowest corner.
    squares = np.arange(len(vertices)).reshape(height, width)[:-1, :-1].ravel()
    squares = squares[_bits(properties.words("QuadVisibilityBitmap"), len(vertices), True)[squares]]
    turned = _bits(properties.words("EdgeTurnBitmap"), len(vertices), False)[squares]
    usual = np.array([[0, 1, width + 1], [0, width + 1, width]])
    other = np.array([[0, 1, width], [1, width + 1, width]])
    corners = squares[:, None, None] + np.where(turned[:, None, None], other, usual)
    return _triangles(vertices, corners.reshape(-1, 3), data)


def _bits(words: Array | None, count: int, default: bool) -> Array:
    if words is None:
        return np.full(count, default)
    return np.unpackbits(np.append(words, np.zeros(1, "<u4")).view(np.uint8), count=count, bitorder="little") > 0


def _read_as(class_name: str, package: Package, reference: int) -> tuple[Properties, Reader]:
    if package.class_name(reference).lower() != class_name.lower():
        raise package.damaged(f"{package.entry(reference).name!r:.60} is used as a {class_name}, and is none")
    return read_object(package, reference)


def _check_count(triangles: int, data: Reader) -> None:
    if triangles > MAX_TRIANGLES:
        raise data.damaged(f"has over {MAX_TRIANGLES:,} triangles, which is the limit")


def _looked_up(table: Array, places: Array, data: Reader) -> Array:
    if places.size and not 0 <= places.min() <= places.max() < len(table):
        raise data.damaged("has a polygon with a corner that does not exist")
    return table[places]


def _triangles(vertices: Array, corners: Array, data: Reader) -> Array:
    _check_count(len(corners), data)
    triangles = _looked_up(vertices, corners, data)
    if not (np.abs(triangles) <= LARGEST_NUMBER).all():
        raise data.damaged("has a corner that is out of range")
    return triangles.astype(float)
