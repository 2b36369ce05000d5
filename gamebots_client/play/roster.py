"""The arrays that the bots of a session share, and the decision that both ends make with them."""

from collections.abc import Callable

import numpy as np

from gamebots_client.kernels.jit import kernel
from gamebots_client.kernels.records import Array
from gamebots_client.kernels.vectors import vec
from gamebots_client.level.navgraph import Nav, NavGraph, nearest_point
from gamebots_client.play.behaviour_stats import close_tick
from gamebots_client.play.match import PlayerFactory
from gamebots_client.play.orders import clear_order, new_orders
from gamebots_client.play.percepts import new_percepts
from gamebots_client.play.tallies import HISTORY, new_tallies

__all__ = ["Roster"]


class Roster:
    def __init__(self, graph: NavGraph, size: int, players: PlayerFactory) -> None:
        self.graph = graph
        self.player = players(graph, size)
        self.percepts = new_percepts(size)
        self.orders = new_orders(size)
        self.tallies = new_tallies(size)
        self.listeners: list[Callable[[Array, Array, Array], None]] = []
        self._histories = np.zeros(size, HISTORY)

    def decide(self, rows: Array) -> None:
        """Write the orders of these rows, whose percepts are fresh."""
        _open_tick(self.graph.arrays, self.percepts, self.orders, rows)
        self.player.act(self.percepts, self.orders, rows)
        for listener in self.listeners:
            listener(self.percepts, self.orders, rows)
        close_tick(self.percepts, self.orders, self.tallies, self._histories, rows)

    def start_counting(self) -> None:
        """Forget what happened while the bots were joining."""
        self.tallies.fill(0)
        self._histories.fill(0)
        self.percepts["news"] = 0


@kernel
def _open_tick(nav: Nav, percepts: Array, orders: Array, rows: Array) -> None:
    for row in rows:
        percept = percepts[row]
        percept.nav_point = nearest_point(nav, vec(percept.location), percept.nav_point)
        clear_order(orders[row])
