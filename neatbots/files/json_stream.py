"""Writes a versioned JSON file a piece at a time, for content that is too large to hold in memory."""

import json
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from neatbots.files.writing import packed_pieces, write_atomically


def encoded(value: Any) -> bytes:
    """Serialise a value as compact JSON bytes, which `stream_json` copies into its file unchanged."""
    return json.dumps(value, separators=(",", ":"), allow_nan=False).encode()


def stream_json(path: Path, kind: str, version: int, content: dict[str, Any], *, keep_old: bool = False) -> None:
    """Write a versioned JSON file as `write_json` does, but consume iterators lazily and write each as a list.

    An iterator may be a value of `content`, a value of a dictionary nested in it, or an item of another iterator. In
    those same places, bytes are treated as JSON that is already serialised.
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
