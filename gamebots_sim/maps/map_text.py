"""The limits and error handling that the readers of a map's text files share."""

import re
from pathlib import Path

from gamebots_client.documents.text import DocumentError, read_text
from gamebots_sim.errors import MapError

MAX_FILE_BYTES = 256 * 2**20
MAX_COORDINATE = 100_000.0  # UU from the origin, along any axis.


def read_map_text(path: Path, most_bytes: int = MAX_FILE_BYTES) -> str:
    """Read and decode a text file of a map.

    Raises:
        MapError: The file cannot be read as text, or is larger than `most_bytes`.
    """
    try:
        return read_text(path, most_bytes)
    except DocumentError as error:
        raise MapError(str(error)) from None


def refuse_decimal_comma(text: str, where: str) -> None:
    """Raise a MapError that explains the problem, if text that failed to parse has a number such as `1,5`.

    Exporters write decimal commas on computers that are set to many languages other than English. `where` names the
    file or line for the message.
    """
    if found := re.search(r"-?\d+,\d+", text):
        raise MapError(f"{where} has a comma in {found[0]!r}. If that is a decimal comma, write a point in its place")
