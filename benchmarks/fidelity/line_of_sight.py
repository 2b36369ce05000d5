"""Scores a level's lines of sight against those that Pogamut's users measured on a real server."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gamebots_client.kernels.records import Array
from gamebots_sim import Level
from gamebots_sim.maps.sight_lines import lines_clear

ENDING = ".visibility.json"
RAISED = (0, 0, 50)  # As on the server, a pair is visible if its own line or one this many UU higher is clear.

LineTest = Callable[[Array, Array], Array]  # Takes the starts and the ends of lines, and says which are clear.


class SightScore(NamedTuple):
    """How well some geometry agrees with the server, over every pair of the measured points.

    Attributes:
        pairs: The number of pairs.
        visible_right: The share of the pairs that the server found visible which are visible here too.
        hidden_right: The share of the pairs that the server found hidden which are hidden here too.
    """

    pairs: int
    visible_right: float
    hidden_right: float

    @property
    def balanced_accuracy(self) -> float:
        """The mean of the two shares. Calling every pair hidden would score 0.5."""
        return (self.visible_right + self.hidden_right) / 2


def sight_score(visibility_file: Path, are_clear: LineTest) -> SightScore:
    """Score a test of lines against a `.visibility.json` file."""
    measured = json.loads(visibility_file.read_text("utf-8"))
    points = np.array([point[:3] for point in measured["points"]])
    # Each row is a hexadecimal number, whose bit j says whether that row's point sees point j.
    rows = [int(row, 16).to_bytes(len(points) // 8 + 1, "little") for row in measured["rows"]]
    matrix = np.unpackbits(np.frombuffer(b"".join(rows), np.uint8).reshape(len(points), -1), axis=1, bitorder="little")
    one, other = np.triu_indices(len(points), 1)
    truth = matrix[one, other] == 1
    ours = _are_visible(points[one], points[other], are_clear)
    return SightScore(len(truth), float(ours[truth].mean()), float((~ours[~truth]).mean()))


def write_stand_in(level: Level, folder: Path) -> Path:
    """Write a `.visibility.json` of a level's own lines between its nav points, for the tiny mode, and return it."""
    points = np.array([point.location for point in level.points])
    rows = []
    for point in points:
        visible = _are_visible(np.broadcast_to(point, points.shape).copy(), points, partial(lines_clear, level))
        rows.append(f"{sum(1 << int(other) for other in np.flatnonzero(visible)):x}")
    file = folder / f"{level.name}{ENDING}"
    file.write_text(json.dumps({"points": points.tolist(), "rows": rows}), encoding="utf-8")
    return file


def _are_visible(starts: Array, ends: Array, are_clear: LineTest) -> Array:
    return are_clear(starts, ends) | are_clear(starts + RAISED, ends + RAISED)
