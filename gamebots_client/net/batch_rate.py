"""Keeps 250 ms of game time between a bot's batches on a server that runs faster than real time.

A server makes at most one pass of a bot's loop per engine tick, and five passes make a batch. A VisionTime of n times
0.05 makes it n passes instead, so the faster the game, the fewer passes we ask for.
"""

import logging

from gamebots_client.level.catalogue import BATCH_PERIOD

log = logging.getLogger(__name__)

SHORTEST_SLEEP = 0.05
MOST_PASSES = 5
# A tick is taken to last this many game seconds at speed 1, until a session has shown the server's own.
USUAL_TICK = 0.05
TOO_SLOW = 0.38  # An ordinary server leaves fewer game seconds than this between two batches.
LEAST_SAMPLE = 8


class BatchRate:
    def __init__(self, speed: float) -> None:
        self.speed = speed
        self._pass_seconds = max(USUAL_TICK * speed, SHORTEST_SLEEP)
        self._warned = False

    @property
    def _passes(self) -> int:
        return min(max(round(BATCH_PERIOD / self._pass_seconds), 1), MOST_PASSES)

    @property
    def vision_time(self) -> float | None:
        return None if self._passes == MOST_PASSES else self._passes * SHORTEST_SLEEP

    def measure(self, server: object, batches: int, seconds: float) -> None:
        """Learn from a session in which this many batches took this much game time."""
        if batches < LEAST_SAMPLE:
            return
        period = seconds / batches
        if self.speed > 1 or period > TOO_SLOW:
            self._pass_seconds = max(period / self._passes, SHORTEST_SLEEP)
        if self._pass_seconds > TOO_SLOW and not self._warned:
            self._warned = True
            log.warning(
                "%s sends a batch only every %.2f game seconds, not %g, so bots react late. Lower session.game_speed",
                *(server, period, BATCH_PERIOD),
            )
