"""Plays matches in the simulator, and samples the first seat of each as an onlooker would."""

from collections.abc import Sequence

import numpy as np

from gamebots_client.kernels.records import Array
from gamebots_client.play.match import Match
from gamebots_sim.maps.loading import load_level
from gamebots_sim.session import UnwatchedSession
from neatbots.players.composite import CompositePlayer
from neatbots.recordings.humanness.features import SAMPLE

TELEPORT = 650.0  # Only a teleporter moves a body this many UU in a tick.


class Sampler:
    """Keeps the places and yaws of some rows, tick by tick. Their ticks must be a quarter of a second long."""

    def __init__(self, rows: Array) -> None:
        self._rows = rows
        self._ticks: list[Array] = []
        self._lives: list[Array] = []  # These number each row's life, and are 0 while it is dead.

    def note(self, percepts: Array) -> None:
        samples = np.zeros(len(self._rows), SAMPLE)
        samples["location"] = percepts["location"][self._rows]
        samples["yaw"] = percepts["yaw"][self._rows]
        self._ticks.append(samples)
        self._lives.append(np.where(percepts["alive"], percepts["life"], 0)[self._rows])

    def stretches(self) -> list[list[Array]]:
        """Return each row's stretches: one for each unbroken part of a life."""
        found = []
        for samples, lives in zip(np.array(self._ticks).T, np.array(self._lives).T):
            leaps = np.linalg.norm(np.diff(samples["location"], axis=0), axis=1) > TELEPORT
            cuts = np.flatnonzero((np.diff(lives) != 0) | leaps) + 1
            found.append([part for part, life in zip(np.split(samples, cuts), np.split(lives, cuts)) if life[0]])
        return found


def sample_matches(matches: Sequence[Match]) -> list[list[Array]]:
    """Return the first seat's stretches in each match. All have the same level, length and number of seats."""
    session = UnwatchedSession(load_level(matches[0].map), matches, CompositePlayer)
    sampler = Sampler(np.arange(len(matches)) * len(matches[0].seats))
    session.listen(lambda percepts, orders, rows: sampler.note(percepts))
    session.advance(matches[0].seconds)
    return sampler.stretches()
