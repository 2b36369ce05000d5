"""What the three kinds of connection share: lines, the password, bounded output, and the commands open to all."""

from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from twisted.internet.protocol import Protocol, connectionDone
from twisted.python.failure import Failure

from gamebots_client.errors import ProtocolError
from gamebots_client.kernels.vectors import ZERO, Vec
from gamebots_client.protocol import commands, messages
from gamebots_client.protocol.codec import LineBuffer, encode
from gamebots_client.protocol.commands import Command, parse_command
from gamebots_sim.mock_server import probes
from gamebots_sim.mock_server.wording import batches, handshake

if TYPE_CHECKING:
    from gamebots_sim.mock_server.server import MockServer

MAX_BACKLOG = 4 * 2**20  # bytes that a client may leave unread before it is dropped
COMMANDS_PER_TURN = 200  # after these the other connections and the game get their turn
MAX_NAME = 100


class Link(Protocol):
    """The method `on_<word>` carries out a command. One that has none is ignored, as on a real server."""

    greeting: ClassVar[type[messages.Message]]
    transport: Any

    def __init__(self, server: "MockServer") -> None:
        self.server, self.world = server, server.world
        self.subscribed = False  # to broadcasts
        self.open = True
        self._authorised = not server.settings.password
        self._lines, self._unread, self._outgoing = LineBuffer(), list[str](), list[str]()
        self._backlog: int | None = None  # bytes written since the socket stopped taking them
        self._resuming: Any = None

    def connectionMade(self) -> None:
        self.transport.setTcpNoDelay(True)
        self.transport.registerProducer(self, True)
        full = not self.server.admit(self)
        self.send(self.greeting(server_full=full or None))
        self.flush()
        if full:
            self.hang_up()

    def dataReceived(self, data: bytes) -> None:
        try:
            self._unread += self._lines.feed(data)
        except ProtocolError:
            self.drop()
        if self._resuming is None:
            self._take_turn()

    def _take_turn(self) -> None:
        lines, self._unread = self._unread[:COMMANDS_PER_TURN], self._unread[COMMANDS_PER_TURN:]
        for line in lines:
            if self.open and (command := parse_command(line)):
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
            self.server.deliver_events()
        elif isinstance(command, commands.Ready):
            self.send(messages.PasswordWanted(blocked_by_ip=f"{self.server.settings.host}:7777"))
        elif isinstance(command, commands.Password) and command.password == self.server.settings.password:
            self._authorised = True
            self.send(messages.PasswordAccepted())
            self.on_ready(command)
        elif isinstance(command, commands.Password):
            self.send(messages.PasswordWrong())
            self.hang_up()

    def send(self, *lines: object) -> None:
        if self.open:
            self._outgoing += map(str, lines)

    def flush(self) -> None:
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
        self._backlog = self._backlog or 0

    def resumeProducing(self) -> None:
        self._backlog = None

    def stopProducing(self) -> None:
        """The loss of the connection follows."""

    def hang_up(self) -> None:
        if self.open:
            self.flush()
            self._depart()
            self.transport.unregisterProducer()
            self.transport.loseConnection()

    def drop(self) -> None:
        if self.open:
            self._depart()
            self.transport.abortConnection()

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        if self.open:
            self._depart()

    def _depart(self) -> None:
        self.open, self._outgoing = False, []
        self.server.release(self)

    def tick(self, seconds: float) -> None:
        """The game has moved on by this much."""

    def on_ready(self, _: Command) -> None:
        raise NotImplementedError

    def level_blocks(self, *, nav_points: bool, long_players: bool) -> list[str]:
        world = self.world
        blocks = [str(self.server.game_info()), *handshake.listed("MUT", [])]
        blocks += handshake.listed("ITC", map(handshake.item_class, handshake.pickups_on(world)))
        blocks += handshake.nav_points(world) if nav_points else []
        return handshake.listed(
            "HS",
            blocks + handshake.movers(world) + handshake.items(world) + handshake.players(world, long=long_players),
        )

    def on_quit(self, _: Command) -> None:
        self.send(messages.Finished())
        self.hang_up()

    def on_ping(self, _: Command) -> None:
        self.send(messages.Pong())


class PlayingLink(Link):
    """The commands that bot and control connections both have."""

    def origin(self) -> tuple[Vec, int] | None:
        """Where a trace with no From starts, and the slot that it spares."""
        return None

    def on_getnavs(self, _: Command) -> None:
        self.send(*handshake.nav_points(self.world))

    def on_getinvs(self, _: Command) -> None:
        self.send(*handshake.items(self.world))

    def on_trace(self, command: commands.Trace) -> None:
        if (probe := self._probe(command, command.trace_actors)) is not None:
            place, normal = (probe["location"], probe["normal"]) if probe["hit"] else (ZERO, ZERO)
            ends = {"id": command.id, "start": probe["start"], "end": probe["end"], "result": probe["hit"]}
            hit_id = batches.hit_id(self.world, probe["hit"], int(probe["slot"]))
            self.send(messages.TraceResult(**ends, hit_id=hit_id, hit_location=place, hit_normal=normal))

    def on_ftrace(self, command: commands.FastTrace) -> None:
        if (probe := self._probe(command, False)) is not None:
            self.send(
                messages.FastTraceResult(id=command.id, start=probe["start"], end=probe["end"], result=probe["hit"])
            )

    def _probe(self, command: commands.Trace | commands.FastTrace, actors: bool) -> Any:
        own = self.origin()
        if not command.has("end") or not (command.has("start") or own):
            return None
        probe = np.zeros(1, probes.PROBE)[0]
        probe["start"], probe["end"] = command.start if command.has("start") or not own else own[0], command.end
        probe["actors"] = actors
        probes.probe_line(self.world.game, self.world.geometry, probe, own[1] if own else -1)
        return probe

    def say(self, command: commands.Say, speaker: str, name: str) -> None:
        """In deathmatch, what is neither global nor for one player goes nowhere."""
        sender = {"id": speaker, "name": name, "control_server": not speaker}
        if listener := self.server.link_of(command.id):
            listener.send(messages.PrivateChat(**sender, text=f"Private:{command.text}"))
        elif command.to_all:
            for link in self.server.bots():
                link.send(*[messages.Chat(**sender, text=command.text)] * (link is not self))
