"""A recording of a player and its file: what the player sensed and did in each tick, and every player's poses."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Self

import numpy as np
from pydantic import BaseModel, Field, StrictStr, model_validator

from evolution.schemas import Number, Whole
from gamebots_client.kernels.records import Array
from gamebots_client.level.catalogue import NO_WEAPON, WEAPON_COUNT
from neatbots.files.json_stream import encoded, stream_json
from neatbots.files.writing import DamagedFile, read_json, validated
from neatbots.players.layout import Layout
from neatbots.players.saved_layout import SavedLayout
from neatbots.recordings.demonstrations.tracks import POSE_FIELDS, TRACKED_POSE, MatchTracks, Track, TrackKind

FORMAT = "neatbots recording"
VERSION = 2
"""The newest version, in which every recording is saved.

- Version 1 has the signals and the actions of one player.
- Version 2 adds `poses`, which follow every player.
"""
DECIMALS = 3
VECTOR_DECIMALS = 1  # Locations and velocities are in UU, so one decimal is enough.
ROWS_AT_ONCE = 1000


class Trajectory(NamedTuple):
    """What a player sensed and did in each tick of a match.

    Attributes:
        signals: The sensors' signals, as [tick, signal].
        actions: The motors' signals, as [tick, signal].
        idle: For each tick, whether the player saw no enemy and did not move, turn or fire.
    """

    signals: Array
    actions: Array
    idle: Array

    def rounded(self) -> "Trajectory":
        """Round the trajectory to the precision that a file keeps.

        Returns:
            A copy whose signals and actions have three decimals.
        """
        signals, actions = (np.round(table, DECIMALS).astype(float) for table in (self.signals, self.actions))
        return Trajectory(signals, actions, self.idle)


@dataclass
class Recording:
    """A player's senses and actions, recorded through one layout of sensors and motors, for a network to imitate.

    Attributes:
        teacher: The name of the player that was recorded.
        layout: The sensors and motors that the signals belong to.
        matches: The player's trajectories. A long match may be split into several.
        poses: Every player's poses, with one entry for each whole match. It is empty for a file of version 1.
    """

    teacher: str
    layout: Layout
    matches: list[Trajectory] = field(default_factory=list, repr=False)
    poses: list[MatchTracks] = field(default_factory=list, repr=False)

    @property
    def ticks(self) -> int:
        """The number of ticks in all the trajectories."""
        return sum(len(trajectory.idle) for trajectory in self.matches)

    def as_saved(self) -> "Recording":
        """Bring the recording to the form that it would have after being saved and loaded.

        Returns:
            A copy with its layout's options spelt out and its trajectories rounded.
        """
        return replace(self, layout=self.layout.spelled_out(), matches=[one.rounded() for one in self.matches])


def _column(values: Array) -> Iterator[bytes]:
    """Yield a column's values as JSON, ROWS_AT_ONCE at a time and without the enclosing brackets."""
    for start in range(0, len(values), ROWS_AT_ONCE):
        part = values[start : start + ROWS_AT_ONCE]
        decimals = DECIMALS if part.ndim == 1 else VECTOR_DECIMALS
        part = part.round(decimals) if part.dtype.kind == "f" else part.astype(int)
        yield encoded(part.tolist())[1:-1]


def _track_as_data(track: Track) -> dict[str, Any]:
    return {"name": track.name, "kind": track.kind} | {name: _column(track.poses[name]) for name in POSE_FIELDS}


def trajectory_as_json(trajectory: Trajectory) -> bytes:
    """Serialise a trajectory as it is stored in a recording's file."""
    signals, actions, idle = trajectory.rounded()
    return encoded({"signals": signals.tolist(), "actions": actions.tolist(), "idle": idle.astype(int).tolist()})


def write_recording(
    path: Path,
    teacher: str,
    layout: Layout,
    matches: Iterator[bytes],
    poses: Iterable[tuple[str, Iterable[Track]]],
    *,
    keep_old: bool = False,
) -> None:
    """Write a recording's file, holding only one trajectory or one track in memory at a time.

    Args:
        path: The file.
        teacher: The name of the player that was recorded.
        layout: The sensors and motors that the signals belong to.
        matches: The trajectories, as `trajectory_as_json` serialises them.
        poses: For each match, the map's name and the players' tracks.
        keep_old: Whether to keep an existing file under another name.
    """
    tracks = ({"map": map_name, "players": map(_track_as_data, players)} for map_name, players in poses)
    content = {"teacher": teacher, "layout": layout.as_data(), "matches": matches, "poses": tracks}
    stream_json(path, FORMAT, VERSION, content, keep_old=keep_old)


def save_recording(path: Path, recording: Recording, *, keep_old: bool = False) -> None:
    """Write a recording that is in memory to a file. With `keep_old`, an existing file is kept under another name."""
    matches = map(trajectory_as_json, recording.matches)
    write_recording(path, recording.teacher, recording.layout, matches, recording.poses, keep_old=keep_old)


class _Match(BaseModel):
    """What the recorded player sensed and did in one match, or in one part of a long match."""

    signals: list[list[Number]]
    """A row for each tick, with a value for each of the sensors' signals."""
    actions: list[list[Number]]
    """A row for each tick, with a value for each of the motors' signals."""
    idle: list[Literal[0, 1]]
    """For each tick, whether the player saw no enemy and did not move, turn or fire."""


class _Track(BaseModel):
    """One player's poses through a match. Each field from `time` on is a column, with a value for each tick."""

    name: StrictStr
    """The player's name."""
    kind: TrackKind
    """Who played. `observed` is a player who was followed on a server, and may be a person or a bot."""
    time: list[Number]
    """The game's time, in seconds."""
    location: list[tuple[Number, Number, Number]]
    """The centre of the player's body, as `[x, y, z]` in UU."""
    velocity: list[tuple[Number, Number, Number]]
    """The player's velocity, as `[x, y, z]` in UU a second."""
    yaw: list[Number]
    """The direction that the player faces, in radians."""
    pitch: list[Number]
    """How far the player looks up, in radians."""
    alive: list[Literal[0, 1]]
    """Whether the player is alive."""
    crouched: list[Literal[0, 1]]
    """Whether the player is crouching."""
    firing: list[Literal[0, 1]]
    """Whether the player is firing."""
    weapon: list[Annotated[Whole, Field(ge=NO_WEAPON, lt=WEAPON_COUNT)]]
    """The number of the weapon in hand, or -1 for none."""
    deaths: list[Annotated[Whole, Field(ge=0, lt=2**31)]]
    """How often the player has died so far."""

    @model_validator(mode="after")
    def _columns_fit(self) -> Self:
        if any(len(getattr(self, name)) != len(self.time) for name in POSE_FIELDS):
            raise ValueError("each column should have a value for each time")
        return self

    def as_track(self) -> Track:
        columns = [getattr(self, name) for name in POSE_FIELDS]
        return Track(self.name, self.kind, np.array(list(zip(*columns)), TRACKED_POSE))


class _MatchTracks(BaseModel):
    """The poses of every player through one match."""

    map: StrictStr
    """The name of the level."""
    players: list[_Track]
    """A track for each player."""


class _RecordingFile(BaseModel):
    """A player's signals and actions, tick by tick, from which `neatbots imitate` trains a bot."""

    teacher: StrictStr
    """The name of the player who was recorded."""
    layout: SavedLayout
    """The sensors and motors through which the player was recorded."""
    matches: list[_Match]
    """What the player sensed and did, match by match."""
    poses: list[_MatchTracks] = []
    """Where every player was, match by match."""


def load_recording(path: Path) -> Recording:
    """Read a recording of any version.

    Raises:
        BadInput: If the file is not a recording, is damaged, or names a sensor or motor that is not defined.
    """
    saved = validated(path, _RecordingFile, read_json(path, FORMAT, VERSION))
    recording = Recording(saved.teacher, saved.layout.usable(path))
    recording.poses = [MatchTracks(match.map, [one.as_track() for one in match.players]) for match in saved.poses]
    widths = dict(zip(("signals", "actions"), map(len, recording.layout.names())))
    for number, match in enumerate(saved.matches):
        tables = []
        for name, width in widths.items():
            rows = getattr(match, name)
            if len(rows) != len(match.idle) or any(len(row) != width for row in rows):
                raise DamagedFile(
                    f"{path} is damaged: matches.{number}.{name}: it should be {len(match.idle)} rows of {width}"
                )
            tables.append(np.array(rows, float).reshape(len(rows), width))
        recording.matches.append(Trajectory(tables[0], tables[1], np.array(match.idle, bool)))
    return recording
