"""Opens a package, which is the container of the game's levels, meshes and scripts, and finds the objects in it.

A package *exports* the objects that it holds, and *imports* those that it uses from other packages. A *reference* is a
number: n is export n-1, -n is import n-1, and 0 is nothing. The game ignores case in every name, and so do we.
"""

from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from gamebots_client.documents.text import DocumentError, read_bytes
from gamebots_sim.errors import MapError
from gamebots_sim.maps.level_files.binary import EntryBudget, Reader
from gamebots_sim.maps.map_text import MAX_FILE_BYTES

SIGNATURE = b"\xc1\x83\x2a\x9e"
VERSIONS = range(118, 130)
MAX_NESTING = 32  # The most objects that may enclose another.
NOTHING = 0


class Import(NamedTuple):
    """An object in another package. `class_name` is its class, and `outer` refers to the object that encloses it."""

    class_name: str
    outer: int
    name: str


class Export(NamedTuple):
    """An object in this package. `kind` refers to its class, or is NOTHING if it is itself a class, with a `parent`."""

    kind: int
    parent: int
    outer: int
    name: str
    flags: int
    size: int
    offset: int


class Package:
    """One package's tables, from which its objects can be read.

    Raises:
        MapError: The file cannot be read, is too large, is damaged, or is not a package of this game.
    """

    def __init__(self, path: Path, budget: EntryBudget) -> None:
        self.path = path
        try:
            data = read_bytes(path, MAX_FILE_BYTES, gzipped=path.suffix.lower() == ".gz")
        except DocumentError as error:
            raise MapError(str(error)) from None
        if not data.startswith(SIGNATURE):
            raise MapError(f"{path} is not a file of Unreal Tournament 2004: {_what_else(data)}")
        self.size = len(data)
        self._file = header = Reader(memoryview(data), str(path), "its header", budget)
        self.version: int = header.unpack("4xH6x")[0]
        if self.version not in VERSIONS:
            raise MapError(
                f"{path} has version {self.version} of the format, and only {VERSIONS[0]} to {VERSIONS[-1]} can be "
                "read. It may be from another Unreal game; saving it again in UT2004's editor converts it"
            )
        name_count, names_at, export_count, exports_at, import_count, imports_at = header.unpack("6i")
        table = header.section(names_at, None, "its table of names")
        self.names = [_read_name(table) for _ in table.entries(name_count)]
        table = header.section(imports_at, None, "its table of imports")
        self.imports = [self._read_import(table) for _ in table.entries(import_count)]
        table = header.section(exports_at, None, "its table of exports")
        self.exports = [self._read_export(table) for _ in table.entries(export_count)]
        if sum(export.size for export in self.exports) > len(data):
            raise table.damaged("lists more data than the file has")

    def read_name(self, reader: Reader) -> str:
        """Read a name, which is stored as its number in the table of names."""
        number = reader.index()
        if not 0 <= number < len(self.names):
            raise reader.damaged("uses a name that the file does not have")
        return self.names[number]

    def _read_import(self, table: Reader) -> Import:
        self.read_name(table)  # The package of its class.
        return Import(self.read_name(table), table.integer(), self.read_name(table))

    def _read_export(self, table: Reader) -> Export:
        kind, parent, outer, name = table.index(), table.index(), table.integer(), self.read_name(table)
        flags, size = table.integer(), table.index()
        if size < 0:
            raise table.damaged("has an object of a negative size")
        return Export(kind, parent, outer, name, flags, size, table.index() if size else 0)

    def damaged(self, reason: str) -> MapError:
        """Return the error to raise for objects that do not fit together."""
        return MapError(f"{self.path} is damaged: {reason}")

    def entry(self, reference: int) -> Import | Export:
        """Return the table's entry for a reference that must not be NOTHING."""
        if -len(self.imports) <= reference < 0:
            return self.imports[-reference - 1]
        return self.export(reference)

    def export(self, reference: int) -> Export:
        """Return the entry for a reference that must be to an object of this package."""
        if not 0 < reference <= len(self.exports):
            raise self.damaged("it refers to an object that it does not have")
        return self.exports[reference - 1]

    def class_name(self, reference: int) -> str:
        """Return the name of an object's class."""
        entry = self.entry(reference)
        if isinstance(entry, Import):
            return entry.class_name
        return "Class" if entry.kind == NOTHING else self.entry(entry.kind).name

    def path_of(self, reference: int) -> list[str]:
        """Return the names of the objects that enclose one, and then its own. An import's first is a file's name."""
        names: list[str] = []
        while reference != NOTHING:
            if len(names) == MAX_NESTING:
                raise self.damaged("its objects enclose each other in a circle")
            entry = self.entry(reference)
            names.insert(0, entry.name)
            reference = entry.outer
        return names

    def find(self, class_name: str, path: list[str]) -> int:
        """Return the reference to the export with this class and path, or NOTHING."""
        wanted = [name.lower() for name in (class_name, *path)]
        for reference in self._exports_by_name.get(wanted[-1], []):
            if [name.lower() for name in (self.class_name(reference), *self.path_of(reference))] == wanted:
                return reference
        return NOTHING

    @cached_property
    def _exports_by_name(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for number, export in enumerate(self.exports):
            namesakes = found.setdefault(export.name.lower(), [])
            if len(namesakes) < MAX_NESTING:  # No real package comes near this, and it keeps each search short.
                namesakes.append(number + 1)
        return found

    def data_of(self, reference: int) -> Reader:
        """Return a reader of an export's data."""
        export = self.export(reference)
        return self._file.section(export.offset, export.size, f"the object {export.name!r:.60}")


def _read_name(table: Reader) -> str:
    name = table.string()
    table.take(4)  # Its flags.
    return name


def _what_else(data: bytes) -> str:
    """Say what a file that is no package seems to be, going by how levels are passed around."""
    if not data:
        return "it is empty"
    if data.startswith((b"PK", b"Rar!", b"7z", b"\x1f\x8b")):
        return "it is an archive, so unpack it first"
    return "it does not begin as one does. If it came as a .uz2 file, unpack that with the game's `ucc decompress`"
