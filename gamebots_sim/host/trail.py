"""Remembers where every player has recently been, so that a person's shot can hit them where the screen showed them."""

from collections import deque

import numpy as np

from gamebots_client.kernels.records import Array, Record

MOST_LAG = 0.3  # A shot looks back at most this many game seconds.
TELEPORT = 300.0  # A body that moves more UU than this in one step has teleported or spawned, and is not interpolated.


class Trail:
    """The players' locations after each step of the last MOST_LAG game seconds."""

    def __init__(self) -> None:
        self._steps = deque[tuple[float, Array]]()

    def note(self, game: Record) -> None:
        """Record the locations after a step, and forget those that are too old."""
        time = float(game["time"])
        self._steps.append((time, game["pawns"]["location"].copy()))
        while len(self._steps) > 2 and self._steps[1][0] < time - MOST_LAG:
            self._steps.popleft()

    def places_at(self, time: float) -> Array:
        """Return each slot's location at a game time, interpolated between steps.

        A time after the last step is extrapolated by at most one step, as a page extrapolates it.
        """
        later = next((place for place, step in enumerate(self._steps) if step[0] >= time), len(self._steps) - 1)
        (begun, before), (ended, after) = self._steps[max(later - 1, 0)], self._steps[later]
        moves = after - before
        moves[np.abs(moves).max(axis=1) > TELEPORT] = 0.0
        return after + moves * min((time - ended) / max(ended - begun, 1e-6), 1.0)
