"""Where people play: what a room needs of a game, and the mock server as such a place."""

from collections.abc import Callable
from typing import Literal, NamedTuple, Protocol

from gamebots_client.level.catalogue import TIME_DILATION
from gamebots_client.play.match import EXTERNAL, Seat
from gamebots_sim.host.host import Control, Host, HostedPlayer
from gamebots_sim.mock_server.server import MockServer

STEP = 1 / 60  # A game with people in it moves in steps of this many game seconds. Fifteen make a bot's tick.
SMALLER_TEAM = 2  # As on a server, asking for a team that does not exist gives the smaller one.

Phase = Literal["running", "paused", "over"]


class Status(NamedTuple):
    """What every page is told of the match."""

    phase: Phase
    step: float  # This is in game seconds.
    rate: float  # This many game seconds pass in a real one.
    frags: int  # This is the limit, or zero.
    rematch: bool  # People may start the next match.
    last: bool = False  # The match is over, and the server is about to stop.
    blind: bool = False
    awaited: int = 0  # The match starts when this many more people have joined.
    practice: bool = False  # A blind match has too few people for its votes to count.


class MustWait(Exception):
    """A person cannot come in now, for the reason given, and keeps a place for the next match."""


class HostedGame(Protocol):
    """A game that people can join through a `Room`."""

    tick_listeners: list[Callable[[], None]]

    @property
    def host(self) -> Host:
        """The match that is being played. Each has a new host."""

    def status(self) -> Status: ...

    def seconds_left(self) -> float | None:
        """Return the real seconds that are left, or None if there is no limit."""

    def add_person(self, name: str, key: str) -> HostedPlayer | None:
        """Seat a person, whose `key` is the same whenever they come back. Returns None if there is no room."""

    def remove_person(self, member: HostedPlayer) -> None: ...

    def attend(self, is_anyone_playing: bool) -> None: ...

    def rematch(self) -> None: ...


class MockServerGame:
    """The game of a mock server. It has other clients, so people can neither pause it nor start it again."""

    def __init__(self, server: MockServer) -> None:
        self._server = server
        self.tick_listeners = server.tick_listeners

    @property
    def host(self) -> Host:
        return self._server.host

    def status(self) -> Status:
        server = self._server
        settings = server.settings
        phase: Phase = "paused" if server.paused else "running"
        if server.has_ended:
            phase = "over"
        rate = TIME_DILATION * settings.speed * server.game_speed
        return Status(phase, settings.tick * server.game_speed, rate, server.ini["goal_score"], rematch=False)

    def seconds_left(self) -> float | None:
        limit = 60 * self._server.ini["time_limit"]
        return max(limit - self._server.seconds_played, 0.0) / self._server.settings.speed if limit else None

    def add_person(self, name: str, key: str) -> HostedPlayer | None:
        return self._server.add_player(Seat(EXTERNAL, name, team=SMALLER_TEAM), Control.PERSON)

    def remove_person(self, member: HostedPlayer) -> None:
        self._server.remove_player(member)

    def attend(self, is_anyone_playing: bool) -> None:
        """The game goes on either way."""

    def rematch(self) -> None:
        """The server goes to its next map by itself."""
