"""Versioned JSON files, written so that a crash or a full disk leaves the old file or the new one, whole."""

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
MAX_JSON_BYTES = 512 * 2**20  # The limit is on the unpacked size.
GZIP = 16 + zlib.MAX_WBITS
SYSTEM_BYTE = 9  # This last byte of a gzip header names the operating system. 0xFF is "unknown".
PARTIAL = ".partial"
KEPT_OF_NAME = 50  # A partial file has this many characters of the name, so that its own is never too long.

LOCK_WAIT, LOCK_PAUSE = 5.0, 0.04  # A locked file is waited for this many seconds, and tried this often.


class DamagedFile(BadInput):
    """A file is not whole, or is not what its name says."""


def write_atomically(
    path: Path, data: bytes | Iterable[bytes], *, keep_old: bool = False, lock_wait: float = LOCK_WAIT
) -> None:
    """Replace a file's content in one step, keeping its permissions. A symbolic link is written through.

    `data` may come in pieces. With `keep_old`, a file that is already there is kept under another name.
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
    # Each writer has a name of its own. It keeps the file's endings, by which leftovers are found after a crash.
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
        return  # There a file takes its permissions from its folder.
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
    """Rename a file, if there is one, with a number before its endings, and say so."""
    if path.is_file():
        stem, dot, endings = path.name.partition(".")
        names = (path.with_name(f"{stem}-{number}{dot}{endings}") for number in count(1))
        aside = next(name for name in names if not os.path.lexists(name))
        _replace(path, aside, LOCK_WAIT)
        log.warning("the earlier %s is kept as %s", path, aside)


def _replace(source: Path, path: Path, lock_wait: float) -> None:
    """Windows refuses while anything has the file open, such as a virus scanner or another neatbots reading it."""
    for _ in range(round(lock_wait / LOCK_PAUSE)):
        with contextlib.suppress(PermissionError):
            source.replace(path)
            return
        time.sleep(LOCK_PAUSE)
    source.replace(path)


def as_json(kind: str, version: int, content: dict[str, Any], *, pack: bool = False) -> bytes:
    whole = {"format": kind, "version": version} | content
    data = json.dumps(whole, separators=(",", ":"), allow_nan=False, check_circular=False).encode() + b"\n"
    return packed(data) if pack else data


def packed(data: bytes) -> bytes:
    return b"".join(packed_pieces([data]))


def packed_pieces(pieces: Iterable[bytes]) -> Iterator[bytes]:
    """Compress data with gzip. The header has no time and no operating system, so every machine writes the same."""
    packer = zlib.compressobj(level=4, wbits=GZIP)
    yield packer.compress(b"")[:SYSTEM_BYTE] + b"\xff"
    yield from map(packer.compress, pieces)
    yield packer.flush()


def write_json(path: Path, kind: str, version: int, content: dict[str, Any], **how: Any) -> None:
    """`how` has the options of `write_atomically`."""
    write_atomically(path, as_json(kind, version, content, pack=path.suffix == ".gz"), **how)


def read_json(path: Path, kind: str, newest_version: int, most_bytes: int = MAX_JSON_BYTES) -> dict[str, Any]:
    """Read a file of this kind, which may unpack to `most_bytes`. Raises DamagedFile for one that is of no use."""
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
    """Check a file's content, or the part of it at `place`, against its schema."""
    try:
        return schema.model_validate(content)
    except ValidationError as error:
        problem = first_problem(error)
        raise DamagedFile(f"{path} is damaged: {problem._replace(place=place + problem.place)}") from None


def read_record(path: Path, kind: str, newest_version: int, schema: type[Schema]) -> Schema | None:
    """Read a file that a folder can do without. Return None if it is missing."""
    if not path.exists():
        return None
    try:
        return validated(path, schema, read_json(path, kind, newest_version))
    except DamagedFile as error:
        raise BadInput(f"{error}. Delete it to go on without that record") from None


@contextlib.contextmanager
def checking(path: Path) -> Iterator[None]:
    """Names the file in a ValueError about content that has the right shape, but cannot be used here."""
    try:
        yield
    except ValueError as error:
        reason = with_plugin_hint(str(error)) if str(error).startswith("there is no") else error
        raise BadInput(f"{path} cannot be used: {reason}") from None
