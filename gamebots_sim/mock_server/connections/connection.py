"""The base class of all connections, which parses lines, checks the password, and limits input and output."""

from collections import deque
from typing import Any, ClassVar

from twisted.internet.protocol import Protocol, connectionDone
from twisted.python.failure import Failure

from gamebots_client.errors import ProtocolError
from gamebots_client.protocol import commands, messages
from gamebots_client.protocol.codec import LineBuffer, encode
from gamebots_client.protocol.commands import Command, parse_command
from gamebots_sim.mock_server.connections.server_contract import Server
from gamebots_sim.mock_server.serialise import handshake
from gamebots_sim.mock_server.serialise.item_classes import item_class

MAX_BACKLOG = 4 * 2**20  # Bytes. A client that leaves more than this unread is dropped.
# After this many commands from one client, or this many lines of replies, the other connections and the game get their
# turn. So one busy client cannot stall the rest.
COMMANDS_PER_TURN = ANSWERS_PER_TURN = 200
MAX_NAME = 100  # Characters in a bot's name or a ray's id.


class MockConnection(Protocol):
    """One client's connection to the mock server.

    The method `on_<word>` carries out the command with that word. A command that has no such method is ignored, as on a
    real server.
    """

    greeting: ClassVar[type[messages.Message]]
    transport: Any

    def __init__(self, server: Server) -> None:
        self.server, self.host = server, server.host
        self.subscribed = False  # A subscribed connection gets the broadcasts.
        self.open = True
        self._authorised = not server.password
        self._lines = LineBuffer()
        self._unread: deque[str] = deque()
        self._outgoing: list[str] = []
        self._backlog: int | None = None  # Bytes written since the socket's buffer filled up, or None if it has room.
        self._resuming: Any = None

    def connectionMade(self) -> None:
        """Greet the client, and close the connection if the server has no room for it."""
        self.transport.setTcpNoDelay(True)
        self.transport.registerProducer(self, True)
        full = not self.server.admit(self)
        self.send(self.greeting(server_full=full or None))
        self.flush()
        if full:
            self.hang_up()

    def dataReceived(self, data: bytes) -> None:
        """Split the bytes into lines and carry out their commands. A line that is too long drops the client."""
        try:
            self._unread += self._lines.feed(data)
        except ProtocolError:
            self.drop()
        if self._resuming is None:
            self._take_turn()

    def _take_turn(self) -> None:
        for _ in range(min(len(self._unread), COMMANDS_PER_TURN)):
            if not self.open or len(self._outgoing) > ANSWERS_PER_TURN:
                break
            if command := parse_command(self._unread.popleft()):
                self._carry_out(command)
        self.flush()
        if self._unread and self.open:
            self.transport.pauseProducing()
            self._resuming = self.server.reactor.callLater(0, self._take_turn)
        elif self._resuming is not None:
            self._resuming = None
            if self.open:
                self.transport.resumeProducing()

    def _carry_out(self, command: Command) -> None:
        if self._authorised:
            getattr(self, f"on_{command.word.lower()}", lambda _: None)(command)
            self.host.deliver_events()
        elif isinstance(command, commands.Ready):
            self.send(messages.PasswordWanted(blocked_by_ip=f"{self.server.settings.host}:7777"))
        elif isinstance(command, commands.Password) and command.password == self.server.password:
            self._authorised = True
            self.send(messages.PasswordAccepted())
            self.on_ready(command)
        elif isinstance(command, commands.Password):
            self.send(messages.PasswordWrong())
            self.hang_up()

    def send(self, *lines: object) -> None:
        """Queue messages for the client. They are written by the next `flush`."""
        if self.open:
            self._outgoing += map(str, lines)

    def flush(self) -> None:
        """Write the queued messages, or drop the client if it has left too much unread."""
        if not self._outgoing:
            return
        data, self._outgoing = encode(self._outgoing), []
        if self._backlog is not None:
            self._backlog += len(data)
        if self._backlog is not None and self._backlog > MAX_BACKLOG:
            self.drop()
        else:
            self.transport.write(data)

    def pauseProducing(self) -> None:
        """Start counting unread bytes. Twisted calls this when the socket's buffer is full."""
        self._backlog = self._backlog or 0

    def resumeProducing(self) -> None:
        """Stop counting unread bytes. Twisted calls this when the socket's buffer has drained."""
        self._backlog = None

    def stopProducing(self) -> None:
        """Do nothing. Twisted calls `connectionLost` next, which cleans up."""

    def hang_up(self) -> None:
        """Send what is queued, and then close the connection in an orderly way."""
        if self.open:
            self.flush()
            self._depart()
            self.transport.unregisterProducer()
            self.transport.loseConnection()

    def drop(self) -> None:
        """Abort the connection at once, and discard what is queued."""
        if self.open:
            self._depart()
            self.transport.abortConnection()

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        """Release the client's place on the server."""
        if self.open:
            self._depart()

    def _depart(self) -> None:
        self.open = False
        self._outgoing = []
        self.server.release(self)

    def tick(self, seconds: float) -> None:
        """Send whatever has become due, after an engine tick of this many game seconds. By default nothing is sent."""

    def on_ready(self, _: Command) -> None:
        """Answer READY with the handshake. Each kind of connection has its own."""
        raise NotImplementedError

    def level_blocks(self, *, nav_points: bool, long_players: bool) -> list[str]:
        """Return the lines of a handshake, without the blocks that the settings omit.

        Args:
            nav_points: Whether to list the nav points and their links.
            long_players: Whether to give each player's location and weapon, as well as its name and team.
        """
        host = self.host
        blocks = {
            "NFO": [str(self.server.game_info())],
            "MUT": handshake.listed("MUT", []),
            "ITC": handshake.listed("ITC", map(item_class, handshake.pickups_on(host))),
            "NAV": handshake.nav_points(host) if nav_points else [],
            "MOV": handshake.movers(host),
            "INV": handshake.items(host),
            "PLR": handshake.players(host, long=long_players),
        }
        omitted = self.server.settings.omit_blocks
        return handshake.listed("HS", [line for word, lines in blocks.items() if word not in omitted for line in lines])

    def on_quit(self, _: Command) -> None:
        """Send FIN and close the connection."""
        self.send(messages.Finished())
        self.hang_up()

    def on_ping(self, _: Command) -> None:
        """Answer with PONG."""
        self.send(messages.Pong())
