"""A classroom's control connection, which Pogamut's bots open to draw debug lines. It changes and reveals nothing."""

from gamebots_client.protocol import messages
from gamebots_client.protocol.commands import Command
from gamebots_sim.mock_server.connections.connection import MockConnection
from gamebots_sim.mock_server.serialise import handshake
from gamebots_sim.state.rules import MOMENT

ALIVE_TIME = 1.0


class MockDrawingConnection(MockConnection):
    """It answers what Pogamut's control client waits for as it starts. Where players are, it never tells."""

    greeting = messages.HelloControl

    _slept = 0.0

    def on_ready(self, _: Command) -> None:
        self.send(*handshake.listed("HS", [self.server.game_info(), *handshake.players(self.host, long=False)]))
        self.subscribed = True

    def on_getmaps(self, _: Command) -> None:
        self.send(*handshake.maps(self.server.levels))

    def tick(self, seconds: float) -> None:
        self._slept += seconds
        if self.subscribed and self._slept + MOMENT >= ALIVE_TIME:
            self._slept = 0.0
            self.send(messages.Alive(time=self.host.time))
