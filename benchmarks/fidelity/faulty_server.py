"""A mock server that suffers the faults of a real one, such as restarts, stalls and dropped bots, by a plan."""

import itertools
import random
from collections import Counter
from collections.abc import Sequence
from typing import Any

from gamebots_client.net.connection import Timeouts
from gamebots_client.protocol import commands
from gamebots_sim import MockServer, MockSettings
from neatbots.players.composite import CompositePlayer

# A match that suffers one of these faults must be played again, and must not be scored.
SPOILING = (
    "restart",
    "stall",
    "drop_bot",
    "kick_bot",
    "mute_bot",
    "end_match",
    "long_pause",
    "freeze_bots",
    "change_map",
)
HARMLESS = ("short_pause", "lag", "split_lines")
# The client's timeouts are shortened, so that a fault is noticed in about a second. Stalls and pauses are sized to fit.
TIMEOUTS = Timeouts(reply=2.0, map_change=10.0, stall=1.0, farewell=0.2)
HOME_MAP = "DM-Cloister"
OTHER_MAP = "DM-Caldera"
TICKS_PER_LAG = 20  # That is a game second, or four batches.


class FaultyServer(MockServer):
    """A mock server that takes the next entry of its plan whenever all players have joined, and suffers that fault.

    The fault comes from 1 to 4 game seconds later. Each fault is a method `suffer_NAME`, which is given a random bot.

    Args:
        reactor: The Twisted reactor to serve on.
        plan: For each match in turn, the name of a fault, or None for none.
        players: How many bots a match has.
        settings: Further fields of `MockSettings`.

    Attributes:
        plan: The entries that are still to come.
        suffered: How often each fault has happened.
        spoiled: Whether the newest match has suffered one of the `SPOILING` faults.
    """

    def __init__(self, reactor: Any, plan: Sequence[str | None], players: int, **settings: Any) -> None:
        quick = MockSettings((HOME_MAP, OTHER_MAP), travel_pause=0.01, load_time=0.02, end_pause=0.2, **settings)
        super().__init__(reactor, quick, CompositePlayer)
        self.plan = list(plan)
        self.suffered = Counter[str]()
        self.spoiled = False
        self._players = players
        self._rng = random.Random(0)
        self._first_bot: object = None  # A match is told from the one before by its first bot's connection.
        self._fault: str | None = None
        self._fault_time = 0.0

    def _tick(self) -> None:
        super()._tick()
        bots = self.bots()
        if len(bots) == self._players and bots[0] is not self._first_bot:
            self._first_bot = bots[0]
            self.spoiled = False
            self._fault = self.plan.pop(0) if self.plan else None
            if self._fault:
                self._fault_time = self.host.time + self._rng.uniform(1, 4)
        if self._fault and bots and self.host.time >= self._fault_time:
            fault = self._fault
            self._fault = None
            self.suffered[fault] += 1
            self.spoiled = fault in SPOILING
            getattr(self, f"suffer_{fault}")(self._rng.choice(bots))

    def suffer_restart(self, bot: Any) -> None:
        """Drop every connection, and come back a second later on another map."""
        self.stop()
        self._later(1.0, self._reopen, OTHER_MAP)

    def suffer_stall(self, bot: Any) -> None:
        """Stop ticking for longer than the client waits."""
        self.clock.stop()
        host = self.host

        def resume() -> None:
            if self.host is host and self._next_level is None:  # Otherwise a map change has started the clock again.
                self.clock.start()

        self.reactor.callLater(3 * TIMEOUTS.stall, resume)

    def suffer_drop_bot(self, bot: Any) -> None:
        """Cut one bot's connection."""
        bot.drop()

    def suffer_kick_bot(self, bot: Any) -> None:
        """Remove one bot from the game."""
        bot.on_quit(commands.Quit())

    def suffer_mute_bot(self, bot: Any) -> None:
        """Send one bot nothing more, while it stays alive and connected."""
        bot.tick = bot.send = lambda *arguments: None
        bot.owes_answer = False
        self.host.set_rules(bot.member, invulnerable=True)

    def suffer_end_match(self, bot: Any) -> None:
        """Have one bot reach a score limit."""
        self.ini["goal_score"] = 1000
        bot.member.pawn["score"] = 1000

    def suffer_long_pause(self, bot: Any) -> None:
        """Pause the game, and leave it paused."""
        self.pause(commands.Pause(pause_all=True))

    def suffer_short_pause(self, bot: Any) -> None:
        """Pause the game for less time than the client waits."""
        self.suffer_long_pause(bot)
        self.reactor.callLater(TIMEOUTS.stall / 4, self.pause, commands.Pause(pause_all=False))

    def suffer_freeze_bots(self, bot: Any) -> None:
        """Freeze the bots while the game's clock runs on."""
        self.pause(commands.Pause(pause_bots=True))

    def suffer_change_map(self, bot: Any) -> None:
        """Go to another map."""
        self.change_map(OTHER_MAP)

    def suffer_lag(self, bot: Any) -> None:
        """Deliver one bot's batches four at a time."""
        flush = bot.flush
        ticks = itertools.count()

        def flush_seldom() -> None:
            bot.owes_answer = False
            if next(ticks) % TICKS_PER_LAG == 0:
                flush()

        bot.flush = flush_seldom

    def suffer_split_lines(self, bot: Any) -> None:
        """Cut each write to one bot at a random byte, and send the second part a moment later."""
        write = bot.transport.write
        held_back = bytearray()

        def write_held_back() -> None:
            write(bytes(held_back))
            held_back.clear()

        def write_in_two(data: bytes) -> None:
            cut = self._rng.randrange(len(data))
            write(bytes(held_back) + data[:cut])
            held_back[:] = data[cut:]
            self.reactor.callLater(0.001, write_held_back)

        bot.transport.write = write_in_two
