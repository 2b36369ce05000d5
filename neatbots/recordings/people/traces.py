"""Reads people's traces, which are CSV files with the columns t, x, y, z and yaw, and their optional index."""

import math
import re
from array import array
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gamebots_client.kernels.records import Array
from neatbots.errors import BadInput
from neatbots.files.csv_reading import CsvRow, read_rows
from neatbots.recordings.people.trace_units import wrong_units

ENDINGS = (".csv", ".csv.gz")
INDEX = "index.csv"
COLUMNS = ("t", "x", "y", "z", "yaw")
MOST_ROWS = 1_000_000  # The limit for one file, which is 14 hours at 20 rows a second.
LARGEST = 1e9
NAME = re.compile(r"(?P<player>[^-]+)-(?P<map>.+)-\d+")


class MovementTrace(NamedTuple):
    """One file of a person's movement.

    Attributes:
        recording: A label that is the same for all the files of one recording.
        player: The person's name.
        map: The level's name. It is empty if neither the index nor the file's name gives it.
        rows: The values, as [row, column] in the order of COLUMNS, with the yaw converted to radians.
    """

    recording: str
    player: str
    map: str
    rows: Array


def is_trace(path: Path) -> bool:
    """Return whether a file's name is that of a trace: a CSV file, perhaps gzipped, that is not the index or hidden."""
    name = path.name.lower()
    return name.endswith(ENDINGS) and name != INDEX and not name.startswith(".")


def _number(path: Path, row: CsvRow, column: str) -> float:
    text = row.cells[column]
    try:
        value = float(text.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        value = math.nan
    if math.isfinite(value) and abs(value) >= LARGEST:
        unit = "seconds from the start of the trace" if column == "t" else "Unreal units or degrees"
        raise BadInput(f"{path}, line {row.line}: {column} is {text[:40]}, which is too large to be in {unit}")
    if not math.isfinite(value):
        raise BadInput(
            f"{path}, line {row.line}: each of {', '.join(COLUMNS)} must be a plain number, with no unit and no "
            f"separator of thousands, and {column} is {text[:40]!r}"
        )
    return value


def _note_decimal_marks(path: Path, row: CsvRow, first_with: dict[str, str]) -> None:
    """Record where a point and a comma were first seen. A file with both is rejected, as one must group thousands."""
    for column in COLUMNS:
        for mark in ".,":
            if mark not in first_with and mark in row.cells[column]:
                first_with[mark] = f"{row.cells[column]!r} on line {row.line}"
    if len(first_with) > 1:
        raise BadInput(
            f"{path} has both {first_with['.']} and {first_with[',']}; save it with one kind of decimal mark, and no "
            "separator of thousands"
        )


def _numbers(path: Path) -> Array:
    """Return a trace's COLUMNS, in the units of its file."""
    values = array("d")
    first_with: dict[str, str] = {}
    overlong_line = None
    for row in read_rows(path, COLUMNS, MOST_ROWS):
        values.extend(_number(path, row, column) for column in COLUMNS)
        _note_decimal_marks(path, row, first_with)
        if row.is_too_long:
            overlong_line = overlong_line or row.line
        if len(values) > len(COLUMNS) and values[-len(COLUMNS)] < values[-2 * len(COLUMNS)]:
            raise BadInput(f"{path}, line {row.line}: its time goes backwards")
    if overlong_line and not first_with:
        raise BadInput(
            f"{path}, line {overlong_line}, has more cells than the header. If its numbers have decimal commas, save "
            "it with semicolons between the cells"
        )
    return np.array(values).reshape(-1, len(COLUMNS))


def _read_trace(path: Path) -> Array:
    rows = _numbers(path)
    if problem := wrong_units(rows):
        raise BadInput(f"{path}: {problem}")
    rows[:, COLUMNS.index("yaw")] *= np.pi / 180
    return rows


def read_traces(files: list[Path]) -> list[MovementTrace]:
    """Read files of traces, taking each one's recording, player and map from the `index.csv` in its folder.

    A file that no index lists gets them from its name, PLAYER-MAP-NUMBER. Such files form one recording for each player
    and map.

    Raises:
        BadInput: If a file cannot be read, lacks a column, has a value that is not a number, or is in the wrong units.
    """
    listed = {
        folder / row.cells["file"]: row.cells
        for folder in dict.fromkeys(file.parent for file in files)
        if (folder / INDEX).is_file()
        for row in read_rows(folder / INDEX, ("file", "recording"), MOST_ROWS)
    }
    traces = []
    for file in files:
        stem = re.sub(r"\.csv(\.gz)?$", "", file.name, flags=re.IGNORECASE)
        match = NAME.fullmatch(stem)
        named = match.groupdict() if match else {"player": stem, "map": ""}
        spellings = [file.with_name(stem + ending) for ending in ENDINGS]
        entry = next((listed[spelling] for spelling in spellings if spelling in listed), {})
        facts = named | {key: entry[key] for key in ("recording", "player", "map") if entry.get(key)}
        recording = facts.get("recording", f"{facts['player']}-{facts['map']}")
        traces.append(MovementTrace(str(file.parent / recording), facts["player"], facts["map"], _read_trace(file)))
    return traces
