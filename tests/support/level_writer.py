"""Writes level files in the game's format, so that the reader can be tested without the game.

It follows the reference's description of the format, and shares no code with the reader.
"""

import itertools
import struct
from typing import NamedTuple

import numpy as np

HAS_STACK = 0x02000000


def index(value):
    size = abs(value)
    data = bytearray([(0x80 if value < 0 else 0) | size & 0x3F | (0x40 if size >> 6 else 0)])
    size >>= 6
    while size:
        data.append(size & 0x7F | (0x80 if size >> 7 else 0))
        size >>= 7
    return bytes(data)


def string(text):
    if max(map(ord, text), default=0) < 256:
        return index(len(text) + 1) + text.encode("latin-1") + b"\0"
    data = (text + "\0").encode("utf-16-le")
    return index(-len(data) // 2) + data


def array(entries):
    entries = list(entries)
    return index(len(entries)) + b"".join(entries)


def numbers(values, kind):
    values = np.asarray(values, kind)
    return index(len(values)) + values.tobytes()


class Ref(int):
    """A reference, as a property's value."""


class Byte(int):
    """A byte, as a property's value."""


class Name(str):
    """A name, as a property's value."""


class Rotator(NamedTuple):
    pitch: int = 0
    yaw: int = 0
    roll: int = 0


class Package:
    """Collects objects. A property's value is typed by its Python type, and a dictionary is a fixed array."""

    def __init__(self, version=128):
        self.version = version
        self.names, self.imports, self.exports = {"None": 0}, {}, []

    def name(self, text):
        return index(self.names.setdefault(text, len(self.names)))

    def imported(self, class_name, path):
        outer, _, name = path.rpartition(".")
        key = class_name, self.imported("Package", outer) if outer else 0, name
        return Ref(-1 - self.imports.setdefault(key, len(self.imports)))

    def add(self, class_name, name, data=b"", outer=0, flags=0, parent=0, **properties):
        """Add an export. `class_name` may be a path, a reference, or None for a class."""
        kind = class_name or 0
        if isinstance(class_name, str):
            kind = self.imported("Class", class_name if "." in class_name else f"Engine.{class_name}")
        export = {"kind": kind, "parent": parent, "outer": outer, "name": name, "flags": flags}
        self.exports.append(export | {"properties": properties, "data": data})
        return Ref(len(self.exports))

    def properties_of(self, reference):
        return self.exports[reference - 1]["properties"]

    def properties(self, values):
        fixed = {name: value if isinstance(value, dict) else {0: value} for name, value in values.items()}
        found = [self._property(name, *pair) for name, value in fixed.items() for pair in value.items()]
        return b"".join(found) + self.name("None")

    def _property(self, name, position, value):
        if isinstance(value, bool):
            return self.name(name) + bytes([3 | 5 << 4 | value << 7, 0])
        kind, structure, data = self._value(value)
        sizes = {1: 0, 2: 1, 4: 2, 12: 3, 16: 4}
        code = sizes.get(len(data), 5 if len(data) < 2**8 else 6 if len(data) < 2**16 else 7)
        size = struct.pack("<" + "BHI"[code - 5], len(data)) if code >= 5 else b""
        place = b"" if not position else bytes([position]) if position < 128 else struct.pack(">H", 0x8000 | position)
        return self.name(name) + bytes([kind | code << 4 | bool(position) << 7]) + structure + size + place + data

    def _value(self, value):
        match value:
            case Ref():
                return 5, b"", index(value)
            case Byte():
                return 1, b"", bytes([value])
            case int():
                return 2, b"", struct.pack("<i", value)
            case float():
                return 4, b"", struct.pack("<f", value)
            case Name():
                return 6, b"", self.name(value)
            case str():
                return 13, b"", string(value)
            case Rotator():
                return 10, self.name("Rotator"), struct.pack("<3i", *value)
            case tuple():
                return 10, self.name("Vector"), struct.pack("<3f", *value)
            case np.ndarray():
                return 9, b"", numbers(value, "<u4")
        return 9, b"", array(self.properties(one) if isinstance(one, dict) else index(one) for one in value)

    def as_bytes(self):
        body, exports = b"", []
        for one in self.exports:
            stack = index(one["kind"]) * 2 + bytes(12) + index(-1) if one["flags"] & HAS_STACK else b""
            data = stack + self.properties(one["properties"]) + one["data"]
            entry = index(one["kind"]) + index(one["parent"]) + struct.pack("<i", one["outer"]) + self.name(one["name"])
            exports.append(entry + struct.pack("<I", one["flags"]) + index(len(data)) + index(36 + len(body)))
            body += data
        imports = [
            self.name("Core") + self.name(kind) + struct.pack("<i", outer) + self.name(name)
            for kind, outer, name in self.imports
        ]
        places = []
        for table in ([string(name) + bytes(4) for name in self.names], exports, imports):
            places += [len(table), 36 + len(body)]
            body += b"".join(table)
        return struct.pack("<IHHI6i", 0x9E2A83C1, self.version, 29, 1, *places) + body

    def save(self, path):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(self.as_bytes())
        return path

    def model(self, polygons, tree=(), zones=()):
        """Add a model of `Polygon`s. `tree` has its first nodes, each as a plane, two children and two zones."""
        points = [corner for polygon in polygons for corner in polygon.corners]
        firsts = itertools.accumulate((len(polygon.corners) for polygon in polygons), initial=0)
        nodes = [_node(*node, 0, 0, 0) for node in tree]
        for number, (polygon, first) in enumerate(zip(polygons, firsts)):
            nodes.append(_node((0, 0, 1, 0), (-1, -1), (0, polygon.zone), first, number, len(polygon.corners)))
        surfaces = [index(0) + struct.pack("<I", one.flags) + index(0) * 6 + bytes(20) for one in polygons]
        verts = [index(number) + index(-1) for number in range(len(points))]
        zoned = struct.pack("<2i", 0, len(zones)) + b"".join(index(zone) + bytes(20) for zone in zones)
        data = bytes(41) + index(0) + numbers(points, "<f4") + array(nodes) + array(surfaces) + array(verts) + zoned
        return self.add("Model", f"Model{len(self.exports)}", data)

    def mesh(self, name, triangles, collision_model=0, outer=0, **properties):
        """Add a static mesh. Before version 126, only the sections that `Materials` enables collide."""
        vertices, corners = np.unique(np.reshape(triangles, (-1, 3)), axis=0, return_inverse=True)
        corners = corners.reshape(-1, 3)
        half = len(corners) // 2
        sections = [
            struct.pack("<i5H", 0, 3 * first, 0, 0, 1, count)
            for first, count in ((0, half), (half, len(corners) - half))
        ]
        data = bytes(41) + array(sections) + bytes(25) + numbers(np.hstack([vertices, 0 * vertices]), "<f4") + bytes(4)
        data += (array([bytes(4)]) + bytes(4)) * 2 + array([array([bytes(8)]) + bytes(8)])
        data += numbers(corners.ravel(), "<u2") + bytes(4) + index(0) + bytes(4) + index(collision_model)
        if self.version >= 126:
            data += array([bytes(32)]) + numbers(np.pad(corners, ((0, 0), (0, 1))), "<u2")
        return self.add("StaticMesh", name, data, outer=outer, **properties)


def _node(plane, children, zones, first_vert, surface, vert_count):
    indexes = b"".join(map(index, (first_vert, surface, *children, -1, -1, -1)))
    return struct.pack("<4f9x", *plane) + indexes + struct.pack("<16x3B20x", *zones, vert_count)


class Polygon(NamedTuple):
    corners: list
    flags: int = 0
    zone: int = 1


def box_quads(low, high):
    quads = []
    for axis, side in itertools.product(range(3), (low, high)):
        quad = np.array([low, low, high, high], float)
        quad[[1, 3], (axis + 1) % 3] = high[(axis + 1) % 3], low[(axis + 1) % 3]
        quad[:, axis] = side[axis]
        quads.append(quad)
    return np.array(quads)


def box_triangles(low, high):
    return box_quads(low, high)[:, [[0, 1, 2], [0, 2, 3]]].reshape(-1, 3, 3)


def polygons_of(shapes, **facts):
    return [Polygon(np.asarray(corners).tolist(), **facts) for corners in shapes]


class LevelWriter(Package):
    """A level: its `walls`, which are `Polygon`s, and its actors."""

    def __init__(self, walls=(), version=128):
        super().__init__(version)
        self.walls, self.tree, self.zones, self.actors = list(walls), [], [0, 0], []
        self.info = self.actor("LevelInfo")

    def actor(self, class_name, location=None, name=None, data=b"", **properties):
        """Add an actor. It is named as the game's editor would, unless `name` is given."""
        if name is None:
            stem = class_name.rpartition(".")[2]
            name = f"{stem}{sum(one['name'].rstrip('0123456789') == stem for one in self.exports)}"
        if location is not None:
            properties["Location"] = tuple(location)
        self.actors.append(self.add(class_name, name, data, flags=HAS_STACK, **properties))
        return self.actors[-1]

    def volume(self, class_name, low, high, **properties):
        middle = np.add(low, high) / 2
        brush = self.model(polygons_of(box_quads(low - middle, high - middle)))
        return self.actor(class_name, middle, Brush=brush, **properties)

    def mover(self, low, high, shift, **properties):
        middle = np.add(low, high) / 2
        mesh = self.mesh(f"MoverMesh{len(self.exports)}", box_triangles(low - middle, high - middle))
        properties |= {"StaticMesh": mesh, "DrawType": Byte(8), "BasePos": tuple(middle), "KeyPos": {1: shift}}
        return self.actor("Mover", middle, **properties)

    def terrain(self, vertices, **properties):
        """Add terrain, given its vertices by row and column."""
        height, width, _ = np.shape(vertices)
        data = index(0) + numbers(np.reshape(vertices, (-1, 3)), "<f4") + bytes(8) + index(0) + bytes(96)
        return self.actor("TerrainInfo", data=data + struct.pack("<2i", width, height), **properties)

    def link(self, start, end, flags=1, radius=72, half_height=100):
        size = {"CollisionRadius": radius, "CollisionHeight": half_height}
        spec = self.add("ReachSpec", f"ReachSpec{len(self.exports)}", Start=start, End=end, reachFlags=flags, **size)
        self.properties_of(start).setdefault("PathList", []).append(spec)
        return spec

    def chain(self, *points, flags=1):
        """Link each point with the next, both ways."""
        for one, other in itertools.pairwise(points):
            self.link(one, other, flags)
            self.link(other, one, flags)

    def item(self, class_name, floor, **properties):
        """Add an item on the floor, and return its nav point."""
        x, y, z = floor
        spot = self.actor("InventorySpot", (x, y, z + 46))
        self.actor(
            class_name, (x, y, z + (20 if class_name.endswith(("Pickup", "Pack")) else 0)), MyMarker=spot, **properties
        )
        return spot

    def as_bytes(self):
        size = len(self.exports)
        model = self.model(self.walls, self.tree, self.zones)
        listed = struct.pack("<2i", len(self.actors), 0) + b"".join(map(index, self.actors))
        self.add("Level", "myLevel", listed + string("unreal") * 4 + array([string("x")]) + bytes(8) + index(model))
        data = super().as_bytes()
        del self.exports[size:]
        return data
