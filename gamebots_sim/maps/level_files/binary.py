"""Reads the numbers, strings and arrays of the game's files, and checks every count against the bytes that are left."""

import struct
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from gamebots_client.kernels.records import Array
from gamebots_sim.errors import MapError

MAX_ENTRIES = 2_000_000  # Table entries, properties and the like, in a level and all the packages that it uses.
MAX_STRING = 4096  # Characters.


class EntryBudget:
    """Counts the entries that one import reads one by one, so that no file can keep it busy for long."""

    def __init__(self) -> None:
        self._left = MAX_ENTRIES

    def spend(self, entries: int, file: str) -> None:
        """Count some more entries, and raise `MapError` if that passes the limit."""
        self._left -= entries
        if self._left < 0:
            raise MapError(f"{file} is too large: a level and its packages may have {MAX_ENTRIES:,} entries in all")


class Reader:
    """A position in some bytes of a file. Every method that reads moves it on, and raises `MapError` at bad data.

    Args:
        data: The bytes.
        file: The file's name, for messages.
        part: What the bytes are, such as "its header", for messages.
        budget: What is left of the import's limit on entries.
    """

    def __init__(self, data: memoryview, file: str, part: str, budget: EntryBudget) -> None:
        self._data, self._file, self._part, self._budget = data, file, part, budget
        self._position = 0

    def damaged(self, reason: str) -> MapError:
        """Return the error to raise for bad data, with a reason such as "has no name"."""
        return MapError(f"{self._file} is truncated or damaged: {self._part} {reason}")

    def section(self, start: int, size: int | None, part: str) -> "Reader":
        """Return a new reader of `size` bytes from the offset `start`, or of all the rest if `size` is None."""
        end = len(self._data) if size is None else start + size
        section = Reader(self._data[start:end], self._file, part, self._budget)
        if not 0 <= start <= end <= len(self._data):
            raise section.damaged("lies outside the file")
        return section

    def split_off(self, size: int) -> "Reader":
        """Move past the next `size` bytes, and return a new reader of them."""
        return Reader(self.take(size), self._file, self._part, self._budget)

    def rest(self) -> "Reader":
        """Return a new reader of the bytes that are left, without moving this one."""
        return self.section(self._position, None, self._part)

    def take(self, size: int) -> memoryview:
        """Read `size` bytes."""
        if not 0 <= size <= len(self._data) - self._position:
            raise self.damaged("ends too soon")
        self._position += size
        return self._data[self._position - size : self._position]

    def unpack(self, layout: str) -> tuple[Any, ...]:
        """Read little-endian numbers, in a layout of the module `struct`."""
        return struct.unpack("<" + layout, self.take(struct.calcsize("<" + layout)))

    def byte(self) -> int:
        """Read one byte."""
        if self._position >= len(self._data):
            raise self.damaged("ends too soon")
        self._position += 1
        return self._data[self._position - 1]

    def integer(self) -> int:
        """Read a signed integer of four bytes."""
        return int.from_bytes(self.take(4), "little", signed=True)

    def index(self) -> int:
        """Read a signed integer of one to five bytes, in which the format gives most counts and references.

        The first byte has the sign, a bit that says whether more follows, and the six lowest bits. Each later byte has
        such a bit too, and the next seven bits.
        """
        first = self.byte()
        value, more, shift = first & 0x3F, first & 0x40, 6
        while more:
            if shift > 27:
                raise self.damaged("has a number that never ends")
            byte = self.byte()
            value |= (byte & 0x7F) << shift
            more, shift = byte & 0x80, shift + 7
        return -value if first & 0x80 else value

    def string(self) -> str:
        """Read a string. Its length counts a closing zero, and is negative if it is in UTF-16."""
        length = self.index()
        if abs(length) > MAX_STRING:
            raise self.damaged(f"has a string of over {MAX_STRING} characters")
        if length < 0:
            return str(self.take(-2 * length), "utf-16-le", "replace")[:-1]
        return str(self.take(length), "latin-1")[:-1]

    def entries(self, count: int | None = None) -> range:
        """Return the numbers of an array's entries, for the caller to read one by one. None reads the count first."""
        count = self.index() if count is None else count
        if not 0 <= count <= len(self._data) - self._position:
            raise self.damaged(f"claims {count:,} entries, which do not fit in it")
        self._budget.spend(count, self._file)
        return range(count)

    def array(self, kind: DTypeLike, width: int) -> Array:
        """Read a count, and then that many rows of `width` numbers each."""
        size = np.dtype(kind).itemsize * width
        return np.frombuffer(self.take(self.index() * size), kind).reshape(-1, width)

    def skip_array(self, entry_size: int) -> None:
        """Move past a count and that many entries of `entry_size` bytes."""
        self.take(self.index() * entry_size)
