"""Plays bots in somebody else's game. They use only the bot port, and rejoin after a map change."""

import logging
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from twisted.internet.task import deferLater

from gamebots_client.errors import GameBotsError, Refused, ServerFull
from gamebots_client.net.address import Address
from gamebots_client.net.bot_group import BotGroup
from gamebots_client.play.match import PlayerFactory, Seat
from gamebots_client.play.modes import MODES, ModeName, mode_of
from gamebots_client.play.tallies import new_tallies

log = logging.getLogger(__name__)

RETRY_PAUSE = 1.0  # The real seconds between attempts to rejoin.
RECONNECT_TIMEOUT = 180.0  # The real seconds after which the client stops trying to rejoin.


@dataclass(eq=False)
class ReconnectingClient:
    """Keeps a bot for each seat in a server's game, and adds up their tallies over all maps.

    Args:
        reactor: Twisted's reactor.
        address: The server.
        seats: The bots to play.
        players: Builds the player that decides for them, once for each map.
        on_scores: Called after each decision with the game time, our bots' scores and the other players' scores.
        mode: The game that the server must be running, or None to accept any.
    """

    reactor: Any
    address: Address
    seats: Sequence[Seat]
    players: PlayerFactory
    on_scores: Callable[[float, list[int], list[int]], None] | None = None
    mode: ModeName | None = None

    def __post_init__(self) -> None:
        self.tallies = new_tallies(len(self.seats))  # Summed over all maps.
        self.played = 0.0  # In game seconds.
        self.on_progress: Callable[[float], None] = lambda played: None
        self._group: BotGroup | None = None

    async def play(self, seconds: float = math.inf) -> None:
        """Play for this many game seconds in all, rejoining whenever the connection is lost.

        Raises:
            GameBotsError: If the first attempt to join fails, if the server refuses or is full, or if it stays away for
                RECONNECT_TIMEOUT.
        """
        visits = 0
        last_seen = self.reactor.seconds()
        while self.played < seconds - 1e-6:
            self._group = group = BotGroup(self.reactor, self.address, self.players)
            try:
                await group.join(self.seats, visits)
                found = mode_of(group.info.game.gametype)
                if self.mode and found is not MODES[self.mode]:
                    raise Refused(f"{self.address} runs {found.title}, and not {MODES[self.mode].title}")
            except GameBotsError as fault:
                await self.leave()
                is_gone = self.reactor.seconds() - last_seen > RECONNECT_TIMEOUT
                if visits == 0 or is_gone or isinstance(fault, Refused | ServerFull):
                    raise
                await deferLater(self.reactor, RETRY_PAUSE)
                continue
            visits += 1
            await self._visit(group, seconds - self.played)
            last_seen = self.reactor.seconds()

    async def _visit(self, group: BotGroup, seconds: float) -> None:
        log.info("Playing on %s at %s.", group.info.game.level, self.address)
        group.roster.start_counting()
        start = group.time

        def after_decision(*_: object) -> None:
            self.on_progress(self.played + group.time - start)
            if self.on_scores:
                self.on_scores(group.time, *group.scores())

        group.roster.listeners.append(after_decision)
        group.playing = True
        try:
            await group.wait_until(start + seconds)
        except GameBotsError as fault:
            log.info("%s. Joining again.", str(fault).partition(";")[0].rstrip("?."))
        finally:
            self.played += group.time - start
            for name in self.tallies.dtype.names:
                self.tallies[name] += group.roster.tallies[name]
        await self.leave()

    async def leave(self) -> None:
        """Remove the bots from the game, if they are in it."""
        group, self._group = self._group, None
        if group is not None:
            await group.leave()
