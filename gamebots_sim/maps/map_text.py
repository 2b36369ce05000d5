"""What the readers of a map's text files share: their limits, and how they fail."""

import re
from pathlib import Path

from gamebots_client.documents.text import DocumentError, read_text
from gamebots_sim.errors import MapError

MAX_FILE_BYTES = 256 * 2**20
MAX_COORDINATE = 100_000.0


def read_map_text(path: Path, most_bytes: int = MAX_FILE_BYTES) -> str:
    try:
        return read_text(path, most_bytes)
    except DocumentError as error:
        raise MapError(str(error)) from None


def refuse_decimal_comma(text: str, where: str) -> None:
    """Call this for text that failed to parse. Exporters write such numbers on computers set to many languages."""
    if found := re.search(r"-?\d+,\d+", text):
        raise MapError(f"{where} has a comma in {found[0]!r}. If that is a decimal comma, write a point in its place")
