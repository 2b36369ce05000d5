"""What an arena offers, and choosing one."""

from collections.abc import Iterator, Sequence
from typing import Protocol

from gamebots_client.play.match import Match, Result, Session

__all__ = ["Arena", "open_arena"]


class Arena(Protocol):
    simulated: bool

    def find_map(self, name: str | None) -> str:
        """What a match should call this map, or the default one. Raises if the arena does not have it."""

    def open(self, match: Match) -> Session: ...

    def play(self, matches: Sequence[Match]) -> Iterator[tuple[int, Result]]:
        """Each match's place in the list and its result, as it ends."""

    def close(self) -> None: ...


def open_arena(
    servers: Sequence[str], maps: Sequence[str | None], workers: int | None, reset: str = "changemap"
) -> Arena:
    """`maps` are those that a mock server is to have."""
    if servers:
        from neatbots.arenas.server import ServerArena

        return ServerArena(servers, maps, reset)
    from neatbots.arenas.simulator import SimArena

    return SimArena(workers)
