"""Every player's poses through a match, four times a second, as a recording keeps them."""

from collections.abc import Hashable, Iterable
from typing import Literal, NamedTuple

import numpy as np

from gamebots_client.kernels.records import REAL, Array, Record, record
from gamebots_sim.snapshot import POSE_WITH_VELOCITY

_TRACKED = ("location", "velocity", "yaw", "pitch", "alive", "crouched", "firing", "weapon", "deaths")
TRACKED_POSE = record(time=REAL, **{name: POSE_WITH_VELOCITY[name] for name in _TRACKED})
POSE_FIELDS = TRACKED_POSE.names or ()
TrackKind = Literal["person", "bot", "observed"]  # An observer cannot be sure which of the other two it follows.


class Track(NamedTuple):
    """One player's poses through a match."""

    name: str
    kind: TrackKind
    poses: Array


class MatchTracks(NamedTuple):
    """Every player's track through a match."""

    map: str
    tracks: list[Track]


class Tracker:
    """Collects the players' poses, tick by tick."""

    def __init__(self, map_name: str) -> None:
        self._map = map_name
        self._players: dict[Hashable, tuple[str, TrackKind, list[tuple[object, ...]]]] = {}

    def note(self, time: float, players: Iterable[tuple[Hashable, str, TrackKind, Record]]) -> None:
        """Add a tick. Each player is a key, a name, a kind, and a record with the other fields of a TRACKED_POSE."""
        for key, name, kind, pose in players:
            rows = self._players.setdefault(key, (name, kind, []))[2]
            rows.append((time, *[pose[field].tolist() for field in POSE_FIELDS[1:]]))

    def tracks(self) -> MatchTracks:
        return MatchTracks(self._map, list(self.by_key().values()))

    def by_key(self) -> dict[Hashable, Track]:
        players = self._players.items()
        return {key: Track(name, kind, np.array(rows, TRACKED_POSE)) for key, (name, kind, rows) in players}
