"""The percepts of someone else's player, human or bot: its batches come by the observer port, and its rays by TRACE."""

import math
from collections import deque
from collections.abc import Callable
from typing import Any

import numpy as np

from gamebots_client.errors import GameBotsError
from gamebots_client.kernels.records import Array
from gamebots_client.kernels.vectors import along, facing, vec
from gamebots_client.level.catalogue import NO_WEAPON, weapon_of
from gamebots_client.level.navgraph import NavGraph
from gamebots_client.net.address import Address
from gamebots_client.net.bot import read_level_info
from gamebots_client.net.connection import Connection
from gamebots_client.net.control import ControlConnection
from gamebots_client.net.observer import ObserverConnection
from gamebots_client.play.behaviour_stats import clear_news
from gamebots_client.play.percepts import Ray, new_percepts
from gamebots_client.play.tallies import new_tallies
from gamebots_client.protocol import messages
from gamebots_client.world.view import WorldView, ray_id

__all__ = ["ObservedPlayer"]

ABSENCE = 300.0  # A human may take a while to respawn, so this many real seconds may pass without a batch.
MOST_WAITING = 1000  # This many batches may wait for their rays to be cast. Older ones are lost.


class ObservedPlayer:
    graph: NavGraph

    def __init__(self, reactor: Any, address: Address) -> None:
        self._reactor, self._address = reactor, address
        self._connections: list[Connection] = []
        self._percepts = new_percepts(1)
        self._batches: deque[Array] = deque(maxlen=MOST_WAITING)
        self._inventory: list[messages.Inventory] = []

    async def connect(self, name: str) -> None:
        info = await read_level_info(self._reactor, self._address)
        self.graph, self._percepts["ammo_limit"] = info.graph, info.ammo_limits
        self._view = WorldView(self.graph, self._percepts[0], new_tallies(1)[0])
        self._control = await ControlConnection.open(self._reactor, self._address)
        self._connections.append(self._control)
        await self._control.handshake()
        self._observer = await ObserverConnection.open(self._reactor, self._address)
        self._connections.append(self._observer)
        await self._observer.handshake()
        await self._observer.follow(name)
        self._observer.listeners.append(self._hear)

    def _hear(self, message: messages.Message) -> None:
        view, percept = self._view, self._percepts[0]
        if isinstance(message, messages.Self):
            view.bot_id = message.bot_id
        elif isinstance(message, messages.Inventory):
            self._inventory.append(message)
        elif isinstance(message, messages.BatchEnd):
            self._take_inventory()
        elif message.word == "LOST":
            self._observer.abort(GameBotsError(f"the player has left {self._address}"))
        view.take(message)
        if view.fresh:
            view.fresh = False
            self._batches.append(self._percepts.copy())
            clear_news(percept.news)

    def _take_inventory(self) -> None:
        """An observer joins in mid-life, but is told exact counts, which replace those kept from the events."""
        percept, held, self._inventory = self._percepts[0], self._inventory, []
        percept["owned"], percept["ammo"] = False, 0
        for item in held:
            if (weapon := weapon_of(item.type)) != NO_WEAPON:
                self._view.weapon_ids[weapon], percept["owned"][weapon] = item.id, True
                percept["ammo"][weapon] = np.minimum(
                    (item.current_ammo, item.current_alt_ammo), percept["ammo_limit"][weapon]
                )

    async def watch(self, seconds: float, rays: tuple[Ray, ...], listener: Callable[[Array], None]) -> None:
        """Calls `listener` with the percepts of each batch, for this many game seconds."""
        end = math.inf
        while True:
            if not self._batches:
                if self._observer.lost:
                    raise self._observer.lost
                await self._observer.expect(messages.BatchEnd, "a batch about the player", seconds=ABSENCE)
                continue
            percepts = self._batches.popleft()
            end = min(end, percepts["time"][0] + seconds)
            await self._cast(percepts, rays)
            listener(percepts)
            if percepts["time"][0] >= end:
                return

    async def _cast(self, percepts: Array, rays: tuple[Ray, ...]) -> None:
        """The level stands still, so it does not matter that the answers come later than the batch."""
        start, yaw = vec(percepts["location"][0]), percepts["yaw"][0]
        ends = [along(start, facing(yaw + ray.yaw, ray.pitch), ray.length) for ray in rays]
        lines = {ray_id(index): (start, end) for index, end in enumerate(ends)}
        for index, (ray, answer) in enumerate(zip(rays, await self._control.trace(lines, "no rays can be recorded"))):
            percepts["rays"][0, index] = (
                min(math.dist(start, answer.hit_location), ray.length) if answer.result else ray.length
            )

    async def close(self) -> None:
        for connection in self._connections:
            await connection.close()
