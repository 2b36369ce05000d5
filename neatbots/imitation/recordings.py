"""A recording of a player: for each match, a row per tick of what it sensed and what it did."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gamebots_client.kernels.records import Array
from neatbots.players.layout import Layout
from neatbots.storage.files import checking, read_json, write_json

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


def load_recording(path: Path) -> Recording:
    content = read_json(path, FORMAT, VERSION)
    with checking(path):
        layout = Layout(content["layout"]["sensors"], content["layout"]["motors"])
        layout.check()
        names, recording = layout.names(), Recording(str(content["teacher"]), layout)
        if tuple(names) != (content["layout"]["inputs"], content["layout"]["outputs"]):
            raise ValueError("its sensors or motors no longer give the signals that were recorded")
        for match in content["matches"]:
            idle = np.array(match["idle"], bool).reshape(-1)
            signals = np.array(match["signals"], float).reshape(len(idle), len(names.inputs))
            actions = np.array(match["actions"], float).reshape(len(idle), len(names.outputs))
            if not (np.isfinite(signals).all() and np.isfinite(actions).all()):
                raise ValueError("a signal is not a number")
            recording.matches.append(Trajectory(signals, actions, idle))
    return recording
