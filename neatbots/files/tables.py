"""Writes tables as CSV and LaTeX, each with its stamp: the version, settings and seeds that produced it."""

import csv
import hashlib
import io
import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import repeat
from pathlib import Path
from typing import Any

from neatbots.errors import BadInput
from neatbots.files.writing import write_keeping
from neatbots.terminal_text import harmless

Stamp = dict[str, Any]
Row = Mapping[str, Any]
TABLE_ENDINGS = (".csv", ".tex")
STAMP_COLUMNS = ("neatbots_version", "settings", "seeds_used")


def stamp_text(made_by: Stamp) -> str:
    """Serialise a stamp as one line of ASCII JSON, which fits in a comment or an image's description."""
    return json.dumps(made_by)


def check_target(path: Path, flag: str, endings: Sequence[str]) -> None:
    """Check an output's path before the work starts, so that none is done for a file that cannot be written.

    Args:
        path: The file to be written.
        flag: What to call the argument in an error message.
        endings: The file extensions that are allowed.

    Raises:
        BadInput: If the extension is wrong, the path is a folder, or its folder does not exist.
    """
    if path.suffix.lower() not in endings:
        raise BadInput(f"{flag} must end in {' or '.join(endings)}, and {path} does not")
    if os.path.isdir(path):
        raise BadInput(f"{path} is a folder; give {flag} the name of a file")
    if not os.path.isdir(path.parent):
        raise BadInput(f"there is no folder {path.parent}")


def _cell(value: Any) -> Any:
    if isinstance(value, float):
        return f"{value:.6g}"
    if not isinstance(value, str):
        return value
    text = harmless(value)
    if text.lstrip().startswith(("=", "+", "-", "@")) and not re.fullmatch(r"[+-]?\d+(\.\d*)?%?", text):
        return "'" + text  # A spreadsheet would otherwise run it as a formula.
    return text


def _stamp_cells(made_by: Stamp) -> Iterator[list[str]]:
    """Yield the stamp's cells for each row. Settings run to kilobytes, so rows after the first get only a digest."""
    version = made_by["neatbots"]
    settings = json.dumps(made_by["settings"])
    seeds = " ".join(map(str, made_by["seeds"]))
    yield [version, settings, seeds]
    digest = hashlib.sha256(settings.encode()).hexdigest()[:16]
    yield from repeat([version, json.dumps({"digest": digest}), seeds])


def csv_bytes(rows: Iterable[Row], made_by: Stamp | None, columns: Sequence[str] = ()) -> bytes:
    """Serialise rows as CSV.

    A file that is not all ASCII begins with a byte order mark, without which Excel would garble it.

    Args:
        rows: A mapping from column names to values for each row.
        made_by: The stamp, or None for none. It fills the last three columns, so that it stays with its rows when
            tables are joined.
        columns: Columns to put first, in this order, even if no row has them.
    """
    table = list(rows)
    names = list(dict.fromkeys([*columns, *[name for row in table for name in row]]))
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(_cell, [*names, *STAMP_COLUMNS] if made_by else names))
    stamps: Iterator[list[str]] = _stamp_cells(made_by) if made_by else repeat([])
    for row, stamped in zip(table, stamps):
        writer.writerow(map(_cell, [*map(row.get, names), *stamped]))
    content = text.getvalue()
    return content.encode("ascii" if content.isascii() else "utf-8-sig")


def latex_bytes(headings: Sequence[str], rows: Iterable[Sequence[str]], made_by: Stamp, numbers: bool = True) -> bytes:
    """Serialise a table as a LaTeX `tabular` for the booktabs package, with the stamp in a comment above it.

    With `numbers`, every column but the first is aligned to the right.
    """
    from tabulate import tabulate

    cells = [[" ".join(harmless(cell).split()) for cell in row] for row in (headings, *rows)]
    aligned = ["left"] + ["right" if numbers else "left"] * (len(headings) - 1) if cells[1:] else None
    text = tabulate(cells[1:], cells[0], "latex_booktabs", disable_numparse=True, colalign=aligned)
    # LaTeX would take a row's first bracket or star for an option of the line break before it.
    text = re.sub(r"(?m)^ +(?=[\[*])", " {}", text).replace("±", r"$\pm$").replace("|", r"\textbar{}")
    return f"% {stamp_text(made_by)}\n{text}\n".encode()


def write_csv(path: Path, rows: Iterable[Row], made_by: Stamp, columns: Sequence[str] = ()) -> None:
    """Write rows to a file as `csv_bytes` formats them. An earlier file that differs is kept under another name."""
    write_keeping(path, csv_bytes(rows, made_by, columns))
