"""Reads a text file in the encodings that editors save."""

import codecs
from pathlib import Path


class DocumentError(ValueError):
    """A file cannot be read or parsed. The text names it, and callers pass that on as their own kind of error."""


def read_text(path: Path, most_bytes: int) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(most_bytes + 1)
    except OSError as error:
        raise DocumentError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > most_bytes:
        raise DocumentError(f"{path} is over the limit of {most_bytes >> 20} MB for such a file")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    if b"\0" in data[:4]:
        return data.decode("utf-16-be" if data[0] == 0 else "utf-16-le", "replace")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")
