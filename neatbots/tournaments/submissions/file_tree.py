"""A tree of files that is read in the same way whether it lies on disk or in an archive."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath
from typing import IO

from neatbots.errors import BadInput

MARKER = ".tournament"  # This file marks a folder of our own results.
CLUTTER = ("__MACOSX", "__pycache__", "node_modules", "venv", "Thumbs.db", "desktop.ini")
# A folder that holds one of these is our own results, a virtual environment or a conda environment, and is skipped.
FOREIGN_MARKS = (MARKER, "pyvenv.cfg", "conda-meta")
DEEPEST = 40  # A submission's folders may be nested this deep.
LONGEST_NAME_BYTES = 255  # The usual file systems allow no more.
MOST_WALKED = 20_000  # A submission may have this many files and folders together.


class Entry(ABC):
    """A file or a folder, either on disk or inside an archive."""

    name: str
    is_folder: bool
    path: Path | None = None  # An entry of an archive has no path.
    position: int = 0  # A compressed tar is read quickly only in the order of its entries' positions.
    problem: str = ""  # Why the entry cannot be unpacked, or empty if it can.

    @property
    @abstractmethod
    def size(self) -> int:
        """A file's size in bytes."""

    @property
    @abstractmethod
    def mode(self) -> int:
        """A file's permissions, as `stat` gives them."""

    @abstractmethod
    def open(self) -> IO[bytes]:
        """Open a file for reading."""

    @abstractmethod
    def children(self) -> list["Entry"]:
        """Return a folder's files and folders, leaving out broken links and devices."""

    @abstractmethod
    def has(self, name: str) -> bool:
        """Return whether this is a folder that holds something of that name."""

    def read(self, most_bytes: int) -> bytes:
        """Return the start of a file, up to `most_bytes` long."""
        with self.open() as file:
            return file.read(most_bytes)


class DiskEntry(Entry):
    """A file or a folder on disk."""

    path: Path

    def __init__(self, path: Path) -> None:
        self.path = Path(os.path.abspath(path))
        self.name = self.path.name
        self.is_folder = os.path.isdir(self.path)

    @property
    def size(self) -> int:
        """The file's size in bytes."""
        return self.path.stat().st_size

    @property
    def mode(self) -> int:
        """The file's permissions, as `stat` gives them."""
        return self.path.stat().st_mode

    def open(self) -> IO[bytes]:
        """Open the file for reading."""
        return self.path.open("rb")

    def children(self) -> list[Entry]:
        """Return the folder's files and folders."""
        with os.scandir(self.path) as listing:
            return [DiskEntry(Path(one.path)) for one in listing if one.is_dir() or one.is_file()]

    def has(self, name: str) -> bool:
        """Return whether this is a folder that holds something of that name."""
        return self.is_folder and os.path.exists(self.path / name)


def is_clutter(name: str) -> bool:
    """Return whether a name is that of a hidden file, a cache or something else that a tool left behind."""
    return name.startswith(".") or name in CLUTTER


def contents(folder: Entry) -> list[Entry]:
    """Return a folder's entries sorted by name, without hidden files, caches, environments and our own results."""
    kept = [entry for entry in folder.children() if not is_clutter(entry.name) and not _is_foreign(entry)]
    return sorted(kept, key=lambda entry: entry.name)


def _is_foreign(entry: Entry) -> bool:
    return entry.is_folder and any(entry.has(mark) for mark in FOREIGN_MARKS)


def holds_only_results(entry: Entry) -> bool:
    """Return whether this is a folder such as `runs`, which `tournament .` leaves among the students' folders."""
    return entry.is_folder and not contents(entry) and any(inner.has(MARKER) for inner in entry.children())


def walk(tops: Mapping[str, Entry]) -> Iterator[tuple[PurePosixPath, Entry]]:
    """Yield the files of a submission with their paths in it, the shallowest first.

    `tops` has the entries at its top by their names. A folder with an empty name is the top itself. Links below the
    top are not followed. Raises BadInput for an entry that could not be written to disk.
    """
    waiting = [(PurePosixPath(name), entry) for name, entry in tops.items()]
    for path, entry in waiting:
        _check_writable(path, entry)
        if len(waiting) > MOST_WALKED:
            raise BadInput(f"it has over {MOST_WALKED:,} files and folders")
        if entry.is_folder:
            waiting += [(path / inner.name, inner) for inner in contents(entry) if not _is_link(inner)]
        else:
            yield path, entry


def _is_link(entry: Entry) -> bool:
    return entry.path is not None and entry.path.is_symlink()


def _check_writable(path: PurePosixPath, entry: Entry) -> None:
    if entry.problem:
        raise BadInput(entry.problem)
    if len(path.parts) > DEEPEST:
        raise BadInput(f"its folders are nested over {DEEPEST} deep, which is the limit")
    if len(path.name.encode(errors="replace")) > LONGEST_NAME_BYTES:
        raise BadInput(f"the name of {path.name[:40]}... is over {LONGEST_NAME_BYTES} bytes long, which is the limit")


def files_under(folder: Path) -> list[Path]:
    """Return the files of a submission that is on disk."""
    return [folder / path for path, _ in walk({"": DiskEntry(folder)})]


def unwrapped(folder: Path) -> Path:
    """Descend through any folders that hold only one other folder, as archives often do, and return the last."""
    inside = contents(DiskEntry(folder))
    if len(inside) == 1 and inside[0].is_folder and not _is_link(inside[0]):
        return unwrapped(folder / inside[0].name)
    return folder
