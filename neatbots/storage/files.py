"""Versioned JSON files, written so that a crash or a full disk leaves the old file or the new one, whole."""

import contextlib
import gzip
import json
import os
import time
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from neatbots.errors import BadInput, NeatbotsError

MAX_JSON_BYTES = 512 * 2**20  # The limit is on the unpacked size.
PARTIAL = ".partial"
REPLACE_TRIES, REPLACE_PAUSE = 5, 0.04


class Damaged(BadInput):
    """A file is not whole, or is not what its name says."""


def write_atomically(path: Path, data: bytes) -> None:
    partial = path.with_name(path.name + PARTIAL)
    try:
        with partial.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        _replace(partial, path)
    except OSError as error:
        raise NeatbotsError(f"cannot write {path}: {error.strerror}. What was saved before is unharmed") from None
    finally:
        with contextlib.suppress(OSError):
            partial.unlink()


def _replace(partial: Path, path: Path) -> None:
    """Windows refuses while anything has the file open, such as a virus scanner or another neatbots reading it."""
    for _ in range(REPLACE_TRIES):
        with contextlib.suppress(PermissionError):
            partial.replace(path)
            return
        time.sleep(REPLACE_PAUSE)
    partial.replace(path)


def write_json(path: Path, kind: str, version: int, content: dict[str, Any], *, pack: bool = False) -> None:
    data = (
        json.dumps({"format": kind, "version": version} | content, separators=(",", ":"), allow_nan=False).encode()
        + b"\n"
    )
    if pack or path.suffix == ".gz":
        packed = gzip.compress(data, compresslevel=4, mtime=0)
        data = packed[:9] + b"\xff" + packed[10:]  # This sets the header's byte for the operating system to "unknown".
    write_atomically(path, data)


def read_json(path: Path, kind: str, newest_version: int) -> dict[str, Any]:
    try:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
            data = file.read(MAX_JSON_BYTES + 1)
        if len(data) > MAX_JSON_BYTES:
            raise BadInput(f"{path} holds over {MAX_JSON_BYTES >> 20} MB, which is the limit")
        content = json.loads(data)
    except (gzip.BadGzipFile, EOFError, zlib.error, ValueError, RecursionError) as error:
        raise Damaged(f"{path} is damaged, or is not a {kind} file ({error})") from None
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}") from None
    if not isinstance(content, dict) or content.get("format") != kind or not isinstance(content.get("version"), int):
        raise Damaged(f"{path} is not a {kind} file")
    if content["version"] > newest_version:
        raise BadInput(f"{path} was written by a newer neatbots; upgrade to read it")
    return content


@contextlib.contextmanager
def checking(path: Path) -> Iterator[None]:
    """Turns what goes wrong in taking a file's content apart into one message."""
    try:
        yield
    except (KeyError, IndexError, TypeError, AttributeError, OverflowError) as error:
        raise Damaged(f"{path} is damaged: a part is missing or of the wrong kind ({error!r})") from None
    except ValueError as error:
        hint = "; if it comes from a plugin, add --plugin FILE" * str(error).startswith("there is no")
        raise BadInput(f"{path} cannot be used: {error}{hint}") from None
