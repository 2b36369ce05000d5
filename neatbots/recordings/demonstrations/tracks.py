"""Every player's poses through a match, four times a second, as a recording keeps them."""

from collections.abc import Hashable, Iterable
from typing import Literal, NamedTuple

import numpy as np

from gamebots_client.kernels.records import BOOL, INT, REAL, VECTOR, Array, Record, record

POSE = record(
    time=REAL,
    location=VECTOR,
    velocity=VECTOR,
    yaw=REAL,
    pitch=REAL,
    alive=BOOL,
    crouched=BOOL,
    firing=BOOL,
    weapon=INT,
    deaths=INT,
)
Kind = Literal["person", "bot", "observed"]  # An observer cannot be sure which of the other two it follows.


class Track(NamedTuple):
    name: str
    kind: Kind
    poses: Array


class MatchTracks(NamedTuple):
    map: str
    tracks: list[Track]


class Tracker:
    def __init__(self, map_name: str) -> None:
        self._map = map_name
        self._players: dict[Hashable, tuple[str, Kind, list[tuple[object, ...]]]] = {}

    def note(self, time: float, players: Iterable[tuple[Hashable, str, Kind, Record]]) -> None:
        """Each player comes as a key, a name, a kind, and a record with the other fields of a POSE."""
        fields = (POSE.names or ())[1:]
        for key, name, kind, pose in players:
            rows = self._players.setdefault(key, (name, kind, []))[2]
            rows.append((time, *[pose[field].tolist() for field in fields]))

    def tracks(self) -> MatchTracks:
        return MatchTracks(self._map, list(self._by_key().values()))

    def take_tracks(self) -> dict[Hashable, Track]:
        """Returns each player's poses since they were last taken, by the player's key, and forgets them."""
        tracks = self._by_key()
        self._players = {}
        return tracks

    def _by_key(self) -> dict[Hashable, Track]:
        return {key: Track(name, kind, np.array(rows, POSE)) for key, (name, kind, rows) in self._players.items()}
