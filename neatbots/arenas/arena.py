"""The interface that every arena has, and the function that opens the right one."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, Protocol

from gamebots_client.net.address import ServerName
from gamebots_client.play.match import Match, Result, Session
from gamebots_client.play.modes import DEATHMATCH, ModeName
from neatbots.arenas.simulator import SimArena
from neatbots.errors import BadInput, NeatbotsError
from neatbots.players.games import GAMES
from neatbots.runs.config.sections import SessionSettings, usual_session


class Arena(Protocol):
    """A place to play matches, so that training and evaluation need not know where their matches run.

    Attributes:
        simulated: Whether the matches are played in the simulator, and not on servers.
    """

    simulated: bool

    def find_map(self, name: str | None) -> str:
        """Return the name that a `Match` should use for this map, or for the default map if `name` is None.

        It raises an error, whose class depends on the arena, if the arena does not have the map.
        """

    def open(self, match: Match) -> Session:
        """Start one match, and return the session with which the caller advances it."""

    def play(self, matches: Sequence[Match]) -> Iterator[tuple[int, Result]]:
        """Play whole matches, and yield each one's index in `matches` with its result, in the order of finishing."""

    def health(self) -> list[dict[str, Any]]:
        """Return each server's `address`, its `state`, and the numbers of matches `played` and `spoiled` on it."""

    def close(self) -> None:
        """Stop the arena's workers, and restore or stop its servers."""


def open_arena(
    servers: Sequence[ServerName],
    maps: Sequence[str | None],
    workers: int | None,
    *,
    cluster: str | None = None,
    session: SessionSettings | None = None,
    mock_delay: float = 0.0,
    mode: ModeName = DEATHMATCH,
    on_server_match: Callable[[], None] = lambda: None,
) -> Arena:
    """Open the arena that the arguments ask for: servers, a cluster, or else the simulator on this machine.

    Args:
        servers: The servers to play on. Each is an address, a game's folder or `mock`.
        maps: The maps for any server that this function starts.
        workers: The number of the simulator's worker processes, or None for one per core.
        cluster: The address of a Dask scheduler, or None.
        session: How servers are reset and how fast they run, or None for the game's usual settings.
        mock_delay: The game seconds by which a mock server delays orders.
        mode: The game, which decides the default map, and what any server that this function starts will run.
        on_server_match: Called as each match on a server ends.

    Raises:
        BadInput: If both servers and a cluster are given, or if no server has this game.
        NeatbotsError: If Dask is not installed, or its scheduler cannot be reached.
        GameBotsError: If no server can be reached.
    """
    if servers and cluster:
        raise BadInput("matches are played on `servers=` or on `cluster=`, not on both")
    if servers:
        from neatbots.arenas.server import ServerArena, require_served

        require_served(mode, ", so leave out `servers=`")
        return ServerArena(
            servers, maps, session or usual_session(mode), mock_delay, mode=mode, on_match=on_server_match
        )
    if cluster:
        try:
            from neatbots.arenas.cluster import ClusterArena
        except ModuleNotFoundError:
            raise NeatbotsError('`cluster=` needs Dask: in the neatbots folder, run pip install ".[cluster]"') from None
        return ClusterArena(cluster, GAMES[mode].default_map)
    return SimArena(workers, GAMES[mode].default_map)
