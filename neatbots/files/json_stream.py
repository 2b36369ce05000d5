"""Writes a versioned JSON file a piece at a time, for content that is too large to hold in memory."""

import json
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from neatbots.files.writing import packed_pieces, write_atomically


def encoded(value: Any) -> bytes:
    """A value as JSON, in the form that `stream_json` takes for a finished piece."""
    return json.dumps(value, separators=(",", ":"), allow_nan=False).encode()


def stream_json(path: Path, kind: str, version: int, content: dict[str, Any], *, keep_old: bool = False) -> None:
    """As `write_json`, but an iterator in `content` becomes a list, whose items are made only as they are written.

    The iterator may be a value of `content`, of a dictionary in it, or of an item of another iterator. In those
    places, bytes are taken for finished JSON.
    """
    pieces = chain(_pieces({"format": kind, "version": version} | content), [b"\n"])
    write_atomically(path, packed_pieces(pieces) if path.suffix == ".gz" else pieces, keep_old=keep_old)


def _pieces(value: Any) -> Iterator[bytes]:
    if isinstance(value, bytes):
        yield value
    elif isinstance(value, Iterator):
        yield b"["
        for number, item in enumerate(value):
            if number:
                yield b","
            yield from _pieces(item)
        yield b"]"
    elif isinstance(value, dict):
        yield b"{"
        for number, (key, item) in enumerate(value.items()):
            if number:
                yield b","
            yield encoded(str(key)) + b":"
            yield from _pieces(item)
        yield b"}"
    else:
        yield encoded(value)
