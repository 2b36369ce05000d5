"""A tree of files that is read in the same way whether it lies on disk or in an archive."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath
from typing import IO

from neatbots.errors import BadInput

MARKER = ".tournament"  # This file marks a folder of our own results.
CLUTTER = ("__MACOSX", "__pycache__", "node_modules", "venv", "Thumbs.db", "desktop.ini")
# A folder that holds one of these is our own results, a virtual environment or a conda environment.
FOREIGN_MARKS = (MARKER, "pyvenv.cfg", "conda-meta")
DEEPEST = 40  # A submission's folders may be nested this deep.
LONGEST_NAME_BYTES = 255  # The usual file systems allow no more.
MOST_WALKED = 20_000  # A submission may have this many files and folders together.


class Entry(ABC):
    """A file or a folder."""

    name: str
    is_folder: bool
    path: Path | None = None  # An entry of an archive has no path.
    position: int = 0  # A compressed tar is read quickly only in the order of its entries' positions.
    problem: str = ""  # This says why it cannot be unpacked, if it cannot.

    @property
    @abstractmethod
    def size(self) -> int:
        """A file's size in bytes."""

    @property
    @abstractmethod
    def mode(self) -> int:
        """A file's permissions, as `stat` gives them."""

    @abstractmethod
    def open(self) -> IO[bytes]: ...

    @abstractmethod
    def children(self) -> list["Entry"]:
        """A folder's files and folders, without links and devices."""

    @abstractmethod
    def has(self, name: str) -> bool:
        """Whether this is a folder that holds something of that name."""

    def read(self, most_bytes: int) -> bytes:
        with self.open() as file:
            return file.read(most_bytes)


class DiskEntry(Entry):
    path: Path

    def __init__(self, path: Path) -> None:
        self.path = Path(os.path.abspath(path))
        self.name = self.path.name
        self.is_folder = os.path.isdir(self.path)

    @property
    def size(self) -> int:
        return self.path.stat().st_size

    @property
    def mode(self) -> int:
        return self.path.stat().st_mode

    def open(self) -> IO[bytes]:
        return self.path.open("rb")

    def children(self) -> list[Entry]:
        with os.scandir(self.path) as listing:
            return [DiskEntry(Path(one.path)) for one in listing if one.is_dir() or one.is_file()]

    def has(self, name: str) -> bool:
        return self.is_folder and os.path.exists(self.path / name)


def is_clutter(name: str) -> bool:
    return name.startswith(".") or name in CLUTTER


def contents(folder: Entry) -> list[Entry]:
    """What a folder holds, by name, without hidden files, caches, environments and our own results."""
    kept = [entry for entry in folder.children() if not is_clutter(entry.name) and not _is_foreign(entry)]
    return sorted(kept, key=lambda entry: entry.name)


def _is_foreign(entry: Entry) -> bool:
    return entry.is_folder and any(entry.has(mark) for mark in FOREIGN_MARKS)


def holds_only_results(entry: Entry) -> bool:
    """Whether this is a folder such as `runs`, which `tournament .` leaves among the students' folders."""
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
    """The files of a submission that lies on disk."""
    return [folder / path for path, _ in walk({"": DiskEntry(folder)})]


def unwrapped(folder: Path) -> Path:
    """Take off the folders that only wrap one other, as archives often do."""
    inside = contents(DiskEntry(folder))
    if len(inside) == 1 and inside[0].is_folder and not _is_link(inside[0]):
        return unwrapped(folder / inside[0].name)
    return folder
