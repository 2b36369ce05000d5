"""The interface between a `Room` and the game that people join, and its implementation for the mock server."""

from collections.abc import Callable
from typing import Literal, NamedTuple, Protocol

from gamebots_client.level.catalogue import TIME_DILATION
from gamebots_client.play.match import EXTERNAL, Seat
from gamebots_sim.host.host import Control, Host, HostedPlayer
from gamebots_sim.mock_server.server import MockServer

STEP = 1 / 60  # Game seconds in one step of a game with people in it. Fifteen steps make a bot's tick.
SMALLER_TEAM = 2  # As on a server, asking for a team that does not exist gives the smaller one.

Phase = Literal["running", "paused", "over"]


class Status(NamedTuple):
    """What every page is told of the match."""

    phase: Phase
    step: float  # Game seconds in one step.
    rate: float  # Game seconds that pass in a real second.
    frags: int  # The score that ends the match, or zero for no limit.
    rematch: bool  # Whether people may start another match.
    seconds: float = 0.0  # The length of a whole match in real seconds, or zero if it may vary.
    difficulty: float | None = None  # The value that an automatic difficulty has reached, if the bots have one.
    role: str = ""  # The role that people take, in a game with roles.
    abandoned: bool = False  # The match was ended early, to choose another.
    last: bool = False  # The match is over, and the server is about to stop.
    blind: bool = False
    awaited: int = 0  # The number of people who must still join before the match starts.
    practice: bool = False  # Whether this is a blind match with too few people for its votes to count.


class MustWait(Exception):
    """A person cannot join yet. The message is shown on their page, which stays connected for the next match."""


class HostedGame(Protocol):
    """A game that people can join through a `Room`."""

    tick_listeners: list[Callable[[], None]]

    @property
    def host(self) -> Host:
        """The match that is being played. Each has a new host."""

    def status(self) -> Status:
        """Return the match's phase, pace and limits, for the pages."""

    def seconds_left(self) -> float | None:
        """Return the real seconds that are left, or None if there is no limit."""

    def add_person(self, name: str, key: str) -> HostedPlayer | None:
        """Add a person, and return their player, or None if the game is full.

        `key` identifies the person, and is the same whenever they come back.

        Raises:
            MustWait: The person cannot join this match, but may join a later one.
        """

    def remove_person(self, member: HostedPlayer) -> None:
        """Take a person whose page has closed out of the game."""

    def attend(self, is_anyone_playing: bool) -> None:
        """Tell the game whether any person is playing. A game may pause while nobody is."""

    def abandon(self) -> None:
        """End the match now, if it is under way and the game allows that."""

    def rematch(self) -> None:
        """Start the next match, if this one is over and the game allows another."""


class MockServerGame:
    """A mock server as a `HostedGame`. It has other clients, so people can neither pause nor restart it."""

    def __init__(self, server: MockServer) -> None:
        self._server = server
        self.tick_listeners = server.tick_listeners

    @property
    def host(self) -> Host:
        """The server's current match."""
        return self._server.host

    def status(self) -> Status:
        """Return the server's phase, pace and goal score."""
        server = self._server
        settings = server.settings
        phase: Phase = "paused" if server.paused else "running"
        if server.has_ended:
            phase = "over"
        rate = TIME_DILATION * settings.speed * server.game_speed
        return Status(phase, settings.tick * server.game_speed, rate, server.ini["goal_score"], rematch=False)

    def seconds_left(self) -> float | None:
        """Return the real seconds until the time limit, or None if there is no limit."""
        limit = 60 * self._server.ini["time_limit"]
        return max(limit - self._server.seconds_played, 0.0) / self._server.settings.speed if limit else None

    def add_person(self, name: str, key: str) -> HostedPlayer | None:
        """Add a person, on the smaller team if there are teams. Return their player, or None if the game is full."""
        return self._server.add_player(Seat(EXTERNAL, name, team=SMALLER_TEAM), Control.PERSON)

    def remove_person(self, member: HostedPlayer) -> None:
        """Remove a person, and announce that to the server's clients."""
        self._server.remove_player(member)

    def attend(self, is_anyone_playing: bool) -> None:
        """Do nothing, since the server runs whether or not people are playing."""

    def abandon(self) -> None:
        """Do nothing, since the match belongs to the server's clients too."""

    def rematch(self) -> None:
        """Do nothing, since the server goes on to its next map by itself."""
