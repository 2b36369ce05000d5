"""Opens a zip or tar archive as a tree of files, without unpacking it."""

import lzma
import re
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import PureWindowsPath
from typing import IO

from neatbots.errors import BadInput
from neatbots.tournaments.faults import raise_if_machine_fault
from neatbots.tournaments.submissions.file_tree import DEEPEST, Entry, is_clutter

# Browsers and course sites number a repeated name before its last ending, which gives `.tar (1).gz` and `.tar-1.gz`.
READABLE_ENDING = r"\.zip|\.tar|\.tgz|\.tbz2|\.txz|\.tar(?:-\d+| ?\(\d+\))?\.(?:gz|bz2|xz)"
ARCHIVE_ENDING = rf"{READABLE_ENDING}|\.rar|\.7z"
MOST_LISTED = 1_000_000  # An archive may list this many things, clutter included.
MOST_SCANNED_MB = 4000  # Listing a tar reads all of it, clutter included.
DAMAGED_ARCHIVE = (zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError)
UNREADABLE = (*DAMAGED_ARCHIVE, EOFError, OSError, ValueError, NotImplementedError)
ZIP_IS_ENCRYPTED, ZIP_NAME_IS_UTF8 = 0x1, 0x800


@dataclass(eq=False)
class ArchiveEntry(Entry):
    """A member of an archive. Until it is put in the tree, its name is its whole path."""

    name: str
    size: int = 0  # Both libraries stop reading a member at this size, so an archive cannot understate it.
    mode: int = 0
    opener: Callable[[], IO[bytes] | None] | None = None  # A folder has nothing to open.
    problem: str = ""
    position: int = 0

    def __post_init__(self) -> None:
        self.is_folder = self.opener is None
        self.inside: dict[str, ArchiveEntry] = {}

    def open(self) -> IO[bytes]:
        """Open the member for reading. Raise `BadInput` if it cannot be unpacked."""
        if self.problem:
            raise BadInput(self.problem)
        file = self.opener() if self.opener else None
        assert file is not None
        return file

    def children(self) -> list[Entry]:
        """Return the members directly inside this folder."""
        return list(self.inside.values())

    def has(self, name: str) -> bool:
        """Return whether this folder has a member of that name."""
        return name in self.inside


def is_archive(name: str) -> bool:
    """Return whether a file's name is an archive's. Kinds that we cannot read count too, so they can be refused."""
    return re.search(rf"(?:{ARCHIVE_ENDING})$", name, re.IGNORECASE) is not None


def without_archive_ending(name: str) -> str:
    """Return the name without an ending such as `.zip` or `.tar.gz`."""
    return re.sub(rf"(?:{ARCHIVE_ENDING})$", "", name, flags=re.IGNORECASE)


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Turn a failure to read the file or archive of this name into BadInput, unless the machine is at fault."""
    try:
        yield
    except UNREADABLE as error:
        raise_if_machine_fault(error)
        reason = getattr(error, "strerror", None) or str(error).partition("\n")[0].rstrip(":")
        verb = "unpacked" if is_archive(name) else "read"
        raise BadInput(f"{name} cannot be {verb}: {reason or type(error).__name__}") from None


@contextmanager
def open_archive(file: Entry, name: str | None = None) -> Iterator[Entry]:
    """Open an archive as a folder, whose files can be read until the block ends. Messages call it `name`."""
    name = name or file.name
    if not re.search(rf"(?:{READABLE_ENDING})$", name, re.IGNORECASE):
        raise BadInput(f"{name} is a kind of archive that cannot be read; hand in a zip")
    with ExitStack() as opened:
        with reading(name):
            stream = opened.enter_context(file.open())
            if name.lower().endswith(".zip"):
                members = _zip_members(opened.enter_context(zipfile.ZipFile(stream)), name)
            else:
                members = _tar_members(opened.enter_context(tarfile.open(fileobj=stream)), name)
            root = _tree_of(members, name)
        yield root


def _zip_members(archive: zipfile.ZipFile, name: str) -> Iterator[ArchiveEntry]:
    for info in archive.infolist():
        mode = info.external_attr >> 16
        if info.filename.endswith(("/", "\\")):
            yield ArchiveEntry(_zip_name(info))
        elif not stat.S_ISLNK(mode):
            problem = f"{name} cannot be unpacked: it needs a password" if info.flag_bits & ZIP_IS_ENCRYPTED else ""
            yield ArchiveEntry(_zip_name(info), info.file_size, mode, partial(archive.open, info), problem)


def _zip_name(info: zipfile.ZipInfo) -> str:
    """Return a member's name, repairing it if it is UTF-8 that is not marked as such, as macOS writes it."""
    if not info.flag_bits & ZIP_NAME_IS_UTF8:
        with suppress(UnicodeError):
            return info.filename.encode("cp437").decode()
    return info.filename


def _tar_members(archive: tarfile.TarFile, name: str) -> Iterator[ArchiveEntry]:
    for info in archive:
        if info.offset_data + info.size > MOST_SCANNED_MB << 20:
            raise BadInput(f"{name} holds over {MOST_SCANNED_MB:,} MB, which is the limit")
        if info.isdir():
            yield ArchiveEntry(info.name)
        elif info.isfile():
            yield ArchiveEntry(info.name, info.size, info.mode, partial(archive.extractfile, info))


def _tree_of(members: Iterator[ArchiveEntry], name: str) -> ArchiveEntry:
    root = ArchiveEntry(without_archive_ending(name))
    for position, member in enumerate(members):
        if position == MOST_LISTED:
            raise BadInput(f"{name} lists over {MOST_LISTED:,} things, which is the limit")
        path = PureWindowsPath(member.name)  # Some Windows programs write backslashes.
        if path.anchor or ".." in path.parts:
            problem = f"{name} has {member.name!r:.80}, which would be unpacked outside its folder"
            if path.anchor or path.parts[0] == "..":
                raise BadInput(problem)
            # In a class's archive, this is the fault of the student in whose folder the path begins.
            _add(root, path.parts[: path.parts.index("..")], ArchiveEntry(""), position).problem = problem
        elif path.parts:
            _add(root, path.parts, member, position)
    return root


def _add(root: ArchiveEntry, parts: tuple[str, ...], member: ArchiveEntry, position: int) -> ArchiveEntry:
    """Put a member in the tree, and return it. Anything inside clutter, or nested far too deep, is dropped."""
    folder_names = parts if member.is_folder else parts[:-1]
    folder = root
    for depth, name in enumerate(folder_names):
        if name not in folder.inside or not folder.inside[name].is_folder:
            folder.inside[name] = ArchiveEntry(name, position=position)
        folder = folder.inside[name]
        if is_clutter(name) or depth > 2 * DEEPEST:
            return folder
    if member.is_folder:
        return folder
    folder.inside[parts[-1]] = replace(member, name=parts[-1], position=position)
    return folder.inside[parts[-1]]
