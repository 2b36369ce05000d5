"""Collects the percepts of somebody else's player, human or bot, so that its play can be recorded.

Its batches come from the observer port. An observer gets no rays, so they are cast with TRACE on the control port.
"""

import math
from collections import deque
from collections.abc import Callable
from typing import Any

from gamebots_client.errors import GameBotsError
from gamebots_client.kernels.records import Array
from gamebots_client.kernels.vectors import along, facing, vec
from gamebots_client.level.navgraph import NavGraph
from gamebots_client.net.address import Address
from gamebots_client.net.bot import read_level_info
from gamebots_client.net.connection import Connection
from gamebots_client.net.control import ControlConnection
from gamebots_client.net.observer import ObserverConnection
from gamebots_client.play.percepts import Ray, eye_of
from gamebots_client.protocol import commands, messages
from gamebots_client.world.observed_view import ObservedBatch, ObservedView, PlayersAside, add_player, eye_of_player
from gamebots_client.world.view import ray_id

ABSENCE = 300.0  # The real seconds to wait for a batch. It is long because the game may be paused.
MOST_WAITING = 1000  # The most batches that may wait for their rays to be cast. Older ones are dropped.


class ObservedPlayer:
    """Follows one player on a server, and reports the percepts that a bot in its place would have.

    Attributes:
        graph: The level's nav graph, once connected.
        level_name: The level's name, once connected.
    """

    graph: NavGraph
    level_name: str

    def __init__(self, reactor: Any, address: Address) -> None:
        self._reactor, self._address = reactor, address
        self._connections: list[Connection] = []
        self._batches: deque[ObservedBatch] = deque(maxlen=MOST_WAITING)

    async def connect(self, name: str) -> None:
        """Read the level, open the control and observer connections, and follow the player called `name`."""
        info = await read_level_info(self._reactor, self._address)
        self.graph = info.graph
        self.level_name = info.game.level
        self._view = ObservedView(info)
        self._control = await ControlConnection.open(self._reactor, self._address)
        self._connections.append(self._control)
        await self._control.handshake()
        self._control.listeners.append(self._view.take_control)
        self._control.send(commands.StartPlayers())
        self._observer = await ObserverConnection.open(self._reactor, self._address)
        self._connections.append(self._observer)
        await self._observer.handshake()
        await self._observer.follow(name)
        self._observer.listeners.append(self._hear)

    def _hear(self, message: messages.Message) -> None:
        if message.word == "LOST":
            self._observer.abort(GameBotsError(f"the player has left {self._address}"))
        elif batch := self._view.take(message):
            self._batches.append(batch)

    async def watch(self, seconds: float, rays: tuple[Ray, ...], listener: Callable[[Array], None]) -> None:
        """Call `listener` with a one-row percepts array for each batch, for this many game seconds."""
        end = math.inf
        while True:
            if not self._batches:
                if self._observer.lost:
                    raise self._observer.lost
                await self._observer.expect(messages.BatchEnd, "a batch about the player", seconds=ABSENCE)
                continue
            percepts, aside = self._batches.popleft()
            end = min(end, percepts["time"][0] + seconds)
            await self._cast(percepts, rays, aside)
            listener(percepts)
            if percepts["time"][0] >= end:
                return

    async def _cast(self, percepts: Array, rays: tuple[Ray, ...], aside: PlayersAside) -> None:
        """Trace the rays, and the lines of sight to the players in `aside`, and add the results to the percepts.

        The traces are against the level only, which stands still, so it does not matter that the answers come late.
        """
        start, yaw = vec(percepts["location"][0]), percepts["yaw"][0]
        ends = [along(start, facing(yaw + ray.yaw, ray.pitch), ray.length) for ray in rays]
        lines = {ray_id(index): (start, end) for index, end in enumerate(ends)}
        lines |= {f"p{number}": (eye_of(percepts[0]), eye_of_player(player)) for number, player in aside}
        answers = await self._control.trace(lines, "no rays can be recorded")
        for index, (ray, answer) in enumerate(zip(rays, answers)):
            reach = math.dist(start, answer.hit_location) if answer.result else ray.length
            percepts["rays"][0, index] = min(reach, ray.length)
        for (number, player), answer in zip(aside, answers[len(rays) :]):
            if not answer.result:
                add_player(percepts, number, player)

    async def close(self) -> None:
        """Close the control and observer connections."""
        for connection in self._connections:
            await connection.close()
