"""The control connection of a classroom server, which can neither change the game nor reveal where players are.

It exists because Pogamut's bots open a control connection to draw debug lines.
"""

from gamebots_client.protocol import messages
from gamebots_client.protocol.commands import Command
from gamebots_sim.mock_server.connections.connection import MockConnection
from gamebots_sim.mock_server.serialise import handshake
from gamebots_sim.state.rules import MOMENT

ALIVE_TIME = 1.0  # Seconds between ALIVE messages.


class MockDrawingConnection(MockConnection):
    """A control connection that answers only what Pogamut's control client waits for as it starts."""

    greeting = messages.HelloControl

    _slept = 0.0

    def on_ready(self, _: Command) -> None:
        """Answer READY with the game's settings and the players' names, but not their locations."""
        self.send(*handshake.listed("HS", [self.server.game_info(), *handshake.players(self.host, long=False)]))
        self.subscribed = True

    def on_getmaps(self, _: Command) -> None:
        """List the server's maps."""
        self.send(*handshake.maps(self.server.levels))

    def tick(self, seconds: float) -> None:
        """Send ALIVE when it is due."""
        self._slept += seconds
        if self.subscribed and self._slept + MOMENT >= ALIVE_TIME:
            self._slept = 0.0
            self.send(messages.Alive(time=self.host.time))
