"""A match as it can be watched again: a frame per tick, with what each network sensed and did."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from gamebots_client.kernels.records import BOOL, INT, REAL, VECTOR, Array, record
from gamebots_client.play.percepts import Ray
from gamebots_sim.level import Level
from gamebots_sim.maps.map_file import level_as_data, level_from_data
from neatbots.storage.files import checking, read_json, write_json

__all__ = ["Replay", "load_replay", "save_replay"]

FORMAT, VERSION = "neatbots replay", 1
POSE = record(location=VECTOR, yaw=REAL, alive=BOOL, firing=BOOL, health=INT, weapon=INT, score=INT, deaths=INT)
UNKNOWN = -1  # This stands for health on a live server, which does not tell it.


class SignalNames(NamedTuple):
    sensors: list[str]
    motors: list[str]
    rays: list[Ray]


class Frame(NamedTuple):
    time: float
    names: list[str]
    poses: Array
    beams: Array  # The axes are [shot, end, axis].
    projectiles: Array  # The axes are [shot, axis].
    items: Array  # This says of each item whether it is there.
    signals: dict[int, Array]  # Each seat has its sensors, then its motors, then its rays' distances.


@dataclass(eq=False)
class Replay:
    level: Level
    minds: dict[int, SignalNames] = field(default_factory=dict)
    frames: list[Frame] = field(default_factory=list)


def _rounded(array: Array) -> Any:
    return (
        np.round(array, 3 if array.ndim == 1 else 1).tolist() if array.dtype.kind == "f" else array.astype(int).tolist()
    )


def save_replay(path: Path, replay: Replay) -> None:
    frames = [
        {
            "time": frame.time,
            "names": frame.names,
            "poses": {name: _rounded(frame.poses[name]) for name in POSE.names or ()},
        }
        | {name: _rounded(getattr(frame, name)) for name in ("beams", "projectiles", "items")}
        | {"signals": {seat: _rounded(values) for seat, values in frame.signals.items()}}
        for frame in replay.frames
    ]
    write_json(path, FORMAT, VERSION, {"level": level_as_data(replay.level), "minds": replay.minds, "frames": frames})


def load_replay(path: Path) -> Replay:
    content = read_json(path, FORMAT, VERSION)
    with checking(path):
        replay = Replay(level_from_data(content["level"]))
        for seat, (sensors, motors, rays) in content["minds"].items():
            replay.minds[int(seat)] = SignalNames(
                [*map(str, sensors)], [*map(str, motors)], [Ray(*map(float, ray)) for ray in rays]
            )
        replay.frames = [_frame(replay, data) for data in content["frames"]]
        if not replay.frames:
            raise ValueError("it has no frames")
    return replay


def _frame(replay: Replay, data: dict[str, Any]) -> Frame:
    poses = np.zeros(len(data["names"]), POSE)
    for name in POSE.names or ():
        poses[name] = data["poses"][name]
    return Frame(
        float(data["time"]),
        [*map(str, data["names"])],
        poses,
        np.array(data["beams"], float).reshape(-1, 2, 3),
        np.array(data["projectiles"], float).reshape(-1, 3),
        np.array(data["items"], bool).reshape(len(replay.level.items)),
        {
            seat: np.array(data["signals"][str(seat)], float).reshape(
                len(signal_names.sensors) + len(signal_names.motors) + len(signal_names.rays)
            )
            for seat, signal_names in replay.minds.items()
        },
    )
