"""Keeps a bot's batches 250 ms of game time apart on a server that runs faster than real time.

In this module a *tick* is one frame of the server's engine. The server runs at most one pass of a bot's loop per tick,
and normally sends a batch every five passes. A faster game has more game time in each tick, so its batches would come
too far apart. Setting the bot's VisionTime to n times 0.05 makes the server send a batch every n passes instead.
"""

import logging
import math

from gamebots_client.level.catalogue import BATCH_PERIOD, TIME_DILATION
from gamebots_client.net.bot_group import BotGroup

log = logging.getLogger(__name__)

SHORTEST_SLEEP = 0.05  # A pass of a bot's loop takes at least this many game seconds.
MOST_PASSES = 5
# A tick is taken to last this many game seconds at speed 1, until a session has shown the server's own.
USUAL_TICK = 0.05
TOO_SLOW = 0.38  # An ordinary server leaves fewer game seconds than this between two batches.
LEAST_SAMPLE = 8  # The fewest batches from which a server's rate is judged.
# A weapon fires at most once in a tick, so with ticks of more game seconds than this, the minigun loses shots.
LONGEST_TICK = 1 / 15 + 0.002


def needed_tick_rate(speed: float) -> int:
    """Return the ticks per real second that make each tick as long as the simulator's step, at this game speed."""
    return math.ceil(TIME_DILATION * speed / USUAL_TICK - 1e-9)


def tick_advice(speed: float) -> str:
    """Return the sentence that tells a user how to make a server tick often enough for this game speed."""
    return (
        f"Set NetServerMaxTickRate={needed_tick_rate(max(speed, 1))} under [IpDrv.TcpNetDriver] in the server's "
        "UT2004.ini, or lower the game speed"
    )


def _lost_percent(tick: float) -> float:
    """Return the percentage of its 15 shots a second that the minigun loses when a tick lasts this many seconds."""
    return 100 * (1 - 1 / (15 * tick))


class BatchRate:
    """Measures how long a server's ticks are, and chooses the game speed and the VisionTime to suit them."""

    def __init__(self, speed: float) -> None:
        self.speed = speed
        self._pass_seconds = max(USUAL_TICK * speed, SHORTEST_SLEEP)
        self.is_tried = speed <= 1  # Whether the speed has been tested on the server, or needs no test.
        self._warned = self._warned_of_shots = False

    @property
    def _passes(self) -> int:
        return min(max(round(BATCH_PERIOD / self._pass_seconds), 1), MOST_PASSES)

    @property
    def vision_time(self) -> float | None:
        """The VisionTime to request for each bot, or None if the server's default is right."""
        return None if self._passes == MOST_PASSES else self._passes * SHORTEST_SLEEP

    @property
    def test_seconds(self) -> float:
        """The game seconds that a test must last to give enough batches for measuring a tick."""
        return 2 * LEAST_SAMPLE * max(BATCH_PERIOD, self._pass_seconds)

    def fit_speed(self, group: BotGroup) -> None:
        """Judge a group's test at the present speed, and lower the speed if weapons would lose shots at it."""
        self.is_tried = True
        tick = group.batch_period / self._passes
        if tick <= LONGEST_TICK:
            return
        fitting = max(math.floor(10 * self.speed * USUAL_TICK / tick) / 10, 1.0)
        log.warning(
            "at game speed %g a tick of %s lasts %.2f game seconds, in which a real server's minigun would lose %.0f%% "
            "of its shots, so the speed is lowered to %g. For more, set NetServerMaxTickRate=%d under "
            "[IpDrv.TcpNetDriver] in the server's UT2004.ini",
            *(self.speed, group.address, tick, _lost_percent(tick), fitting, needed_tick_rate(self.speed)),
        )
        self.speed = fitting
        self._pass_seconds = USUAL_TICK

    def measure(self, group: BotGroup) -> None:
        """Update the estimate of a tick's length from a finished session, and warn once if its batches came late."""
        if group.batches < LEAST_SAMPLE:
            return
        period = group.batch_period
        if self.speed > 1 or period > TOO_SLOW:
            self._pass_seconds = max(period / self._passes, SHORTEST_SLEEP)
        if self._pass_seconds > TOO_SLOW and not self._warned:
            self._warned = True
            log.warning(
                "%s sends a batch only every %.2f game seconds, not %g, so bots react late. %s",
                *(group.address, period, BATCH_PERIOD, tick_advice(self.speed)),
            )

    def check_tick(self, group: BotGroup) -> None:
        """Warn once if a server that passed its test has since fallen behind, so that its weapons lose shots."""
        tick = group.batch_period / self._passes
        if self.speed > 1 and group.batches >= LEAST_SAMPLE and tick > LONGEST_TICK and not self._warned_of_shots:
            self._warned_of_shots = True
            log.warning(
                "at game speed %g a tick of %s lasts %.2f game seconds, and a real server's minigun then loses %.0f%% "
                "of its shots. %s",
                *(self.speed, group.address, tick, _lost_percent(tick), tick_advice(self.speed)),
            )
