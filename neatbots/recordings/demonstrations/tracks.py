"""Tracks, which are the players' poses through a match, four times a second, as a recording stores them.

A pose is what an onlooker can see of a player: where it is, where it looks, what it holds, and so on.
"""

from collections.abc import Hashable, Iterable
from typing import Literal, NamedTuple

import numpy as np

from gamebots_client.kernels.records import REAL, Array, Record, record
from gamebots_sim.snapshot import POSE_WITH_VELOCITY

_TRACKED = ("location", "velocity", "yaw", "pitch", "alive", "crouched", "firing", "weapon", "deaths")
TRACKED_POSE = record(time=REAL, **{name: POSE_WITH_VELOCITY[name] for name in _TRACKED})
POSE_FIELDS = TRACKED_POSE.names or ()
TrackKind = Literal["person", "bot", "observed"]  # An observer cannot tell whether it follows a person or a bot.


class Track(NamedTuple):
    """One player's poses through a match.

    Attributes:
        name: The player's name.
        kind: "person", "bot", or "observed" for a player on a server, which could be either.
        poses: A structured array with a row for each tick, and the fields `time`, `location`, `velocity`, `yaw`,
            `pitch`, `alive`, `crouched`, `firing`, `weapon` and `deaths`.
    """

    name: str
    kind: TrackKind
    poses: Array


class MatchTracks(NamedTuple):
    """Every player's track through one match.

    Attributes:
        map: The name of the level.
        tracks: A `Track` for each player.
    """

    map: str
    tracks: list[Track]


class Tracker:
    """Collects the players' poses, tick by tick."""

    def __init__(self, map_name: str) -> None:
        self._map = map_name
        self._players: dict[Hashable, tuple[str, TrackKind, list[tuple[object, ...]]]] = {}

    def note(self, time: float, players: Iterable[tuple[Hashable, str, TrackKind, Record]]) -> None:
        """Add one tick at the game time `time`.

        Each player is given as a key that identifies it, its name, its kind, and a record with the other fields of
        TRACKED_POSE.
        """
        for key, name, kind, pose in players:
            rows = self._players.setdefault(key, (name, kind, []))[2]
            rows.append((time, *[pose[field].tolist() for field in POSE_FIELDS[1:]]))

    def tracks(self) -> MatchTracks:
        """Return the tracks so far, in the order in which the players first appeared."""
        return MatchTracks(self._map, list(self.by_key().values()))

    def by_key(self) -> dict[Hashable, Track]:
        """Return the tracks so far, keyed as they were given to `note`."""
        players = self._players.items()
        return {key: Track(name, kind, np.array(rows, TRACKED_POSE)) for key, (name, kind, rows) in players}
