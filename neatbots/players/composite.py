"""A player that combines all the others, by handing each row to the kind of player that its description names."""

from collections.abc import Callable, Mapping

import numpy as np

from gamebots_client.kernels.jit import kernel
from gamebots_client.kernels.records import Array
from gamebots_client.kernels.repeated import RepeatedCall
from gamebots_client.level.navgraph import NavGraph
from gamebots_client.play.match import Description, Player, Signals, log_of, signals_of
from gamebots_client.play.percepts import Needs
from gamebots_client.scripting import ScriptedBot
from neatbots.players.coach import Coach
from neatbots.players.flag_script import FlagScript
from neatbots.players.flag_yardsticks import FlagExample, FlagFight, FlagRush
from neatbots.players.gather_scripts import GatherScript, Idle
from neatbots.players.given_bots import BotCode
from neatbots.players.hunter import Hunter
from neatbots.players.limiter import Limiter
from neatbots.players.native import Native
from neatbots.players.network import NetworkPlayer
from neatbots.players.random_player import RandomPlayer

PlayerType = Callable[[NavGraph, int, Description], Player]

PLAYER_TYPES: dict[str, PlayerType] = {
    "network": NetworkPlayer,
    "hunter": Hunter,
    "random": RandomPlayer,
    "native": Native,
    "coach": Coach,
    "gather-script": GatherScript,
    "gather-idle": Idle,
    "ctf-script": FlagScript,
    "ctf-rush": FlagRush,
    "ctf-fight": FlagFight,
    "ctf-example": FlagExample,
    "ctf-idle": Idle,
}


def player_types() -> list[str]:
    """Return every value that a description's "type" may have: the built-in players and the named hand-written bots."""
    return list(ScriptedBot.catalogue | PLAYER_TYPES)


class CompositePlayer:
    """The player for a whole session, which can seat any mix of bots and applies their limits.

    Rows with the same type, sensors and motors share one player, so that one call of each kernel serves them all.

    Args:
        graph: The level's nav graph.
        size: The number of rows.
        auto: Returns the present difficulty for the bots whose difficulty follows the score.
        more_types: Further kinds of player, by their "type", or None.
    """

    def __init__(
        self,
        graph: NavGraph,
        size: int,
        auto: Callable[[], float] = lambda: 1.0,
        more_types: Mapping[str, PlayerType] | None = None,
    ) -> None:
        self._types = {**PLAYER_TYPES, **(more_types or {})}
        self._graph = graph
        self._size = size
        self._limiter = Limiter(size, auto)
        self._any_limited = False
        self._kinds: list[list[object]] = []  # What each of the players was made for, in the same order.
        self._players: list[Player] = []
        self._player_of_row = np.zeros(size, np.int32)
        self._selected = np.zeros(size, np.int64)
        self._select_rows = RepeatedCall(_select_rows)

    def seat(self, row: int, description: Description, seed: int) -> Needs:
        """Put the described bot in a row, and return the costly percepts that it needs."""
        kind = [description.get(key) for key in ("type", "sensors", "motors", "traces", "judging")]
        if isinstance(description.get("code"), BotCode):
            kind.append(description["code"].token)
        if kind not in self._kinds:
            self._players.append(self._type_of(description)(self._graph, self._size, description))
            self._kinds.append(kind)
        number = self._kinds.index(kind)
        self._player_of_row[row] = number
        self._limiter.seat(row, description, seed)
        if self._limiter.limited[row]:
            self._any_limited = True
        return self._players[number].seat(row, description, seed)

    def _type_of(self, description: Description) -> PlayerType:
        """Return the class or function that makes this player. `code` read from a file is only text, and is ignored."""
        code = description.get("code")
        if isinstance(code, BotCode):
            return code.kind.player
        return self._types.get(description["type"]) or ScriptedBot.catalogue[description["type"]].player

    def player_of(self, row: int) -> Player:
        """Return the player that controls a row."""
        return self._players[self._player_of_row[row]]

    def signals(self, row: int) -> Signals | None:
        """Return a row's latest inputs and outputs, or None if its player has no signals."""
        return signals_of(self.player_of(row), row)

    def take_log(self, row: int) -> list[str]:
        """Return the lines that a row's bot has logged since the last call."""
        return log_of(self.player_of(row), row)

    def act(self, percepts: Array, orders: Array, rows: Array) -> None:
        """Write an order for each of these rows, with any limits applied to what it sees and how it aims."""
        if not self._any_limited:
            return self._ask(percepts, orders, rows)
        limited = self._limiter.limited[rows]
        if not limited.all():
            self._ask(percepts, orders, rows[~limited])
        self._ask(self._limiter.narrow(percepts, rows[limited]), orders, rows[limited])
        self._limiter.shake(orders, rows[limited])

    def _ask(self, percepts: Array, orders: Array, rows: Array) -> None:
        if len(self._players) == 1:
            return self._players[0].act(percepts, orders, rows)
        for number, player in enumerate(self._players):
            count = self._select_rows.call(self._player_of_row, number, rows, self._selected)
            if count or not len(rows):  # With no rows, the call compiles the kernels.
                player.act(percepts, orders, self._selected[:count].copy())


@kernel
def _select_rows(player_of_row: Array, player: int, rows: Array, selected: Array) -> int:
    """Copy the rows of one player to the start of `selected`, and return their number."""
    count = 0
    for row in rows:
        selected[count] = row
        count += player_of_row[row] == player
    return count
