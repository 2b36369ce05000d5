"""One moment of a match, as a replay keeps it and a page draws it, and the camera that takes it."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from gamebots_client.kernels.records import Array
from gamebots_client.play.match import Seat
from gamebots_sim.host.host import HostedPlayer
from gamebots_sim.snapshot import DROPPED, FLIGHT, POSE, GameStatus, Snapshot, narrowed
from gamebots_sim.state.effects import EFFECT

UNKNOWN = -1  # This stands for a health or a damage type that the source does not tell.
AS_IN_SNAPSHOT = ("beams", "projectiles", "items", "flights", "drops", "lifts", "game_status")


class Frame(NamedTuple):
    """One moment of a match."""

    time: float
    names: list[str]  # A slot that a player has left has an empty name.
    poses: Array  # There is a POSE for each slot.
    beams: Array = np.zeros((0, 2, 3))  # The axes are [shot, end, axis].
    projectiles: Array = np.zeros((0, 3))  # The axes are [shot, axis].
    items: Array = np.zeros(0, bool)  # This says of each item whether it is there.
    signals: Mapping[int, Array] = {}  # Each seat has its sensors, then its motors, then its rays' distances.
    flights: Array = np.zeros(0, FLIGHT)
    drops: Array = np.zeros(0, DROPPED)
    lifts: Array = np.zeros(0)  # These are the heights of the platforms. With none, all are at the bottom.
    effects: Array = np.zeros(0, EFFECT)  # These have happened since the frame before.
    game_status: GameStatus | None = None  # Only a game with teams has one.
    logs: tuple[tuple[int, str], ...] = ()  # Each is a seat, and a line that its bot logged at this moment.


class Camera:
    """Takes the frames of one match, however it is stepped. Each has the effects since the one before."""

    def __init__(self) -> None:
        self._effects_seen = 0

    def take(self, snapshot: Snapshot, players: Mapping[int, Seat | HostedPlayer]) -> Frame:
        """Take the next frame. `players` are those who are in the match now, by slot."""
        effects = snapshot.effects_since(self._effects_seen)
        self._effects_seen = snapshot.effect_count
        names = [players[slot].name if slot in players else "" for slot in range(len(snapshot.poses))]
        unchanged = {name: getattr(snapshot, name) for name in AS_IN_SNAPSHOT}
        return Frame(round(snapshot.time, 4), names, narrowed(snapshot.poses, POSE), effects=effects, **unchanged)
