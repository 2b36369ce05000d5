"""Reads the list of named properties with which every object's data begins.

Only the values that differ from the class's defaults are saved, so each way of getting one takes a default.
"""

from collections.abc import Mapping
from enum import IntEnum
from typing import Any

from gamebots_client.kernels.records import Array
from gamebots_client.kernels.vectors import ROTATOR_UNIT, ZERO, Vec
from gamebots_sim.maps.level_files.binary import Reader
from gamebots_sim.maps.level_files.packages import NOTHING, Package

HAS_STACK = 0x02000000  # An export with this flag has the state of its script before its properties.
FIXED_SIZES = (1, 2, 4, 12, 16)  # By a property's size code. The three higher codes say that the size follows.
SIZE_LAYOUTS = {5: "B", 6: "H", 7: "I"}
LARGEST_NUMBER = 1e9


class Kind(IntEnum):
    """The types of property that a level needs."""

    BYTE = 1
    INTEGER = 2
    BOOLEAN = 3
    FLOAT = 4
    REFERENCE = 5
    NAME = 6
    ARRAY = 9
    STRUCT = 10
    STRING = 13


class Properties:
    """One list of properties. A property that is a fixed array, such as `KeyPos`, has a value at each `position`.

    Args:
        package: The package that the list is in.
        reader: A reader at the start of the list. It is left just after the list.
        defaults: The class's defaults that are not zero, false or empty.
    """

    def __init__(self, package: Package, reader: Reader, defaults: Mapping[str, Any] | None = None) -> None:
        self.package, self._defaults = package, defaults or {}
        self._values: dict[tuple[str, int], tuple[int, bool, Reader]] = {}
        while (name := package.read_name(reader).lower()) != "none":
            reader.entries(1)
            information = reader.byte()
            kind, size_code, top_bit = information & 0x0F, information >> 4 & 7, information >= 0x80
            if kind == Kind.STRUCT:
                package.read_name(reader)
            size = reader.unpack(SIZE_LAYOUTS[size_code])[0] if size_code in SIZE_LAYOUTS else FIXED_SIZES[size_code]
            if kind == Kind.BOOLEAN:  # Its value is the top bit, and it has no other data.
                self._values[name, 0] = kind, top_bit, reader.split_off(0)
            else:
                position = _read_position(reader) if top_bit else 0
                self._values[name, position] = kind, top_bit, reader.split_off(size)

    def has(self, name: str, position: int = 0) -> bool:
        """Return whether a value is saved for this property."""
        return (name.lower(), position) in self._values

    def _data(self, name: str, kind: Kind, position: int = 0) -> Reader | None:
        if not self.has(name, position):
            return None
        found, _, data = self._values[name.lower(), position]
        if found != kind:
            raise data.damaged(f"has a {name} of the wrong type")
        return data.rest()

    def flag(self, name: str) -> bool:
        """Return a boolean."""
        if self._data(name, Kind.BOOLEAN) is None:
            return bool(self._defaults.get(name, False))
        return self._values[name.lower(), 0][1]

    def number(self, name: str) -> float:
        """Return a byte, an integer or a float."""
        if not self.has(name):
            return float(self._defaults.get(name, 0))
        kind, _, data = self._values[name.lower(), 0]
        layouts: dict[int, str] = {Kind.BYTE: "B", Kind.INTEGER: "i", Kind.FLOAT: "f"}
        if kind not in layouts:
            raise data.damaged(f"has a {name} of the wrong type")
        return _finite(data.rest(), layouts[kind], name)[0]

    def vector(self, name: str, position: int = 0) -> Vec:
        """Return a vector."""
        if data := self._data(name, Kind.STRUCT, position):
            x, y, z = _finite(data, "3f", name)
            return x, y, z
        default: Vec = self._defaults.get(name, ZERO)
        return default

    def rotator(self, name: str, position: int = 0) -> Vec:
        """Return a rotation as its pitch, yaw and roll, in radians."""
        data = self._data(name, Kind.STRUCT, position)
        pitch, yaw, roll = (part * ROTATOR_UNIT for part in data.unpack("3i")) if data else ZERO
        return pitch, yaw, roll

    def collision_size(self) -> tuple[float, float]:
        """Return the radius and the half-height of the object's collision cylinder."""
        return self.number("CollisionRadius"), self.number("CollisionHeight")

    def name(self, name: str) -> str:
        """Return a name in lower case. It is empty if the game has `None`."""
        data = self._data(name, Kind.NAME)
        value = (self.package.read_name(data) if data else str(self._defaults.get(name, ""))).lower()
        return "" if value == "none" else value

    def text(self, name: str) -> str:
        """Return a string."""
        data = self._data(name, Kind.STRING)
        return data.string() if data else ""

    def reference(self, name: str, position: int = 0) -> int:
        """Return a reference to an object or a class."""
        data = self._data(name, Kind.REFERENCE, position)
        return data.index() if data else NOTHING

    def references(self, name: str) -> list[int]:
        """Return an array of references."""
        data = self._data(name, Kind.ARRAY)
        return [data.index() for _ in data.entries()] if data else []

    def lists(self, name: str) -> list["Properties"]:
        """Return an array of structures, each of which is a list of properties."""
        data = self._data(name, Kind.ARRAY)
        return [Properties(self.package, data) for _ in data.entries()] if data else []

    def words(self, name: str) -> Array | None:
        """Return an array of unsigned 32-bit integers, or None if none is saved."""
        data = self._data(name, Kind.ARRAY)
        return data.array("<u4", 1)[:, 0] if data else None


def read_object(
    package: Package, reference: int, defaults: Mapping[str, Any] | None = None
) -> tuple[Properties, Reader]:
    """Read an export's properties, and return them with a reader of the binary data that follows."""
    reader = package.data_of(reference)
    if package.export(reference).flags & HAS_STACK:
        state = reader.index()
        reader.index()
        reader.take(12)
        if state != NOTHING:
            reader.index()
    return Properties(package, reader, defaults), reader


def _read_position(reader: Reader) -> int:
    """Read a position in a fixed array. It is big-endian, and its top bits say whether it has 1, 2 or 4 bytes."""
    first = reader.byte()
    if first < 0x80:
        return first
    return int.from_bytes(bytes([first & 0x3F]) + reader.take(1 if first < 0xC0 else 3), "big")


def _finite(data: Reader, layout: str, name: str) -> list[float]:
    values = [float(value) for value in data.unpack(layout)]
    if not all(abs(value) <= LARGEST_NUMBER for value in values):
        raise data.damaged(f"has a {name} that is out of range")
    return values
