"""A replay as two tidy tables: what happened, and where everybody was."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from gamebots_client.behaviours.recollection import SHOT_NAMES
from gamebots_client.level.catalogue import PICKUP_NAMES, WEAPON_NAMES
from gamebots_client.play.modes import TEAM_NAMES
from gamebots_client.play.percepts import NOBODY
from gamebots_sim.snapshot import POSE
from gamebots_sim.state.effects import FLAG_EFFECTS, EffectKind
from gamebots_sim.weapons.tables import DamageType
from neatbots.files.tables import Stamp, write_csv
from neatbots.plurals import count_of
from neatbots.recordings.replays.frames import Frame
from neatbots.recordings.replays.replay import Replay
from neatbots.runs.stamps import stamp

Table = dict[str, list[Any]]  # Each column's values, by the column's name.

EVENT_COLUMNS = ("time", "event", "seat", "player", "other_seat", "other", "what", "amount", "x", "y", "z")
POSE_COLUMNS = tuple(name for name in POSE.names or () if name not in ("location", "weapon"))
TRAJECTORY_COLUMNS = ("time", "seat", "player", "team", "x", "y", "z", "weapon", *POSE_COLUMNS)
DAMAGE_NAMES = tuple(kind.name for kind in DamageType)
# For each kind of effect that counts as an event: its name in the table, and the names that its `what` indexes.
EVENTS = {
    EffectKind.ARRIVAL: ("arrival", ()),
    EffectKind.SHOT: ("shot", WEAPON_NAMES),
    EffectKind.IMPACT: ("impact", SHOT_NAMES),
    EffectKind.HIT: ("hit", DAMAGE_NAMES),
    EffectKind.KILL: ("kill", DAMAGE_NAMES),
    EffectKind.PICKUP: ("pickup", PICKUP_NAMES),
    **{kind: (kind.name.lower(), TEAM_NAMES) for kind in FLAG_EFFECTS},
}


class MatchTables(NamedTuple):
    """A saved match as two tables, as `load_match` returns it.

    Each table is a dictionary of columns, which pandas and Polars accept as it is. If players joined and left, one
    `seat` can have several players in turn, and an event is credited to whoever held the seat at the time.

    Attributes:
        events: A row for each "arrival", "shot", "impact", "hit", "kill", "pickup" and "log" line, and for each
            "flag_taken", "flag_dropped", "flag_returned" and "flag_captured". The columns are `time`, `event`, the
            `seat` and `player` that caused it, the victim's `other_seat` and `other`, `what` (the weapon, projectile,
            damage type, pickup, flag's colour or text), `amount` (health lost, or the fire mode), and `x`, `y` and `z`.
        trajectories: A row for each player in each tick. The columns are `time`, `seat`, `player`, `team`, `x`, `y` and
            `z` in Unreal units, `yaw` and `pitch` in radians, `weapon`, `health`, `score`, `deaths`, and flags such as
            `alive` and `firing`.
        provenance: The version, settings and seed that produced the match, as far as its replay records them.
    """

    events: Table
    trajectories: Table
    provenance: Stamp

    def __repr__(self) -> str:
        events = count_of(len(self.events["time"]), "event")
        return f"<MatchTables: {events}, {len(self.trajectories['time']):,} positions>"


class PlayerRow(NamedTuple):
    """The two columns that identify a player in an event. Both are None if the event has no such player."""

    seat: int | None
    name: str | None


NO_PLAYER = PlayerRow(None, None)


def _name_at(names: Sequence[str], number: int) -> str | None:
    return names[number] if 0 <= number < len(names) else None


def _is_before_spawn(frame: Frame, seat: int, number: int) -> bool:
    """Return whether the seat's new player had yet to spawn at the frame's effect of this number."""
    arrivals = np.flatnonzero((frame.effects["kind"] == EffectKind.ARRIVAL) & (frame.effects["slot"] == seat))
    if len(arrivals) > 0:
        return bool(number < arrivals[-1])
    # A living player who never arrived has taken over a body, as people do in Defend and Gather.
    return not frame.poses["alive"][seat]


def _holder(frame: Frame, earlier_names: list[str], seat: int, number: int) -> PlayerRow:
    """Return who held the seat when the frame's effect of this number happened.

    A frame's effects happened since the frame before, and in that time a player may have left and another have come.
    """
    earlier_name = _name_at(earlier_names, seat)
    name = _name_at(frame.names, seat)
    if not name or (earlier_name and earlier_name != name and _is_before_spawn(frame, seat, number)):
        name = earlier_name
    return PlayerRow(seat, name) if name else NO_PLAYER


def _events(frame: Frame, earlier_names: list[str]) -> Iterator[tuple[Any, ...]]:
    """Yield the rows of what happened since the frame before, whose players had `earlier_names`."""
    for number, effect in enumerate(frame.effects):
        kind = EffectKind(effect["kind"])
        if kind not in EVENTS:
            continue
        player = _holder(frame, earlier_names, int(effect["slot"]), number)
        victim = NO_PLAYER
        if kind in (EffectKind.HIT, EffectKind.KILL):
            victim = _holder(frame, earlier_names, int(effect["other"]), number)
        if player == NO_PLAYER and victim == NO_PLAYER and effect["slot"] != NOBODY:
            continue  # Somebody came and went between two frames, so the replay has no name for them.
        word, names = EVENTS[kind]
        amount = int(effect["amount"]) if kind in (EffectKind.HIT, EffectKind.SHOT) else None
        place = [round(value, 1) for value in effect["place"].tolist()]
        yield float(effect["time"]), word, *player, *victim, _name_at(names, effect["what"]), amount, *place
    for seat, text in frame.logs:
        name = frame.names[seat] or _name_at(earlier_names, seat)
        if name:
            yield frame.time, "log", seat, name, *NO_PLAYER, text, None, *frame.poses["location"][seat].tolist()


def _poses(frame: Frame) -> Iterator[tuple[Any, ...]]:
    """Yield a row for each seat that has a player in it."""
    for seat, (name, pose) in enumerate(zip(frame.names, frame.poses)):
        if not name:
            continue
        team = _name_at(TEAM_NAMES, frame.game_status.teams[seat]) if frame.game_status else None
        weapon = _name_at(WEAPON_NAMES, pose["weapon"])
        figures = [pose[field].item() for field in POSE_COLUMNS]
        yield frame.time, seat, name, team, *pose["location"].tolist(), weapon, *figures


def _table(columns: tuple[str, ...], rows: list[tuple[Any, ...]]) -> Table:
    return {name: [row[place] for row in rows] for place, name in enumerate(columns)}


def tables_of(replay: Replay) -> MatchTables:
    """Return a replay's events and trajectories. A replay that has no stamp gets one with only its map."""
    events: list[tuple[Any, ...]] = []
    poses: list[tuple[Any, ...]] = []
    earlier_names: list[str] = []
    for frame in replay.frames:
        events += _events(frame, earlier_names)
        poses += _poses(frame)
        earlier_names = frame.names
    events.sort(key=lambda row: row[0])
    made_by = stamp({"map": replay.level.name}, []) | replay.provenance
    return MatchTables(_table(EVENT_COLUMNS, events), _table(TRAJECTORY_COLUMNS, poses), made_by)


def export_match(replay: Replay, folder: Path) -> list[Path]:
    """Write a replay's tables as CSV files in `folder`, and return the files."""
    tables = tables_of(replay)
    folder.mkdir(parents=True, exist_ok=True)
    files = {folder / "events.csv": tables.events, folder / "trajectories.csv": tables.trajectories}
    for file, table in files.items():
        write_csv(file, (dict(zip(table, row)) for row in zip(*table.values())), tables.provenance, list(table))
    return list(files)
