"""What an arena offers, and choosing one."""

from collections.abc import Iterator, Sequence
from typing import Any, Protocol

from gamebots_client.net.address import ServerName
from gamebots_client.play.match import Match, Result, Session
from gamebots_client.play.modes import DEATHMATCH, ModeName
from neatbots.arenas.simulator import SimArena
from neatbots.errors import BadInput, NeatbotsError
from neatbots.runs.config.sections import SessionSettings, usual_session


class Arena(Protocol):
    simulated: bool

    def find_map(self, name: str | None) -> str:
        """What a match should call this map, or the default one. Raises if the arena does not have it."""

    def open(self, match: Match) -> Session: ...

    def play(self, matches: Sequence[Match]) -> Iterator[tuple[int, Result]]:
        """Yields each match's place in the list and its result, as it ends."""

    def health(self) -> list[dict[str, Any]]:
        """Returns each server's `address`, its `state`, and the matches `played` and `spoiled` on it."""

    def close(self) -> None: ...


def open_arena(
    servers: Sequence[ServerName],
    maps: Sequence[str | None],
    workers: int | None,
    *,
    cluster: str | None = None,
    session: SessionSettings | None = None,
    mock_delay: float = 0.0,
    mode: ModeName = DEATHMATCH,
) -> Arena:
    """A server that this starts gets `maps` and `mode`. `session` says how servers are reset and how fast they run."""
    if servers and cluster:
        raise BadInput("matches are played on `servers=` or on `cluster=`, not on both")
    if servers:
        from neatbots.arenas.server import ServerArena, require_served

        require_served(mode, ", so leave out `servers=`")
        return ServerArena(servers, maps, session or usual_session(mode), mock_delay, mode=mode)
    if cluster:
        try:
            from neatbots.arenas.cluster import ClusterArena
        except ModuleNotFoundError:
            raise NeatbotsError('`cluster=` needs Dask: in the neatbots folder, run pip install ".[cluster]"') from None
        return ClusterArena(cluster)
    return SimArena(workers)
