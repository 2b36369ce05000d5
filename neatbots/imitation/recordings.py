"""A recording of a player: for each match, a row per tick of what it sensed and what it did, and everyone's poses."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Self

import numpy as np
from pydantic import BaseModel, Field, StrictStr, model_validator

from evolution.schemas import Number, Whole
from gamebots_client.kernels.records import Array
from gamebots_client.level.catalogue import NO_WEAPON, WEAPON_COUNT
from neatbots.imitation.tracks import POSE, Kind, MatchTracks, Track
from neatbots.players.layout import Layout
from neatbots.storage.files import Damaged, read_json, validated, write_json
from neatbots.storage.layouts import SavedLayout

__all__ = ["Recording", "Trajectory", "load_recording", "save_recording"]

FORMAT, VERSION = "neatbots recording", 2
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
    # A long match may be several of `matches`, but is one of these. A recording of version 1 has none.
    poses: list[MatchTracks] = field(default_factory=list)


def _track_as_data(track: Track) -> dict[str, Any]:
    def column(values: Array) -> Any:
        is_real = values.dtype.kind == "f"
        return (values.round(DECIMALS if values.ndim == 1 else 1) if is_real else values.astype(int)).tolist()

    return {"name": track.name, "kind": track.kind} | {name: column(track.poses[name]) for name in POSE.names or ()}


def save_recording(path: Path, recording: Recording, *, keep_old: bool = False) -> None:
    matches = [
        {name: np.round(getattr(trajectory, name), DECIMALS).tolist() for name in ("signals", "actions")}
        | {"idle": trajectory.idle.astype(int).tolist()}
        for trajectory in recording.matches
    ]
    poses = [{"map": match.map, "players": [*map(_track_as_data, match.tracks)]} for match in recording.poses]
    content = {"teacher": recording.teacher, "layout": recording.layout.as_data(), "matches": matches, "poses": poses}
    write_json(path, FORMAT, VERSION, content, keep_old=keep_old)


class _Match(BaseModel):
    signals: list[list[Number]]
    actions: list[list[Number]]
    idle: list[Literal[0, 1]]


class _Track(BaseModel):
    name: StrictStr
    kind: Kind
    time: list[Number]
    location: list[tuple[Number, Number, Number]]
    velocity: list[tuple[Number, Number, Number]]
    yaw: list[Number]
    pitch: list[Number]
    alive: list[Literal[0, 1]]
    crouched: list[Literal[0, 1]]
    firing: list[Literal[0, 1]]
    weapon: list[Annotated[Whole, Field(ge=NO_WEAPON, lt=WEAPON_COUNT)]]
    deaths: list[Annotated[Whole, Field(ge=0, lt=2**31)]]

    @model_validator(mode="after")
    def _columns_fit(self) -> Self:
        if any(len(getattr(self, name)) != len(self.time) for name in POSE.names or ()):
            raise ValueError("each column should have a value for each time")
        return self

    def as_track(self) -> Track:
        return Track(self.name, self.kind, np.array([*zip(*[getattr(self, name) for name in POSE.names or ()])], POSE))


class _MatchTracks(BaseModel):
    map: StrictStr
    players: list[_Track]


class _RecordingFile(BaseModel):
    teacher: StrictStr
    layout: SavedLayout
    matches: list[_Match]
    poses: list[_MatchTracks] = []


def load_recording(path: Path) -> Recording:
    saved = validated(path, _RecordingFile, read_json(path, FORMAT, VERSION))
    recording = Recording(saved.teacher, saved.layout.usable(path))
    recording.poses = [MatchTracks(match.map, [one.as_track() for one in match.players]) for match in saved.poses]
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
