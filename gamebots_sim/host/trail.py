"""Where every player has lately been, so that a shot can meet them where its shooter saw them."""

from collections import deque

import numpy as np

from gamebots_client.kernels.records import Array, Record

MOST_LAG = 0.3  # A shot looks back at most this many game seconds.
TELEPORT = 300.0  # A body that goes more UU than this in one step did not pass through the space between.


class Trail:
    def __init__(self) -> None:
        self._steps = deque[tuple[float, Array]]()

    def note(self, game: Record) -> None:
        time = float(game["time"])
        self._steps.append((time, game["pawns"]["location"].copy()))
        while len(self._steps) > 2 and self._steps[1][0] < time - MOST_LAG:
            self._steps.popleft()

    def places_at(self, time: float) -> Array:
        """Returns a place for each slot. A page guesses up to a step ahead of the game, and so does this."""
        later = next((place for place, step in enumerate(self._steps) if step[0] >= time), len(self._steps) - 1)
        (begun, before), (ended, after) = self._steps[max(later - 1, 0)], self._steps[later]
        moves = after - before
        moves[np.abs(moves).max(axis=1) > TELEPORT] = 0.0
        return after + moves * min((time - ended) / max(ended - begun, 1e-6), 1.0)
