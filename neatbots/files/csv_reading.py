"""Reads named columns from a CSV file, in whichever dialect and encoding a program or a spreadsheet saved it."""

import csv
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from gamebots_client.documents.text import DocumentError, read_bytes, text_stream
from neatbots.errors import BadInput

MOST_BYTES = 128 * 2**20  # The limit is on the decompressed size.
LONGEST_LINE = 2**20  # In characters.
MOST_TITLE_LINES = 20  # The most lines that may come before the header.
DELIMITERS = ",;\t|"
SNIFFED = 1024  # The delimiter is detected from this many characters, since sniffing a long line is slow.


class CsvRow(NamedTuple):
    """One row of a CSV file.

    Attributes:
        line: The row's line number in the file, for error messages.
        cells: The cells with their spaces stripped, keyed by the header's names in lower case.
        is_too_long: Whether the row has values beyond the header's last column.
    """

    line: int
    cells: dict[str, str]
    is_too_long: bool


def read_rows(path: Path, columns: Sequence[str], most_rows: int) -> Iterator[CsvRow]:
    """Yield the rows of a CSV file, skipping those in which all the wanted columns are empty.

    Args:
        path: The file. It is decompressed if its name ends in `.gz`.
        columns: The names that the header must have, in lower case.
        most_rows: The most rows that the file may have.

    Raises:
        BadInput: If the file cannot be read, lacks a column, is malformed or is too large.
    """
    lines = _Lines(path, most_lines=2 * most_rows + MOST_TITLE_LINES)  # Some programs double every line ending.
    try:
        names, delimiter = _find_header(lines, columns)
        rows = filter(None, csv.reader(lines, delimiter=delimiter, skipinitialspace=True))
        for count, row in enumerate(rows, 1):
            if count > most_rows:
                raise BadInput(f"{path} has over {most_rows:,} rows, which is the limit")
            cells = dict.fromkeys(names, "") | dict(zip(names, map(str.strip, row)))
            if any(cells[name] for name in columns):
                yield CsvRow(lines.number, cells, any(row[len(names) :]))
    except csv.Error as error:
        raise BadInput(f"{path} is damaged at line {lines.number}: {error}") from None


class _Lines:
    """Iterates over a file's lines, counting them and enforcing the limits on their number and length."""

    def __init__(self, path: Path, most_lines: int) -> None:
        self.path = path
        self.number = 0
        self._most_lines = most_lines
        try:
            self._text = text_stream(read_bytes(path, MOST_BYTES, gzipped=path.suffix.lower() == ".gz"))
        except DocumentError as error:
            raise BadInput(str(error)) from None

    def __iter__(self) -> Iterator[str]:
        while line := self._text.readline(LONGEST_LINE + 1):
            self.number += 1
            if len(line) > LONGEST_LINE:
                place = f"{self.path}, line {self.number}"
                raise BadInput(f"{place}, has over {LONGEST_LINE:,} characters, which is the limit")
            if self.number > self._most_lines:
                raise BadInput(f"{self.path} has over {self._most_lines:,} lines, which is the limit")
            yield line


def _find_header(lines: _Lines, columns: Sequence[str]) -> tuple[list[str], str]:
    """Read up to the end of the header, and return its names and its delimiter."""
    missing = list(columns)
    for line in islice(lines, MOST_TITLE_LINES + 1):
        try:
            # Only the header is sniffed, since the rows below it may be full of decimal commas.
            delimiter = csv.Sniffer().sniff(line[:SNIFFED], DELIMITERS).delimiter
        except csv.Error:
            continue
        uncommented = line.removeprefix("# ")  # NumPy writes its header as a comment.
        header = next(csv.reader(chain([uncommented], lines), delimiter=delimiter, skipinitialspace=True))
        names = [name.strip().lower() for name in header]
        lacking = [name for name in columns if name not in names]
        if not lacking:
            return names, delimiter
        missing = min(missing, lacking, key=len)
    raise BadInput(
        f"{lines.path} has no column {missing[0]!r}; its header must name {', '.join(columns)}, with commas, "
        "semicolons or tabs between them"
    )
