"""A replay and its file: the frames of a match, with what each network sensed and did."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Self

import numpy as np
from pydantic import BaseModel, Field, StrictStr, model_validator

from evolution.schemas import Number, Whole
from gamebots_client.kernels.records import Array
from gamebots_client.level.catalogue import NO_WEAPON, PICKUPS, PROJECTILE_CLASSES, WEAPON_COUNT
from gamebots_client.play.modes import DEATHMATCH, MODES, TEAM_NAMES, ModeName, Role
from gamebots_client.play.percepts import MAX_PLAYERS, NOBODY, Ray
from gamebots_sim.level import Level
from gamebots_sim.maps.map_file import level_as_data, level_from_data
from gamebots_sim.maps.map_schema import MapContent
from gamebots_sim.snapshot import DROPPED, FLIGHT, POSE, FlagStatus, GameStatus
from gamebots_sim.state.effects import EFFECT, FLAG_EFFECTS, EffectKind
from gamebots_sim.weapons.tables import DamageType
from neatbots.files.json_stream import encoded, stream_json
from neatbots.files.writing import read_json, validated
from neatbots.recordings.replays.frames import UNKNOWN, Frame, status_as_data
from neatbots.recordings.replays.inference import with_inferred_effects

FORMAT = "neatbots replay"
VERSION = 4
"""The newest version, in which every replay is saved.

- Version 1 has the level, the networks' signals, and frames with poses, shots and items. When it is loaded, its effects
  are inferred from the changes between frames.
- Version 2 adds pitch and stance to the poses, and `lifts`, `flights`, `drops` and `effects` to each frame.
- Version 3 adds `contest` to each frame of a game with teams.
- Version 4 holds its level as version 2 of a map does, and adds `doors` to each frame of a level that has any.
  In capture the flag, `contest` has `flags`, and `effects` has the flags' events.
"""
ENDING = ".replay.json.gz"
TABLES = {"flights": FLIGHT, "drops": DROPPED, "effects": EFFECT}  # Version 2 brought these, and the lifts.


class SignalNames(NamedTuple):
    """The meaning of the signals that a replay stores for one seat's network.

    Attributes:
        sensors: The name of each input.
        motors: The name of each output.
        rays: The rays whose distances follow those signals.
    """

    sensors: list[str]
    motors: list[str]
    rays: list[Ray]


@dataclass(eq=False)
class Replay:
    """A recorded match, which the viewer can play back.

    Attributes:
        level: The level that it was played on.
        signal_names: The meaning of the frames' signals, for each seat that has a network.
        frames: The moments of the match, in order.
        provenance: The stamp with the version, settings and seed that made the match. It is empty if they are unknown.
        mode: The game.
    """

    level: Level
    signal_names: dict[int, SignalNames] = field(default_factory=dict)
    frames: list[Frame] = field(default_factory=list)
    provenance: dict[str, Any] = field(default_factory=dict)
    mode: ModeName = DEATHMATCH


def _rounded(array: Array) -> Any:
    if array.dtype.kind != "f":
        return array.astype(int).tolist()
    return np.round(array.astype(float), 3 if array.ndim == 1 else 1).tolist()


def _columns(table: Array) -> dict[str, Any]:
    return {name: _rounded(table[name]) for name in table.dtype.names or ()}


def frame_as_json(frame: Frame) -> bytes:
    """Serialise a frame as it is stored in a replay's file."""
    data = {"time": frame.time, "names": frame.names, "poses": _columns(frame.poses)}
    for name in ("beams", "projectiles", "items", "lifts"):
        data[name] = _rounded(getattr(frame, name))
    for name in TABLES:
        if len(getattr(frame, name)):
            data[name] = _columns(getattr(frame, name))
    data["signals"] = {seat: _rounded(values) for seat, values in frame.signals.items()}
    if frame.game_status:
        data["contest"] = status_as_data(frame.game_status)
    if len(frame.doors):
        data["doors"] = _rounded(frame.doors)
    if frame.logs:
        data["logs"] = frame.logs
    return encoded(data)


def save_replay(
    path: Path, replay: Replay, *, keep_old: bool = False, encoded_frames: Iterator[bytes] | None = None
) -> None:
    """Write a replay's file.

    Args:
        path: The file.
        replay: The replay.
        keep_old: Whether to keep an existing file under another name.
        encoded_frames: The frames as `frame_as_json` serialises them, to be written in place of `replay.frames`. Use it
            for a match that is too long to hold in memory.
    """
    frames = encoded_frames or map(frame_as_json, replay.frames)
    content = {"level": level_as_data(replay.level), "minds": replay.signal_names, "frames": frames}
    if replay.provenance:
        content["provenance"] = replay.provenance
    stream_json(path, FORMAT, VERSION, content, keep_old=keep_old)


Length = Annotated[Number, Field(gt=-1e9, lt=1e9)]
Point = tuple[Length, Length, Length]
Tally = Annotated[Whole, Field(gt=-(2**31), lt=2**31)]
Flag = Literal[0, 1]
Slot = Annotated[Whole, Field(ge=NOBODY, lt=MAX_PLAYERS)]
Weapon = Annotated[Whole, Field(ge=NO_WEAPON, lt=WEAPON_COUNT)]
# For each kind of effect, the exclusive upper limit of its `what`.
WHAT_LIMITS = {
    **dict.fromkeys(EffectKind, len(DamageType)),
    EffectKind.SHOT: WEAPON_COUNT,
    EffectKind.PICKUP: len(PICKUPS),
    EffectKind.LAUNCH: len(PROJECTILE_CLASSES),
    EffectKind.IMPACT: len(PROJECTILE_CLASSES),
    **dict.fromkeys(FLAG_EFFECTS, len(TEAM_NAMES)),
}


class _Columns(BaseModel):
    """A table that is stored column by column: each field is a list, and all the lists have the same length."""

    @model_validator(mode="after")
    def _columns_fit(self) -> Self:
        if len({len(column) for _, column in self if column is not None}) > 1:
            raise ValueError("each column should have as many values as the others")
        return self

    def as_array(self, kind: np.dtype[Any]) -> Array:
        columns = {name: column for name, column in self if column is not None}
        table = np.zeros(len(next(iter(columns.values()))), kind)
        for name, column in columns.items():
            table[name] = np.reshape(column, table[name].shape)
        return table


class _Poses(_Columns):
    """The players in one frame. Each field is a column, with a value for each seat."""

    location: list[Point]
    """The centre of the player's body, as `[x, y, z]` in UU."""
    yaw: list[Length]
    """The direction that the player faces, in radians."""
    alive: list[Flag]
    """Whether the player is alive."""
    firing: list[Flag]
    """Whether the player has just fired."""
    health: list[Tally]
    """The player's health, or -1 if the source of the replay does not tell it."""
    weapon: list[Weapon]
    """The number of the weapon in hand, or -1 for none."""
    score: list[Tally]
    """The player's score so far."""
    deaths: list[Tally]
    """How often the player has died so far."""
    pitch: list[Length] | None = None
    """How far the player looks up, in radians."""
    crouched: list[Flag] | None = None
    """Whether the player is crouching."""
    grounded: list[Flag] | None = None
    """Whether the player is on the ground. Without this column, every player is taken to be."""
    shielding: list[Flag] | None = None
    """Whether the player holds up the Shield Gun's shield."""
    amplified: list[Flag] | None = None
    """Whether the player has double damage."""
    protected: list[Flag] | None = None
    """Whether the player has spawn protection."""


class _Flights(_Columns):
    """The projectiles in one frame. Each field is a column, with a value for each projectile."""

    serial: list[Tally]
    """A number that identifies the projectile from one frame to the next."""
    kind: list[Annotated[Whole, Field(ge=UNKNOWN, lt=len(PROJECTILE_CLASSES))]]
    """The number of the projectile's class, or -1 if it is unknown."""
    owner: list[Slot]
    """The seat that fired it, or -1 for nobody."""
    load: list[Tally]
    """How many shots it holds. A charged glob of the Bio Rifle holds several."""
    location: list[Point]
    """Where it is, as `[x, y, z]` in UU."""


class _Drops(_Columns):
    """The dropped weapons in one frame. Each field is a column, with a value for each weapon."""

    weapon: list[Weapon]
    """The weapon's number."""
    location: list[Point]
    """Where it lies, as `[x, y, z]` in UU."""


class _Effects(_Columns):
    """The shots, hits, kills and pickups since the frame before. Each field is a column.

    What `other`, `what` and `amount` mean depends on the effect's `kind`. `gamebots_sim/state/effects.py` defines them.
    """

    time: list[Length]
    """When it happened, in game seconds."""
    kind: list[EffectKind]
    """What happened."""
    slot: list[Slot]
    """The seat of the player who caused it, or -1 for nobody."""
    other: list[Tally]
    """The victim's seat for a hit or a kill, and the projectile's serial for a launch or an impact."""
    what: list[Tally]
    """The number of what was involved.

    That is the weapon for a shot, the projectile's class for a launch or an impact, the pickup for a pickup, the
    flag's team for a flag's event, and otherwise the damage type.
    """
    amount: list[Tally]
    """The fire mode for a shot, the radius in UU for a blast, and the health lost for a hit."""
    place: list[Point]
    """Where it happened, as `[x, y, z]` in UU."""
    end: list[Point]
    """Where a beam ended, as `[x, y, z]` in UU."""

    @model_validator(mode="after")
    def _are_known(self) -> Self:
        if not all(UNKNOWN <= what < WHAT_LIMITS[kind] for kind, what in zip(self.kind, self.what)):
            raise ValueError("an effect is of a weapon, pickup, projectile or damage type that does not exist")
        return self


class _FlagStatus(BaseModel):
    """One team's flag, in one frame."""

    state: Literal[1, 2, 3]
    """Where the flag is: 1 at home, 2 held and 3 dropped."""
    holder: Slot
    """The seat of the player who carries it, or -1 for nobody."""
    location: Point
    """Where it is, as `[x, y, z]` in UU."""


class _GameStatus(BaseModel):
    """The state of a game with teams, in one frame."""

    teams: list[Literal[0, 1, 255]]
    """Each seat's team: 0 is red, 1 is blue and 255 is none."""
    roles: list[Annotated[Whole, Field(ge=0, lt=len(Role))]]
    """Each seat's role in Defend and Gather: 0 none, 1 collector, 2 protector, 3 patroller, 4 hunter."""
    team_scores: Annotated[list[Tally], Field(min_length=2, max_length=2)]
    """The scores of the red team and of the blue team."""
    energy: Tally
    """In Defend and Gather, the energy that the team has gathered and not yet spent."""
    resources: list[Tally]
    """In Defend and Gather, the energy that is left in each of the level's resources."""
    ending: Literal["", "enemies_killed", "energy_spent", "agents_killed"]
    """How a game of Defend and Gather ended. It is empty until then."""
    flags: tuple[_FlagStatus, _FlagStatus] | None = None
    """In capture the flag, the red and the blue flag."""

    def as_status(self) -> GameStatus:
        flags = tuple(FlagStatus(**flag.model_dump()) for flag in self.flags or ())
        return GameStatus(**self.model_dump(exclude={"flags"}), flags=flags)


class _Frame(BaseModel):
    """One moment of a match."""

    time: Length
    """The game seconds since the match began."""
    names: list[StrictStr]
    """The name of the player in each seat. A seat that its player has left has an empty name."""
    poses: _Poses
    """Where each player is, and what it is doing."""
    beams: list[tuple[Point, Point]]
    """The instant-hit shots, each as its start and its end."""
    projectiles: list[Point]
    """The location of each projectile."""
    items: list[Literal[0, 1]]
    """For each of the level's items, whether it is there to be picked up."""
    signals: dict[int, list[Number]]
    """For each seat in `minds`: its sensors' signals, then its motors' signals, then its rays' distances."""
    lifts: list[Length] = []
    """The height of each lift's platform, in UU. If the list is empty, every lift is at rest."""
    doors: list[Annotated[Number, Field(ge=0, le=1)]] = []
    """How far each door is open, from 0 to 1. If the list is empty, every door is closed."""
    flights: _Flights | None = None
    """The projectiles, with their classes and owners."""
    drops: _Drops | None = None
    """The weapons that players have dropped."""
    effects: _Effects | None = None
    """What has happened since the frame before."""
    contest: _GameStatus | None = None
    """The teams, roles and team scores. Only a game with teams has them."""
    logs: list[tuple[Annotated[Whole, Field(ge=0)], StrictStr]] = []
    """The lines that bots logged at this moment, each as `[seat, line]`. A frame of any version may have them."""


class _Stamp(BaseModel):
    """What made the match."""

    neatbots: StrictStr
    """The version of neatbots."""
    settings: dict[str, Any]
    """The command and its settings, with names in place of paths."""
    seeds: list[int]
    """The seeds that were used."""


class _ReplayFile(BaseModel):
    """A match that can be watched again, frame by frame. Its name ends in `.replay.json.gz`."""

    level: MapContent
    """The whole level, so that the replay needs no other file."""
    minds: dict[int, tuple[list[StrictStr], list[StrictStr], list[tuple[Length, Length, Length]]]]
    """For each seat that a network plays: `[sensors' signal names, motors' signal names, rays]`.

    A ray is `[yaw, pitch, length]`, with its angles in radians and its length in UU.
    """
    frames: list[_Frame]
    """The frames, in order. There is at least one."""
    provenance: _Stamp | None = None
    """What made the match, if that is known. A replay of any version may have it."""

    @model_validator(mode="after")
    def _frames_fit(self) -> Self:
        if not self.frames:
            raise ValueError("it has no frames")
        widths = {seat: len(sensors) + len(motors) + len(rays) for seat, (sensors, motors, rays) in self.minds.items()}
        for number, frame in enumerate(self.frames):
            if len(frame.poses.yaw) != len(frame.names):
                raise ValueError(f"frames.{number}.poses: each column should have a value for each of the names")
            if len(frame.items) != len(self.level.items):
                raise ValueError(f"frames.{number}.items: it should have a value for each of the level's items")
            status = frame.contest
            if status and (
                {len(status.teams), len(status.roles)} != {len(frame.names)}
                or len(status.resources) not in (0, len(self.level.resources))
            ):
                raise ValueError(f"frames.{number}.contest: it should have a value for each player and each resource")
            if status and any(flag.holder >= len(frame.names) for flag in status.flags or ()):
                raise ValueError(f"frames.{number}.contest: a flag's holder should be one of the seats")
            if any(seat >= len(frame.names) for seat, _ in frame.logs):
                raise ValueError(f"frames.{number}.logs: each line should be of one of the seats")
            seated = all(0 <= seat < len(frame.names) for seat in widths)
            if not seated or {seat: len(values) for seat, values in frame.signals.items()} != widths:
                raise ValueError(f"frames.{number}.signals: it should have every signal of each of the minds' seats")
        return self


def load_replay(path: Path) -> Replay:
    """Read a replay of any version.

    Raises:
        BadInput: If the file cannot be read, is damaged, or is not a replay.
    """
    content = read_json(path, FORMAT, VERSION)
    saved = validated(path, _ReplayFile, content)
    signal_names = {
        seat: SignalNames(sensors, motors, [Ray(*ray) for ray in rays])
        for seat, (sensors, motors, rays) in saved.minds.items()
    }
    frames = [_frame(frame) for frame in saved.frames]
    if content["version"] == 1:
        frames = [with_inferred_effects(frame, previous) for frame, previous in zip(frames, [None, *frames])]
    provenance = saved.provenance.model_dump() if saved.provenance else {}
    return Replay(level_from_data(content["level"]), signal_names, frames, provenance, _mode_of(saved))


def _mode_of(saved: _ReplayFile) -> ModeName:
    """Return the game that a replay's stamp names, or without a stamp the first game that fits its frames."""
    status = saved.frames[-1].contest
    traits = (status is not None, bool(status and status.flags))
    fitting = [mode for mode in MODES.values() if (mode.has_teams, mode.has_flags) == traits]
    for mode in fitting:
        if saved.provenance and saved.provenance.settings.get("mode") == mode.name:
            return mode.name
    has_roles = status is not None and any(status.roles)
    return next(mode.name for mode in fitting if bool(mode.roles) == has_roles)


def _frame(saved: _Frame) -> Frame:
    poses = saved.poses.as_array(POSE)
    if saved.poses.grounded is None:
        poses["grounded"] = True
    tables = {name: getattr(saved, name).as_array(kind) for name, kind in TABLES.items() if getattr(saved, name)}
    return Frame(
        saved.time,
        saved.names,
        poses,
        np.array(saved.beams, float).reshape(-1, 2, 3),
        np.array(saved.projectiles, float).reshape(-1, 3),
        np.array(saved.items, bool),
        {seat: np.array(values, float) for seat, values in saved.signals.items()},
        lifts=np.array(saved.lifts, float),
        doors=np.array(saved.doors, float),
        game_status=saved.contest.as_status() if saved.contest else None,
        logs=tuple(saved.logs),
        **tables,
    )
