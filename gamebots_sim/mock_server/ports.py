"""The mock server's three listening ports."""

from functools import partial
from typing import Any

from twisted.internet.error import CannotListenError
from twisted.internet.protocol import Factory

from gamebots_client.errors import GameBotsError
from gamebots_client.net.address import Address
from gamebots_sim.mock_server.connections.bot import MockBotConnection
from gamebots_sim.mock_server.connections.connection import MockConnection
from gamebots_sim.mock_server.connections.control import MockControlConnection
from gamebots_sim.mock_server.connections.drawing import MockDrawingConnection
from gamebots_sim.mock_server.connections.observer import MockObserverConnection
from gamebots_sim.mock_server.connections.server_contract import Server

BACKLOG = 5  # Connections that may wait to be accepted.
MOST_SHIFTS = 20  # With `shift_ports`, this many consecutive ports are tried.
BOT, CONTROL, OBSERVER = range(3)  # Each port's offset from the bot port.


class Ports:
    """The listening sockets that the settings ask for, which close during a map change and open again afterwards."""

    def __init__(self, server: Server) -> None:
        self._server, self._settings = server, server.settings
        self._kinds: dict[int, type[MockConnection]] = {}  # A real server binds its ports in this order.
        if not self._settings.bot_port_only:
            self._kinds = {CONTROL: MockControlConnection, OBSERVER: MockObserverConnection}
        elif self._settings.drawing_port:
            self._kinds = {CONTROL: MockDrawingConnection}
        self._kinds[BOT] = MockBotConnection
        self._wanted = {offset: self._settings.port and self._settings.port + offset for offset in self._kinds}
        self._taken = dict(self._wanted)
        self._listeners: list[Any] = []

    @property
    def address(self) -> Address:
        """The host, the ports that were taken, and the password. A port that is not served is 0."""
        bot, control, observer = (self._taken.get(offset, 0) for offset in (BOT, CONTROL, OBSERVER))
        return Address(self._settings.host, bot, control, observer, self._settings.password)

    def open(self) -> None:
        """Start listening on every port.

        Raises:
            GameBotsError: A port cannot be opened. Those that were already open are closed again.
        """
        for offset, port in self._wanted.items():
            self._listeners.append(self._listen(self._kinds[offset], port))
            self._taken[offset] = self._listeners[-1].getHost().port
            self._wanted[offset] = port or self._taken[offset]  # A free port, once found, is kept across map changes.

    def _listen(self, kind: type[MockConnection], port: int) -> Any:
        factory = Factory.forProtocol(partial(kind, self._server))
        factory.noisy = False
        for shift in range(MOST_SHIFTS if self._settings.shift_ports else 1):
            try:
                return self._server.reactor.listenTCP(port + shift, factory, BACKLOG, self._settings.host)
            except CannotListenError as error:
                reason = error.socketError
        self.close()
        raise GameBotsError(
            f"cannot listen on {self._settings.host}:{port}: {reason}. Choose another `port=` or `host=`"
        )

    def close(self) -> None:
        """Stop listening. Connections that are already open stay open."""
        while self._listeners:
            self._listeners.pop().stopListening()
