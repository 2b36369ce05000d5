"""A frame, which is one moment of a match as a replay stores it and a page draws it, and the camera that takes one."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from gamebots_client.kernels.records import Array
from gamebots_client.play.match import Seat
from gamebots_sim.host.host import HostedPlayer
from gamebots_sim.snapshot import DROPPED, FLIGHT, POSE, GameStatus, Snapshot, narrowed
from gamebots_sim.state.effects import EFFECT

UNKNOWN = -1  # Stands for a health or a damage type that the source does not report.
AS_IN_SNAPSHOT = ("beams", "projectiles", "items", "flights", "drops", "lifts", "doors", "game_status")


class Frame(NamedTuple):
    """One moment of a match. A *slot* is a player's index in the game.

    Attributes:
        time: The game seconds since the map was loaded.
        names: Each slot's name. It is empty for a slot whose player has left.
        poses: A POSE record for each slot.
        beams: The lines of instant-hit shots, as [shot, end, axis].
        projectiles: The projectiles' positions, as [projectile, axis].
        items: For each of the level's items, whether it is there.
        signals: For each seat that has a network: its sensors' values, then its motors', then its rays' distances.
        flights: A FLIGHT record for each projectile, with its kind and its owner.
        drops: A DROPPED record for each dropped weapon.
        lifts: The height of each lift's platform. If this is empty, all are at rest.
        effects: The shots, hits, kills and pickups since the previous frame.
        game_status: The teams, roles, team scores and flags, or None in a game without teams.
        logs: Each line that a bot logged at this moment, as its seat and the text.
        doors: How far each door is open, from 0 to 1. If this is empty, all are closed.
    """

    time: float
    names: list[str]
    poses: Array
    beams: Array = np.zeros((0, 2, 3))
    projectiles: Array = np.zeros((0, 3))
    items: Array = np.zeros(0, bool)
    signals: Mapping[int, Array] = {}
    flights: Array = np.zeros(0, FLIGHT)
    drops: Array = np.zeros(0, DROPPED)
    lifts: Array = np.zeros(0)
    effects: Array = np.zeros(0, EFFECT)
    game_status: GameStatus | None = None
    logs: tuple[tuple[int, str], ...] = ()
    doors: Array = np.zeros(0)


def status_as_data(status: GameStatus) -> dict[str, Any]:
    """Return a game's status as plain data. Only a game with flags has the key `flags`."""
    data = status._asdict()
    flags = [flag._asdict() for flag in data.pop("flags")]
    return data | {"flags": flags} if flags else data


class Camera:
    """Takes the frames of one match, however it is stepped, and gives each the effects since the previous frame."""

    def __init__(self) -> None:
        self._effects_seen = 0

    def take(self, snapshot: Snapshot, players: Mapping[int, Seat | HostedPlayer]) -> Frame:
        """Return the next frame, from a snapshot of the game. `players` has those in the match at present, by slot."""
        effects = snapshot.effects_since(self._effects_seen)
        self._effects_seen = snapshot.effect_count
        names = [players[slot].name if slot in players else "" for slot in range(len(snapshot.poses))]
        unchanged = {name: getattr(snapshot, name) for name in AS_IN_SNAPSHOT}
        return Frame(round(snapshot.time, 4), names, narrowed(snapshot.poses, POSE), effects=effects, **unchanged)
