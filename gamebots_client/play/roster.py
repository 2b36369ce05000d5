"""The arrays that the bots of a session share, and one tick's decision, which the client and the simulator both use."""

from collections.abc import Callable

import numpy as np

from gamebots_client.kernels.jit import kernel
from gamebots_client.kernels.records import Array
from gamebots_client.kernels.repeated import RepeatedCall
from gamebots_client.kernels.vectors import vec
from gamebots_client.level.navgraph import Nav, NavGraph, nearest_point
from gamebots_client.play.behaviour_stats import count_orders, count_percepts
from gamebots_client.play.flag_stats import FLAG_HISTORY, count_flag_play
from gamebots_client.play.flags import note_bases
from gamebots_client.play.guards import FINE, first_fault, order_refusal
from gamebots_client.play.match import EXTERNAL, Description, PlayerFactory, Signals, log_of, signals_of
from gamebots_client.play.orders import ORDER, clear_order, new_orders
from gamebots_client.play.percepts import PERCEPT, Needs, new_percepts
from gamebots_client.play.tallies import BY_WEAPON, HISTORY, new_tallies

_WHOLE_ORDER = np.dtype((np.void, ORDER.itemsize))


class Roster:
    """The percepts, orders and tallies of a session's bots, a row for each, with the player that decides for them.

    Args:
        graph: The level's nav graph.
        size: The number of rows.
        players: Builds the player, given the graph and the size.

    Attributes:
        matches: For each row, the first row of its match and the end of that match's rows. At first, all are one match.
    """

    def __init__(self, graph: NavGraph, size: int, players: PlayerFactory) -> None:
        self.graph = graph
        self.player = players(graph, size)
        self.percepts = new_percepts(size)
        note_bases(self.percepts, graph)
        self._new_percept = self.percepts[:1].view(np.uint8).copy()  # Bytes copy much faster than fields.
        self.matches = np.full((size, 2), (0, size))
        self.orders = new_orders(size)
        self.tallies = new_tallies(size)
        self._by_weapon = self.tallies.view(BY_WEAPON)
        self.listeners: list[Callable[[Array, Array, Array], None]] = []
        self._histories = np.zeros(size, HISTORY)
        self._flag_histories = np.zeros(size, FLAG_HISTORY)
        self._count_flag_play = RepeatedCall(count_flag_play) if graph.flag_bases else None
        self._external = np.zeros(size, bool)
        self._any_external = False
        self._names = ["bot"] * size
        self._open_tick, self._close_tick = RepeatedCall(_open_tick), RepeatedCall(_close_tick)

    def seat(self, row: int, description: Description, seed: int) -> Needs:
        """Start a player in a row, and return the percepts that it needs. The row keeps its percept and its tally."""
        self._external[row] = description == EXTERNAL
        if self._external[row]:
            self._any_external = True
            self._names[row] = "external"
            return Needs()
        self._names[row] = str(description.get("type", "bot"))
        return self.player.seat(row, description, seed)

    def signals(self, row: int) -> Signals | None:
        """Return the inputs and outputs of the row's network in its latest decision, or None if it has no network."""
        return None if self._external[row] else signals_of(self.player, row)

    def take_log(self, row: int) -> list[str]:
        """Return the lines that the row's bot has logged since the last call."""
        return [] if self._external[row] else log_of(self.player, row)

    def clear(self, rows: slice) -> None:
        """Reset the percepts, orders, tallies and histories of these rows, ready for another match."""
        self.percepts[rows].view(np.uint8).reshape(-1, PERCEPT.itemsize)[:] = self._new_percept
        for table in (self.orders, self.tallies, self._histories, self._flag_histories):
            table[rows].view(np.uint8).fill(0)

    def decide(self, rows: Array) -> None:
        """Run a whole decision for these rows, whose percepts must be fresh, and leave their orders in `orders`."""
        self.open_tick(rows)
        self.close_tick(rows)

    def open_tick(self, rows: Array) -> None:
        """Run the first half of a decision: find each bot's nearest nav point, clear its order and update its tally."""
        self._open_tick.call(
            self.graph.arrays, self.percepts, self.orders, self.tallies, self._by_weapon, self._histories, rows
        )
        if self._count_flag_play:
            self._count_flag_play.call(
                self.graph.arrays, self.percepts, self.tallies, self._flag_histories, self.matches, rows
            )

    def close_tick(self, rows: Array, external_orders: Array | None = None) -> None:
        """Run the second half of a decision: get the orders, call the listeners, and count and validate the orders.

        Args:
            rows: The rows that decide in this tick.
            external_orders: An array with a row for every seat, from which EXTERNAL seats take their orders. With None,
                those seats do nothing.

        Raises:
            PlayerError: If an order holds a value that no command could express.
        """
        played = rows
        if self._any_external:
            played = rows[~self._external[rows]]
            if external_orders is not None:
                given = rows[self._external[rows]]
                self.orders.view(_WHOLE_ORDER)[given] = np.ascontiguousarray(external_orders).view(_WHOLE_ORDER)[given]
        self.player.act(self.percepts, self.orders, played)
        for listener in self.listeners:
            listener(self.percepts, self.orders, rows)
        row, field = self._close_tick.call(self.percepts, self.orders, self.tallies, self._histories, rows)
        if field != FINE:
            raise order_refusal(self.orders, row, field, self._names[row])

    def start_counting(self) -> None:
        """Reset the tallies and the news, to discard what happened while the bots were joining."""
        self.tallies.fill(0)
        self._histories.fill(0)
        self._flag_histories.fill(0)
        self.percepts["news"] = 0


@kernel
def _open_tick(
    nav: Nav, percepts: Array, orders: Array, tallies: Array, by_weapon: Array, histories: Array, rows: Array
) -> None:
    for row in rows:
        percept = percepts[row]
        percept.nav_point = nearest_point(nav, vec(percept.location), percept.nav_point)
        clear_order(orders[row])
    count_percepts(percepts, tallies, by_weapon, histories, rows)


@kernel
def _close_tick(percepts: Array, orders: Array, tallies: Array, histories: Array, rows: Array) -> tuple[int, int]:
    count_orders(percepts, orders, tallies, histories, rows)
    return first_fault(orders, rows)
