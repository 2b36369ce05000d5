"""A match as it can be watched again: a frame per tick, with what each network sensed and did."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Self

import numpy as np
from pydantic import BaseModel, Field, StrictStr, model_validator

from evolution.schemas import Number, Whole
from gamebots_client.kernels.records import BOOL, INT, REAL, VECTOR, Array, record
from gamebots_client.level.catalogue import NO_WEAPON, WEAPON_COUNT
from gamebots_client.play.percepts import Ray
from gamebots_sim.level import Level
from gamebots_sim.maps.map_file import Content, level_as_data, level_from_data
from neatbots.storage.files import read_json, validated, write_json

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


def save_replay(path: Path, replay: Replay, *, keep_old: bool = False) -> None:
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
    write_json(
        path,
        FORMAT,
        VERSION,
        keep_old=keep_old,
        content={"level": level_as_data(replay.level), "minds": replay.minds, "frames": frames},
    )


Length = Annotated[Number, Field(gt=-1e9, lt=1e9)]
Point = tuple[Length, Length, Length]
Tally = Annotated[Whole, Field(gt=-(2**31), lt=2**31)]


class _Poses(BaseModel):
    location: list[Point]
    yaw: list[Length]
    alive: list[Literal[0, 1]]
    firing: list[Literal[0, 1]]
    health: list[Tally]
    weapon: list[Annotated[Whole, Field(ge=NO_WEAPON, lt=WEAPON_COUNT)]]
    score: list[Tally]
    deaths: list[Tally]


class _Frame(BaseModel):
    time: Length
    names: list[StrictStr]
    poses: _Poses
    beams: list[tuple[Point, Point]]
    projectiles: list[Point]
    items: list[Literal[0, 1]]
    signals: dict[int, list[Number]]


class _ReplayFile(BaseModel):
    level: Content
    minds: dict[int, tuple[list[StrictStr], list[StrictStr], list[tuple[Length, Length, Length]]]]
    frames: list[_Frame]

    @model_validator(mode="after")
    def _frames_fit(self) -> Self:
        if not self.frames:
            raise ValueError("it has no frames")
        widths = {seat: len(sensors) + len(motors) + len(rays) for seat, (sensors, motors, rays) in self.minds.items()}
        for number, frame in enumerate(self.frames):
            if any(len(column) != len(frame.names) for _, column in frame.poses):
                raise ValueError(f"frames.{number}.poses: each column should have a value for each of the names")
            if len(frame.items) != len(self.level.items):
                raise ValueError(f"frames.{number}.items: it should have a value for each of the level's items")
            seated = all(0 <= seat < len(frame.names) for seat in widths)
            if not seated or {seat: len(values) for seat, values in frame.signals.items()} != widths:
                raise ValueError(f"frames.{number}.signals: it should have every signal of each of the minds' seats")
        return self


def load_replay(path: Path) -> Replay:
    content = read_json(path, FORMAT, VERSION)
    saved = validated(path, _ReplayFile, content)
    minds = {
        seat: SignalNames(sensors, motors, [Ray(*ray) for ray in rays])
        for seat, (sensors, motors, rays) in saved.minds.items()
    }
    return Replay(level_from_data(content["level"]), minds, [_frame(frame) for frame in saved.frames])


def _frame(saved: _Frame) -> Frame:
    poses = np.zeros(len(saved.names), POSE)
    for name, column in saved.poses:
        poses[name] = np.reshape(column, poses[name].shape)
    return Frame(
        saved.time,
        saved.names,
        poses,
        np.array(saved.beams, float).reshape(-1, 2, 3),
        np.array(saved.projectiles, float).reshape(-1, 3),
        np.array(saved.items, bool),
        {seat: np.array(values, float) for seat, values in saved.signals.items()},
    )
