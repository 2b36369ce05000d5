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


def sample_matches(matches: Sequence[Match]) -> list[list[Array]]:
    """Play matches side by side, and return the first seat's stretches in each.

    The matches must have the same level, length and number of seats, and ticks of a quarter of a second.
    """
    first_seats = np.arange(len(matches)) * len(matches[0].seats)
    ticks = []
    lives = []  # For each tick, the number of each first seat's life, or 0 while it is dead.

    def note(percepts: Array, orders: Array, rows: Array) -> None:
        samples = np.zeros(len(matches), SAMPLE)
        samples["location"] = percepts["location"][first_seats]
        samples["yaw"] = percepts["yaw"][first_seats]
        ticks.append(samples)
        lives.append(np.where(percepts["alive"], percepts["life"], 0)[first_seats])

    session = UnwatchedSession(load_level(matches[0].map), matches, CompositePlayer)
    session.listen(note)
    session.advance(matches[0].seconds)
    return [_stretches(samples, own_lives) for samples, own_lives in zip(np.array(ticks).T, np.array(lives).T)]


def _stretches(samples: Array, lives: Array) -> list[Array]:
    """Cut one seat's samples into the unbroken parts of its lives."""
    teleports = np.linalg.norm(np.diff(samples["location"], axis=0), axis=1) > TELEPORT
    cuts = np.flatnonzero((np.diff(lives) != 0) | teleports) + 1
    return [part for part, life in zip(np.split(samples, cuts), np.split(lives, cuts)) if life[0]]
