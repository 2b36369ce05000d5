"""Reads a user's file within a limit on its size, and decodes it from the encodings that editors save."""

import gzip
import io
import zlib
from pathlib import Path
from typing import TextIO

ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
CHUNK_BYTES = 2**20


class DocumentError(ValueError):
    """A file cannot be read or parsed. The text names it, and callers pass that on as their own kind of error."""


class DamagedGzip(DocumentError):
    """A compressed file is cut short or garbled."""


def read_bytes(path: Path, most_bytes: int, *, gzipped: bool = False) -> bytes:
    """Return a file's content, unpacked if it is `gzipped`. Content over `most_bytes` is refused."""
    too_large = f"{path} is over the limit of {most_bytes >> 20} MB for such a file"
    if gzipped:
        too_large += ", once it is unpacked"
    content = io.BytesIO()
    try:
        with gzip.open(path) if gzipped else path.open("rb") as file:
            if file.seekable():  # Looking past the limit first refuses a file without holding any of it.
                file.seek(most_bytes)
                if file.read(1):
                    raise DocumentError(too_large)
                file.seek(0)
            # One read of `most_bytes` would reserve that much memory, however small the file is.
            while chunk := file.read(CHUNK_BYTES):
                content.write(chunk)
                if content.tell() > most_bytes:
                    raise DocumentError(too_large)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise DamagedGzip(f"{path} is truncated or damaged ({error})") from error
    except OSError as error:
        raise DocumentError(f"cannot read {path}: {error.strerror}") from None
    except MemoryError:
        raise DocumentError(f"there is not enough memory to read {path}") from None
    return content.getvalue()


def text_stream(data: bytes) -> TextIO:
    """Return the text of a file's content as a stream, with its line ends as they are and no byte order mark."""
    import chardet  # It is slow to import, and most worker processes read no text.

    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=ENCODINGS, compat_names=False)
    # Text with many control characters gets no name from chardet.
    return io.TextIOWrapper(io.BytesIO(data), found["encoding"] or "utf-8", errors="replace", newline="")


def decode(data: bytes) -> str:
    """Return the text of a file's content. Bytes that mean nothing in its encoding become U+FFFD."""
    return text_stream(data).read()


def read_text(path: Path, most_bytes: int) -> str:
    return decode(read_bytes(path, most_bytes))
