"""Reads a user's file up to a size limit, and decodes it from any of the encodings that editors commonly save."""

import gzip
import io
import zlib
from pathlib import Path
from typing import TextIO

ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
CHUNK_BYTES = 2**20


class DocumentError(ValueError):
    """A file cannot be read or parsed. The message names the file, so callers can pass it on in their own error."""


class DamagedGzip(DocumentError):
    """A compressed file is truncated or corrupt."""


def read_bytes(path: Path, most_bytes: int, *, gzipped: bool = False) -> bytes:
    """Return a file's content, decompressed if it is `gzipped`.

    Raises:
        DocumentError: If the file cannot be read, or its content is over `most_bytes` once decompressed.
        DamagedGzip: If it cannot be decompressed.
    """
    too_large = f"{path} is over the limit of {most_bytes >> 20} MB for such a file"
    if gzipped:
        too_large += ", once it is unpacked"
    content = io.BytesIO()
    try:
        with gzip.open(path) if gzipped else path.open("rb") as file:
            if file.seekable():  # Seeking to the limit first rejects a large file without loading any of it.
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
    """Decode a file's content as a text stream, keeping its line endings and dropping any byte order mark."""
    import chardet  # Slow to import, and most worker processes read no text.

    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=ENCODINGS, compat_names=False)
    # chardet names no encoding for text that has many control characters.
    return io.TextIOWrapper(io.BytesIO(data), found["encoding"] or "utf-8", errors="replace", newline="")


def decode(data: bytes) -> str:
    """Decode a file's content, detecting its encoding. Bytes that are invalid in that encoding become U+FFFD."""
    return text_stream(data).read()


def read_text(path: Path, most_bytes: int) -> str:
    """Read and decode a text file.

    Raises:
        DocumentError: If the file cannot be read, or is over `most_bytes`.
    """
    return decode(read_bytes(path, most_bytes))
