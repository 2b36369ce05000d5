"""A recording of a player: for each match, a row per tick of what it sensed and what it did."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
from pydantic import BaseModel, StrictStr

from evolution.schemas import Number
from gamebots_client.kernels.records import Array
from neatbots.players.layout import Layout
from neatbots.storage.files import Damaged, read_json, validated, write_json
from neatbots.storage.layouts import SavedLayout

__all__ = ["Recording", "Trajectory", "load_recording", "save_recording"]

FORMAT, VERSION = "neatbots recording", 1
DECIMALS = 3


class Trajectory(NamedTuple):
    signals: Array  # The axes are [tick, sensor signal].
    actions: Array  # The axes are [tick, motor signal].
    idle: Array  # In these ticks it saw no enemy and did not move, turn or fire.


@dataclass
class Recording:
    teacher: str
    layout: Layout
    matches: list[Trajectory] = field(default_factory=list)


def save_recording(path: Path, recording: Recording) -> None:
    matches = [
        {name: np.round(getattr(trajectory, name), DECIMALS).tolist() for name in ("signals", "actions")}
        | {"idle": trajectory.idle.astype(int).tolist()}
        for trajectory in recording.matches
    ]
    layout = recording.layout.as_data()
    write_json(path, FORMAT, VERSION, {"teacher": recording.teacher, "layout": layout, "matches": matches})


class _Match(BaseModel):
    signals: list[list[Number]]
    actions: list[list[Number]]
    idle: list[Literal[0, 1]]


class _RecordingFile(BaseModel):
    teacher: StrictStr
    layout: SavedLayout
    matches: list[_Match]


def load_recording(path: Path) -> Recording:
    saved = validated(path, _RecordingFile, read_json(path, FORMAT, VERSION))
    recording = Recording(saved.teacher, saved.layout.usable(path))
    widths = dict(zip(("signals", "actions"), map(len, recording.layout.names())))
    for number, match in enumerate(saved.matches):
        tables = []
        for name, width in widths.items():
            rows = getattr(match, name)
            if len(rows) != len(match.idle) or any(len(row) != width for row in rows):
                raise Damaged(
                    f"{path} is damaged: matches.{number}.{name}: it should be {len(match.idle)} rows of {width}"
                )
            tables.append(np.array(rows, float).reshape(len(rows), width))
        recording.matches.append(Trajectory(tables[0], tables[1], np.array(match.idle, bool)))
    return recording
