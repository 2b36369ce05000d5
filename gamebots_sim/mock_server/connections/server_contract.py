"""The interface through which a connection uses the mock server, without importing `MockServer` itself."""

from collections.abc import Sequence
from typing import Any, Protocol

from gamebots_client.play.match import Seat
from gamebots_client.protocol import commands, messages
from gamebots_sim.host.host import Host, HostedPlayer
from gamebots_sim.level import Level
from gamebots_sim.mock_server.settings import MockSettings


class Server(Protocol):
    """The mock server as its connections see it.

    Connections are typed as `Any` here, because their modules import this one.
    """

    reactor: Any
    settings: MockSettings
    levels: dict[str, Level]
    host: Host
    ini: dict[str, int]
    game_speed: float
    bots_paused: bool
    password: str
    locked: set[Any]

    def admit(self, connection: Any) -> bool:
        """Register a new connection, and return whether there was room for it."""

    def release(self, connection: Any) -> None:
        """Forget a closed connection, and remove its bot from the game."""

    def bots(self) -> Sequence[Any]:
        """Return the bot connections that have joined the game."""

    def controls(self) -> Sequence[Any]:
        """Return the control connections that receive broadcasts."""

    def connection_of(self, player_id: str) -> Any:
        """Return the connection of the remote bot with this id, or None."""

    def note_answer(self) -> None:
        """Move a lockstep game on, if every bot has answered its batch."""

    def add_player(self, seat: Seat) -> HostedPlayer | None:
        """Add a player to the game, and return it. None means that it could not be added."""

    def remove_player(self, member: HostedPlayer) -> None:
        """Remove a player from the game."""

    def game_info(self) -> messages.GameInfo:
        """Return the NFO message, which describes the match."""

    def pause(self, command: commands.Pause) -> None:
        """Pause or resume the game or its bots."""

    def restart(self) -> None:
        """Start the match again on the same map."""

    def change_map(self, name: str) -> None:
        """Begin a change to the map with this name."""
