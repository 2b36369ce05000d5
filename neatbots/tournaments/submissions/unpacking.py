"""Puts submissions on disk, with the archives in them unpacked, within the limits on a submission and a class."""

import shutil
import stat
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from neatbots.errors import BadInput
from neatbots.tournaments.submissions.archives import is_archive, open_archive, reading
from neatbots.tournaments.submissions.file_tree import DiskEntry, Entry, files_under, walk

DEEPEST_ARCHIVE = 3  # Archives are opened inside one another to this depth.
# A zip is often large only for the environment in it, which is never unpacked, so archives have a wider limit.
MOST_ARCHIVES_MB = 1000

Listing = list[tuple[PurePosixPath, Entry]]


class Size(NamedTuple):
    """An amount of data, as a number of files and their total bytes."""

    files: int
    bytes: int

    def plus(self, other: "Size") -> "Size":
        """Return the sum of the two sizes."""
        return Size(self.files + other.files, self.bytes + other.bytes)


class SizeLimit(NamedTuple):
    """The most files and megabytes that something may hold."""

    files: int
    megabytes: int

    def check(self, what: str, size: Size) -> None:
        """Raise `BadInput` if `size` exceeds the limit. `what` names the thing in the message."""
        if size.files > self.files:
            raise BadInput(f"{what} has over {self.files:,} files, which is the limit")
        if size.bytes > self.megabytes << 20:
            raise BadInput(f"{what} holds over {self.megabytes:,} MB, which is the limit")


NOTHING = Size(0, 0)
SUBMISSION = SizeLimit(2000, 100)
CLASS = SizeLimit(200_000, 2000)


class Root(NamedTuple):
    """A folder on disk that holds a submission, or one of the archives in it."""

    folder: Path
    label: PurePosixPath  # The archive's path in the submission. It is empty for the submission itself.


class SubmittedFile(NamedTuple):
    """One file of a submission that has been put on disk."""

    file: Path
    label: PurePosixPath  # Its path in the submission, through any archives.


@dataclass
class Unpacked:
    """One submission on disk."""

    roots: list[Root] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # Why the submission, or an archive in it, could not be unpacked.
    size: Size = NOTHING

    @contextmanager
    def noting_problems(self) -> Iterator[None]:
        """End the block at a fault of the submission, and add that to its `problems`."""
        try:
            yield
        except BadInput as error:
            self.problems.append(str(error))

    def all_files(self) -> list[SubmittedFile]:
        """Return every file of the submission, including those that came out of its archives."""
        return [
            SubmittedFile(file, root.label / file.relative_to(root.folder).as_posix())
            for root in self.roots
            for file in files_under(root.folder)
        ]


def _size_of(listing: Listing) -> Size:
    return Size(len(listing), sum(entry.size for _, entry in listing))


def _counted_size(listing: Listing, what: str) -> Size:
    """Return the size that counts towards a submission's limit. Archives count later, by what they hold."""
    archives = [(path, entry) for path, entry in listing if is_archive(path.name)]
    SizeLimit(SUBMISSION.files, MOST_ARCHIVES_MB).check(what, _size_of(archives))
    return _size_of([(path, entry) for path, entry in listing if not is_archive(path.name)])


def _copy(listing: Listing, target: Path, what: str) -> None:
    """Copy files into `target`. Raise `BadInput` if the files are at fault, and `MachineFault` if the disk is."""
    for path, entry in sorted(listing, key=lambda pair: pair[1].position):
        with reading(what or path.name):
            (target / path).parent.mkdir(parents=True, exist_ok=True)
            with entry.open() as source, (target / path).open("wb") as copy:
                shutil.copyfileobj(source, copy)
            if entry.mode & stat.S_IXUSR:
                (target / path).chmod(0o755)


def _new_folder(scratch: Path) -> Path:
    return Path(tempfile.mkdtemp(dir=scratch))


def copy_files(folder: Path, target: Path) -> None:
    """Copy a submission that lies on disk, for one match."""
    target.mkdir(parents=True, exist_ok=True)
    with reading(folder.name):
        listing = list(walk({"": DiskEntry(folder)}))
    _copy(listing, target, "")


def checked_files(folder: Path) -> list[Path]:
    """Return the files of the folder that an entrant plays in. Raise `BadInput` if they exceed the limit."""
    files = files_under(folder)
    SUBMISSION.check("it", Size(len(files), sum(file.stat().st_size for file in files)))
    return files


def on_disk(file: Entry, scratch: Path) -> Entry:
    """Return a class's archive as a file on disk. One inside another is copied out, as it is slow to read there."""
    if file.path is not None:
        return file
    CLASS.check(file.name, Size(1, file.size))
    folder = _new_folder(scratch)
    _copy([(PurePosixPath(file.name), file)], folder, file.name)
    return DiskEntry(folder / file.name)


class Unpacker:
    """Unpacks a class one layer of archives at a time. A layer is measured before any of it is written."""

    def __init__(self, scratch: Path, class_archive: str | None) -> None:
        """Set up an unpacker. The limit on a class applies only if it came as an archive, named `class_archive`."""
        self._scratch = scratch
        self._class_archive = class_archive
        self._class_size = NOTHING

    def unpack(self, submissions: Sequence[Mapping[str, Entry]]) -> list[Unpacked]:
        """Put each submission on disk, with its archives unpacked.

        A fault in one submission goes in its `problems`. A class that exceeds its limit raises `BadInput`.
        """
        results = [Unpacked() for _ in submissions]
        listings = [self._list(files, result) for files, result in zip(submissions, results)]
        self._count(_size_of(listing) for listing in listings)
        archives: list[tuple[Unpacked, SubmittedFile]] = []
        for place in sorted(range(len(results)), key=lambda place: _first_position(listings[place])):
            if not results[place].problems:
                found = self._place(submissions[place], listings[place], results[place])
                archives += [(results[place], archive) for archive in found]
        for _ in range(DEEPEST_ARCHIVE):
            measured = [(result, archive, self._measure(archive, result)) for result, archive in archives]
            self._count(size for _, _, size in measured if size)
            fitting = [(result, archive) for result, archive, size in measured if size]
            archives = [(result, inner) for result, archive in fitting for inner in self._extract(archive, result)]
        for result, archive in archives:
            result.problems.append(f"{archive.label} is inside {DEEPEST_ARCHIVE} other archives, which is too many")
        return results

    def _count(self, sizes: Iterable[Size]) -> None:
        for size in sizes:
            self._class_size = self._class_size.plus(size)
        if self._class_archive:
            CLASS.check(f"{self._class_archive}, with the archives in it,", self._class_size)

    def _list(self, files: Mapping[str, Entry], result: Unpacked) -> Listing:
        with result.noting_problems(), reading("it"):
            listing = list(walk(files))
            result.size = _counted_size(listing, "it")
            SUBMISSION.check("it", result.size)
            return listing
        return []

    def _place(self, files: Mapping[str, Entry], listing: Listing, result: Unpacked) -> list[SubmittedFile]:
        """Give a submission its first root. A folder or a lone archive that is on disk already is not copied."""
        name, entry = next(iter(files.items()), ("", None))
        if len(files) == 1 and entry and entry.path:
            if not name:
                return _add_root(Root(entry.path, PurePosixPath()), listing, result)
            if is_archive(name):
                return [SubmittedFile(entry.path, PurePosixPath(name))]
        root = Root(_new_folder(self._scratch), PurePosixPath())
        with result.noting_problems():
            _copy(listing, root.folder, "")
            return _add_root(root, listing, result)
        return []

    def _measure(self, archive: SubmittedFile, result: Unpacked) -> Size | None:
        """Return the size that an archive would unpack to, or None if it is unreadable or exceeds the limit."""
        name = archive.label.name
        with result.noting_problems():
            with open_archive(DiskEntry(archive.file), name) as folder:
                listing = list(walk({"": folder}))
            counted = _counted_size(listing, name)
            SUBMISSION.check(name, counted)
            SUBMISSION.check(f"with {name} it", result.size.plus(counted))
            # Archives in it count here, or else layers of them could fill the disk.
            size = _size_of(listing)
            SizeLimit(SUBMISSION.files, MOST_ARCHIVES_MB).check(name, result.size.plus(size))
            result.size = result.size.plus(size)
            return size
        return None

    def _extract(self, archive: SubmittedFile, result: Unpacked) -> list[SubmittedFile]:
        root = Root(_new_folder(self._scratch), archive.label)
        with result.noting_problems(), open_archive(DiskEntry(archive.file), archive.label.name) as folder:
            listing = list(walk({"": folder}))
            _copy(listing, root.folder, archive.label.name)
            return _add_root(root, listing, result)
        return []


def _first_position(listing: Listing) -> int:
    return min((entry.position for _, entry in listing), default=0)


def _add_root(root: Root, listing: Listing, result: Unpacked) -> list[SubmittedFile]:
    """Add a root to a submission, and return the archives that are in it."""
    result.roots.append(root)
    return [SubmittedFile(root.folder / path, root.label / path) for path, _ in listing if is_archive(path.name)]
