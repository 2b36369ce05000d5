"""Keeps data in a temporary file until it is needed again, so that a long match does not fill the memory."""

import contextlib
import io
import tempfile
import zlib
from collections import deque
from dataclasses import dataclass
from pathlib import Path


@dataclass(slots=True)
class Block:
    """A handle on one piece of data in a spool.

    Attributes:
        size: The compressed size in bytes.
        waiting: The compressed data, until it has been written to the file, and then None.
        offset: Where the data starts in the file.
    """

    size: int
    waiting: bytes | None
    offset: int = 0


class Spool:
    """An unnamed temporary file in `folder`, which disappears when it is closed or the process ends.

    Adding never fails. Data that the disk has no room for stays in memory, and is tried again with the next block.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._file: io.FileIO | None = None
        self._end = 0
        self._unwritten = deque[Block]()

    def add(self, data: bytes) -> Block:
        """Compress and store some data, and return the handle with which to read it back."""
        packed = zlib.compress(data, level=1)
        block = Block(len(packed), packed)
        self._unwritten.append(block)
        with contextlib.suppress(OSError):
            while self._unwritten:
                self._write(self._unwritten[0])
                self._unwritten.popleft()
        return block

    def _write(self, block: Block) -> None:
        if self._file is None:
            self._file = tempfile.TemporaryFile(buffering=0, dir=self._folder)  # noqa: SIM115
        self._file.seek(self._end)
        rest = memoryview(block.waiting or b"")
        while rest:  # A disk that is nearly full may accept only part of a write.
            rest = rest[self._file.write(rest) :]
        block.offset = self._end
        block.waiting = None
        self._end += block.size

    def read(self, block: Block) -> bytes:
        """Return the data that was stored as this block."""
        if block.waiting is not None:
            return zlib.decompress(block.waiting)
        assert self._file is not None
        self._file.seek(block.offset)
        return zlib.decompress(self._file.read(block.size))

    def close(self) -> None:
        """Close the file, which deletes it."""
        if self._file is not None:
            self._file.close()
