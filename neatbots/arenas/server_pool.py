"""Shares matches out among servers. A match that a fault spoils is played again, on whichever server is free."""

import logging
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from itertools import cycle
from typing import Any, TypeVar

from twisted.internet.defer import Deferred
from twisted.internet.task import deferLater

from gamebots_client.errors import GameBotsError, Refused, ServerFull
from gamebots_client.net.connection import outcomes_of
from gamebots_client.play.match import Match, Result
from server_controller import ServerController, ServerSession

log = logging.getLogger(__name__)

T = TypeVar("T")
# The real seconds between attempts. First contact gives up sooner, so that a wrong address is reported quickly. Later,
# a server may need minutes to restart.
FIRST_CONTACT_PAUSES = (0.5, 1, 2, 4, 8, 15)
PAUSES = (0.5, 1, 2, 4, 8, 15, 30, 30, 60, 60, 60)
FULL_RETRIES = 1  # Bots that were dropped may still hold their places for a moment.


class ServerPool:
    """Plays matches on several servers at once, and counts each server's successes and failures in `health`."""

    def __init__(self, reactor: Any, controllers: Sequence[ServerController]) -> None:
        self._reactor, self.controllers = reactor, list(controllers)
        self.health: dict[ServerController, dict[str, Any]] = {
            one: {"address": str(one.address), "state": "ready", "played": 0, "spoiled": 0} for one in controllers
        }

    async def connect(self) -> ServerController:
        """Connect to every server, and return one that answered. The others are retried when there are matches.

        Raises:
            GameBotsError: If none answers, or if any refuses us.
        """
        outcomes = await outcomes_of(self._persist(one.connect, FIRST_CONTACT_PAUSES) for one in self.controllers)
        for answered, failure in outcomes:
            if not answered and (not any(ok for ok, _ in outcomes) or isinstance(failure.value, Refused)):
                failure.raiseException()
        return next(one for one, (answered, _) in zip(self.controllers, outcomes) if answered)

    async def open(self, match: Match) -> ServerSession:
        """Start a match on the first server that accepts it, trying each in turn."""
        turns = cycle(self.controllers)
        return await self._persist(lambda: next(turns).open(match), PAUSES)

    async def _persist(self, attempt: Callable[[], Awaitable[T]], pauses: Sequence[float]) -> T:
        for failures, pause in enumerate(pauses):
            try:
                return await attempt()
            except GameBotsError as fault:
                await self._recover(fault, failures, pause)
        return await attempt()

    async def _recover(self, fault: GameBotsError, failures: int, pause: float) -> None:
        if isinstance(fault, Refused) or (isinstance(fault, ServerFull) and failures >= FULL_RETRIES):
            raise fault
        if failures == 0:
            log.warning("%s. Trying again", str(fault).rstrip("?."))
        await deferLater(self._reactor, pause)

    async def play(self, matches: Sequence[Match], deliver: Callable[[int, Result], None]) -> None:
        """Play one or more matches, and call `deliver` with each one's index and result.

        Raises:
            GameBotsError: If every server has used up its retries, or if one refuses a match or stays full.
        """
        waiting = deque(range(len(matches)))
        unplayed = set(waiting)
        done: Deferred[None] = Deferred()

        async def lane(controller: ServerController) -> None:
            failures = 0
            health = self.health[controller]
            while unplayed:
                if not waiting:  # Other servers are playing the last matches, and may yet fail at one.
                    await deferLater(self._reactor, PAUSES[0])
                    continue
                number = waiting.popleft()
                health["state"] = "playing"
                try:
                    result = await controller.play(matches[number])
                except GameBotsError as fault:
                    waiting.appendleft(number)
                    health["state"] = f"failing: {str(fault).partition('. ')[0]}"
                    health["spoiled"] += 1
                    if failures == len(PAUSES):
                        raise
                    await self._recover(fault, failures, PAUSES[failures])
                    failures += 1
                else:
                    failures = 0
                    health["state"] = "ready"
                    health["played"] += 1
                    unplayed.remove(number)
                    deliver(number, result)
            done.callback(None)

        def ended(failure: Any, gone: Deferred[None]) -> None:
            lanes.remove(gone)
            is_fatal = not failure.check(GameBotsError) or failure.check(Refused, ServerFull)
            if not done.called and (is_fatal or not lanes):
                done.errback(failure)

        lanes = [Deferred.fromCoroutine(lane(controller)) for controller in self.controllers]
        for one in list(lanes):
            one.addErrback(ended, one)
        try:
            await done
        finally:
            for one in list(lanes):
                one.cancel()

    async def close(self) -> None:
        """Close every server's controller, ignoring their errors."""
        await outcomes_of(one.close() for one in self.controllers)
