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

BACKLOG = 5
MOST_SHIFTS = 20
OFFSETS: dict[type[MockConnection], int] = {
    MockControlConnection: 1,
    MockDrawingConnection: 1,
    MockObserverConnection: 2,
    MockBotConnection: 0,
}  # A real server binds its ports in this order.


class Ports:
    """Opens and closes the ports that the settings ask for."""

    def __init__(self, server: Server) -> None:
        self._server, self._settings = server, server.settings
        kinds = [kind for kind in OFFSETS if kind is not MockDrawingConnection]
        if self._settings.bot_port_only:
            kinds = [MockDrawingConnection, MockBotConnection] if self._settings.drawing_port else [MockBotConnection]
        self._wanted: dict[type[MockConnection], int] = {
            kind: self._settings.port and self._settings.port + OFFSETS[kind] for kind in kinds
        }
        self._taken = dict(self._wanted)
        self._listeners: list[Any] = []

    @property
    def address(self) -> Address:
        bot, control, observer = (
            self._taken.get(kind, 0) for kind in (MockBotConnection, MockControlConnection, MockObserverConnection)
        )
        control = control or self._taken.get(MockDrawingConnection, 0)
        return Address(self._settings.host, bot, control, observer, self._settings.password)

    def open(self) -> None:
        for kind, port in self._wanted.items():
            self._listeners.append(self._listen(kind, port))
            self._taken[kind] = self._listeners[-1].getHost().port
            self._wanted[kind] = port or self._taken[kind]  # A free port, once found, is kept across map changes.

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
        while self._listeners:
            self._listeners.pop().stopListening()
