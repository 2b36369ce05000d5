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
        self._rows, self._ticks, self._lives = rows, list[Array](), list[Array]()

    def note(self, percepts: Array) -> None:
        samples = np.zeros(len(self._rows), SAMPLE)
        samples["location"], samples["yaw"] = percepts["location"][self._rows], percepts["yaw"][self._rows]
        self._ticks.append(samples)
        self._lives.append(percepts["life"][self._rows] * percepts["alive"][self._rows])

    def stretches(self) -> list[list[Array]]:
        """Each row has a stretch for each unbroken part of a life."""
        found = []
        for samples, lives in zip(np.array(self._ticks).T, np.array(self._lives).T):
            leaps = np.linalg.norm(np.diff(samples["location"], axis=0), axis=1) > TELEPORT
            cuts = np.flatnonzero((np.diff(lives) != 0) | leaps) + 1
            found.append([part for part, life in zip(np.split(samples, cuts), np.split(lives, cuts)) if life[0]])
        return found


def sample_matches(matches: Sequence[Match]) -> list[list[Array]]:
    """The matches are on one level, and are alike in length and in their number of seats."""
    session = UnwatchedSession(load_level(matches[0].map), matches, CompositePlayer)
    sampler = Sampler(np.arange(len(matches)) * len(matches[0].seats))
    session.listen(lambda percepts, orders, rows: sampler.note(percepts))
    session.advance(matches[0].seconds)
    return sampler.stretches()
