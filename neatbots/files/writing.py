"""Atomic writes, and the versioned JSON files that every stored format uses.

A file is written under a temporary name and then renamed. So after a crash or a full disk, either its previous content
or its updated content is there in full. Each JSON file has the keys `format` and `version`, which are checked when it
is read.
"""

import contextlib
import json
import logging
import os
import secrets
import stat
import sys
import time
import zlib
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from gamebots_client.documents.problems import first_problem
from gamebots_client.documents.text import DamagedGzip, DocumentError, decode, read_bytes
from neatbots.errors import WRONG_PATH, BadInput, NeatbotsError, with_plugin_hint

log = logging.getLogger(__name__)

Schema = TypeVar("Schema", bound=BaseModel)
MAX_JSON_BYTES = 512 * 2**20  # The limit is on the decompressed size.
GZIP = 16 + zlib.MAX_WBITS
SYSTEM_BYTE = 9  # The index of a gzip header's last byte, which names the operating system. 0xFF is "unknown".
PARTIAL = ".partial"
KEPT_OF_NAME = 50  # A temporary file keeps only this many characters of the name, so that its own is never too long.

LOCK_WAIT, LOCK_PAUSE = 5.0, 0.04  # The seconds to wait for a locked file, and between attempts.


class DamagedFile(BadInput):
    """A file is truncated, is malformed, or is not of the expected format."""


def write_atomically(
    path: Path, data: bytes | Iterable[bytes], *, keep_old: bool = False, lock_wait: float = LOCK_WAIT
) -> None:
    """Replace a file's content in one step, keeping its permissions. A symbolic link is written through.

    Args:
        path: The file. A device or a pipe is written to directly.
        data: The content, whole or in pieces.
        keep_old: Whether to keep an existing file under another name.
        lock_wait: The seconds to keep trying while Windows has the file locked.

    Raises:
        BadInput: If the path cannot be used.
        NeatbotsError: If the write fails in another way, as with a full disk.
    """
    pieces = [data] if isinstance(data, bytes) else data
    try:
        if path.exists() and not path.is_file():
            with path.open("wb") as device:  # A device or a pipe must not be replaced by a file.
                device.writelines(pieces)
        else:
            _write_and_rename(Path(os.path.realpath(path)) if path.is_symlink() else path, pieces, keep_old, lock_wait)
    except OSError as error:
        kind = BadInput if error.errno in WRONG_PATH else NeatbotsError
        raise kind(f"cannot write {path}: {error.strerror}. What was saved before is unharmed") from None


def _write_and_rename(path: Path, pieces: Iterable[bytes], keep_old: bool, lock_wait: float) -> None:
    # The random prefix keeps concurrent writers apart. The file's extensions are kept, since leftovers from a crash are
    # found by them.
    partial = path.with_name(f"{secrets.token_hex(4)}.{path.name[-KEPT_OF_NAME:]}{PARTIAL}")
    try:
        with partial.open("xb") as file:
            _copy_permissions(path, partial)
            file.writelines(pieces)
            file.flush()
            os.fsync(file.fileno())
        if keep_old:
            keep_aside(path)
        _replace(partial, path, lock_wait)
    finally:
        with contextlib.suppress(OSError):
            partial.unlink()


def _copy_permissions(old: Path, new: Path) -> None:
    """Give a new file the group, owner and mode of the one that it replaces, as far as the system allows."""
    try:
        status = old.stat()
    except FileNotFoundError:
        return
    if sys.platform == "win32":
        return  # On Windows a file inherits its permissions from its folder.
    with contextlib.suppress(OSError):
        os.chown(new, -1, status.st_gid)
        os.chown(new, status.st_uid, -1)  # Only root may do this.
    with contextlib.suppress(OSError):
        new.chmod(stat.S_IMODE(status.st_mode))


def write_keeping(path: Path, data: bytes) -> None:
    """Write a file that a user may have made or edited. An earlier one that differs is kept under another name."""
    if not _holds(path, data):
        write_atomically(path, data, keep_old=True)


def _holds(path: Path, data: bytes) -> bool:
    try:
        return os.path.isfile(path) and read_bytes(path, len(data)) == data
    except DocumentError:
        return False


def keep_aside(path: Path) -> None:
    """Rename a file, if it exists, to a free name with a number before its extensions, and warn that this was done."""
    if path.is_file():
        stem, dot, endings = path.name.partition(".")
        names = (path.with_name(f"{stem}-{number}{dot}{endings}") for number in count(1))
        aside = next(name for name in names if not os.path.lexists(name))
        _replace(path, aside, LOCK_WAIT)
        log.warning("the earlier %s is kept as %s", path, aside)


def _replace(source: Path, path: Path, lock_wait: float) -> None:
    """Rename a file over another, retrying for up to `lock_wait` seconds.

    Windows refuses while anything has the file open, such as a virus scanner or another neatbots that is reading it.
    """
    for _ in range(round(lock_wait / LOCK_PAUSE)):
        with contextlib.suppress(PermissionError):
            source.replace(path)
            return
        time.sleep(LOCK_PAUSE)
    source.replace(path)


def as_json(kind: str, version: int, content: dict[str, Any], *, pack: bool = False) -> bytes:
    """Serialise `content` as JSON with the format's name `kind` and its `version`. With `pack`, gzip it too."""
    whole = {"format": kind, "version": version} | content
    data = json.dumps(whole, separators=(",", ":"), allow_nan=False, check_circular=False).encode() + b"\n"
    return packed(data) if pack else data


def packed(data: bytes) -> bytes:
    """Compress data with gzip, giving the same bytes on every machine."""
    return b"".join(packed_pieces([data]))


def packed_pieces(pieces: Iterable[bytes]) -> Iterator[bytes]:
    """Compress a stream of pieces with gzip.

    The header has no timestamp and no operating system, so that every machine writes the same bytes.
    """
    packer = zlib.compressobj(level=4, wbits=GZIP)
    yield packer.compress(b"")[:SYSTEM_BYTE] + b"\xff"
    yield from map(packer.compress, pieces)
    yield packer.flush()


def write_json(path: Path, kind: str, version: int, content: dict[str, Any], **how: Any) -> None:
    """Write a versioned JSON file atomically, gzipped if its name ends in `.gz`.

    `kind` is the format's name, and `how` has keyword arguments for `write_atomically`.
    """
    write_atomically(path, as_json(kind, version, content, pack=path.suffix == ".gz"), **how)


def read_json(path: Path, kind: str, newest_version: int, most_bytes: int = MAX_JSON_BYTES) -> dict[str, Any]:
    """Read a versioned JSON file, which is decompressed if its name ends in `.gz`.

    Args:
        path: The file.
        kind: The name of the format that it must have.
        newest_version: The highest version of that format that the caller can read.
        most_bytes: The limit on its decompressed size.

    Returns:
        The whole content, including `format` and `version`.

    Raises:
        DamagedFile: If it is malformed, or of another format.
        BadInput: If it cannot be read, is too large, or has a higher version.
    """
    try:
        content = json.loads(decode(read_bytes(path, most_bytes, gzipped=path.suffix == ".gz")))
    except DamagedGzip as error:
        raise DamagedFile(f"{path} is damaged, or is not a {kind} file ({error.__cause__})") from None
    except DocumentError as error:
        raise BadInput(str(error)) from None
    except (ValueError, RecursionError) as error:
        raise DamagedFile(f"{path} is damaged, or is not a {kind} file ({error})") from None
    except MemoryError:
        raise NeatbotsError(f"there is not enough memory to read {path}") from None
    if not isinstance(content, dict) or content.get("format") != kind or type(content.get("version")) is not int:
        raise DamagedFile(f"{path} is not a {kind} file")
    if content["version"] > newest_version:
        raise BadInput(f"{path} was written by a newer neatbots; upgrade to read it")
    return content


def validated(path: Path, schema: type[Schema], content: Any, *place: str | int) -> Schema:
    """Validate content that was read from `path` against a pydantic model, and return the model.

    If the content is only a part of the file, `place` has the keys that lead to it, for the error message.

    Raises:
        DamagedFile: If the content does not fit the model.
    """
    try:
        return schema.model_validate(content)
    except ValidationError as error:
        problem = first_problem(error)
        raise DamagedFile(f"{path} is damaged: {problem._replace(place=place + problem.place)}") from None


def read_record(path: Path, kind: str, newest_version: int, schema: type[Schema]) -> Schema | None:
    """Read and validate an optional file of a folder, or return None if it is missing.

    Raises:
        BadInput: If it is damaged. The message says that the file can be deleted.
    """
    if not path.exists():
        return None
    try:
        return validated(path, schema, read_json(path, kind, newest_version))
    except DamagedFile as error:
        raise BadInput(f"{error}. Delete it to go on without that record") from None


@contextlib.contextmanager
def checking(path: Path) -> Iterator[None]:
    """Turn a ValueError in this block into a `BadInput` that names the file.

    Use it where a file is well-formed but cannot be used, as when it names a sensor that is not defined.
    """
    try:
        yield
    except ValueError as error:
        reason = with_plugin_hint(str(error)) if str(error).startswith("there is no") else error
        raise BadInput(f"{path} cannot be used: {reason}") from None
