"""A connection to one of a server's ports. The server reports no errors, so every wait has a timeout."""

from collections.abc import Callable, Coroutine, Iterable
from dataclasses import dataclass
from typing import Any, ClassVar, Self, TypeVar

from twisted.internet import error
from twisted.internet.defer import CancelledError, Deferred, DeferredList
from twisted.internet.endpoints import TCP4ClientEndpoint, connectProtocol
from twisted.internet.protocol import Protocol, connectionDone
from twisted.python.failure import Failure

from gamebots_client.errors import (
    ConnectionLost,
    GameBotsError,
    PasswordNeeded,
    ProtocolError,
    Refused,
    ServerFull,
    TimedOut,
    Unreachable,
    WrongPort,
)
from gamebots_client.net import traffic
from gamebots_client.net.address import Address
from gamebots_client.net.passwords import PASSWORD_VARIABLE
from gamebots_client.protocol import commands, messages
from gamebots_client.protocol.codec import LineBuffer, encode
from gamebots_client.protocol.commands import Command
from gamebots_client.protocol.messages import Message, parse_message
from gamebots_client.world.level_info import LevelInfo

M = TypeVar("M", bound=Message)
MAX_LISTED = 200_000  # The most lines in a handshake or a list. A large map's handshake has a few thousand.
PASSWORD_ADVICE = f"put it in the environment variable {PASSWORD_VARIABLE}"
GREETINGS = {messages.HelloBot: "bot", messages.HelloControl: "control", messages.HelloObserver: "observer"}


@dataclass(frozen=True)
class Timeouts:
    """How long to wait for a server, in real seconds.

    Attributes:
        reply: For a connection, or for the answer to a command.
        map_change: For the server to come back after a map change.
        stall: For game time to move on during a match.
        farewell: For the server to close the connection after QUIT.
    """

    reply: float = 20.0
    map_change: float = 90.0
    stall: float = 30.0
    farewell: float = 2.0


USUAL_TIMEOUTS = Timeouts()


@dataclass(eq=False)
class _Wait:
    kind: type[Message]
    accept: Callable[[Any], bool]
    stage: str
    result: Deferred[Any]


class Connection(Protocol):
    """A connection to one port. Subclasses say which port, and which greeting to expect from it.

    Every message goes to the `listeners`, in order, before any `expect` that waits for it returns. Used as an
    asynchronous context manager, the connection closes itself.
    """

    greeting: ClassVar[type[Message]]
    port_field: ClassVar[str]  # The name of the Address field that holds this port.
    transport: Any

    def __init__(self, clock: Any, address: Address, timeouts: Timeouts) -> None:
        self.clock, self.address, self.timeouts = clock, address, timeouts
        self.port: int = getattr(address, self.port_field)
        self.label = f"{address.host}:{self.port}"
        self.listeners: list[Callable[[Message], None]] = []
        # Called when every message received so far has gone to the listeners.
        self.on_drained: Callable[[], None] = lambda: None
        self.on_lost: Callable[[BaseException], None] = lambda reason: None
        self.lost: BaseException | None = None
        self.asked_for_password = False
        self._lines = LineBuffer()
        self._waits: list[_Wait] = []
        self._tap = traffic.tap(GREETINGS[self.greeting])

    @classmethod
    async def open(cls, reactor: Any, address: Address, timeouts: Timeouts = USUAL_TIMEOUTS) -> Self:
        """Connect to the server, and check that its greeting is the one for this kind of port.

        Raises:
            Unreachable: If nothing accepts the connection.
            WrongPort: If the greeting is another port's, or is not GameBots2004.
            ServerFull: If the server has no room.
            TimedOut: If no greeting comes.
        """
        connection = cls(reactor, address, timeouts)
        endpoint = TCP4ClientEndpoint(reactor, address.host, connection.port, timeouts.reply)
        try:
            await connectProtocol(endpoint, connection)
        except (error.ConnectError, error.DNSLookupError) as reason:
            why = "the host name is unknown" if isinstance(reason, error.DNSLookupError) else "nothing answers"
            raise Unreachable(
                f"cannot connect to the {GREETINGS[cls.greeting]} port {connection.label}: {why}. Is the server "
                "running with game=GameBots2004.BotDeathMatch, BotTeamGame or BotCTFGame? Its log names its ports"
            ) from None
        except error.ConnectingCancelledError:
            raise CancelledError from None
        try:
            connection._check_greeting(await connection.expect(Message, "the greeting"))
        except BaseException:
            connection.abort()
            raise
        return connection

    def _check_greeting(self, hello: Any) -> None:
        if not isinstance(hello, self.greeting):
            found = f"the {GREETINGS[type(hello)]} port" if type(hello) in GREETINGS else "not a GameBots2004 port"
            raise WrongPort(
                f"{self.label} should be the {GREETINGS[self.greeting]} port, but is {found}. A server takes the next "
                "port when one is busy: read them from its log, and give HOST:BOT_PORT,CONTROL_PORT"
            )
        if hello.has("server_full") and hello.server_full:  # type: ignore[attr-defined]
            raise ServerFull(f"{self.label} takes no more bots; start the server with ?MaxPlayers=32 in its URL")

    async def handshake(self) -> LevelInfo:
        """Send READY, give the password if it is asked for, and return what the handshake says.

        Raises:
            Refused: If the password is missing or wrong.
        """
        self.listeners.append(self._answer_password)
        try:
            return LevelInfo(await self.collect(commands.Ready(), messages.HandshakeEnd, "the handshake"))
        finally:
            self.listeners.remove(self._answer_password)

    def _answer_password(self, message: Message) -> None:
        if isinstance(message, messages.PasswordWrong):
            self.abort(Refused(f"{self.label} refused the password; {PASSWORD_ADVICE}"))
        elif isinstance(message, messages.PasswordWanted):
            self.asked_for_password = True
            if self.address.password:
                self.send(commands.Password(password=self.address.password))
            else:
                self.abort(PasswordNeeded(f"{self.label} wants a password; {PASSWORD_ADVICE}"))

    async def collect(self, request: Command, last: type[Message], stage: str) -> list[Message]:
        """Send a request, and return every message up to and including one of the class `last`.

        `stage` names the answer in error messages.
        """
        listed: list[Message] = []

        def keep(message: Message) -> None:
            listed.append(message)
            if len(listed) > MAX_LISTED:
                self.abort(ProtocolError(f"{self.label} sent over {MAX_LISTED} lines in {stage}"))

        self.listeners.append(keep)
        try:
            self.send(request)
            await self.expect(last, stage)
        finally:
            self.listeners.remove(keep)
        return listed

    def send(self, *lines: Command) -> None:
        """Send commands in one write. Nothing is sent once the connection has been lost."""
        if self.lost is None:
            self.transport.write(encode([str(line) for line in lines]))
            if self._tap:
                self._tap.sent(lines)

    async def expect(
        self, kind: type[M], stage: str, accept: Callable[[M], bool] = lambda _: True, seconds: float = 0
    ) -> M:
        """Wait for the next message of a class, and return it.

        Args:
            kind: The class of the message.
            stage: What to call the message in an error, such as "the greeting".
            accept: A further test that the message must pass.
            seconds: The timeout in real seconds, or 0 for the usual timeout of a reply.

        Raises:
            TimedOut: If no such message comes in time.
            ConnectionLost: If the connection closes first. If it was aborted, the reason for that is raised instead.
        """
        if self.lost is not None:
            raise self._loss(stage)
        wait = _Wait(kind, accept, stage, Deferred())
        seconds = seconds or self.timeouts.reply
        late = TimedOut(f"{self.label} did not send {stage} within {seconds:g} s. Is the server paused or overloaded?")
        timer = self.clock.callLater(seconds, wait.result.errback, late)
        self._waits.append(wait)
        try:
            return await wait.result
        finally:
            self._waits.remove(wait)
            if timer.active():
                timer.cancel()

    def _loss(self, stage: str) -> BaseException:
        if self.lost is None or isinstance(self.lost, ConnectionLost):
            return ConnectionLost(f"{self.label} closed the connection before {stage}. Was the server stopped?")
        return self.lost

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    def connectionMade(self) -> None:
        """Turn off Nagle's algorithm, so that orders are sent without delay. Twisted calls this."""
        self.transport.setTcpNoDelay(True)

    def dataReceived(self, data: bytes) -> None:
        """Parse received bytes, and pass each message to the listeners and then to the waits. Twisted calls this."""
        if self._tap:
            self._tap.received(data)
        try:
            lines = self._lines.feed(data)
        except ProtocolError as reason:
            self.abort(ProtocolError(f"{self.label} is not speaking GameBots2004: {reason}"))
            return
        for line in lines:
            if self.lost is not None:
                return
            message = parse_message(line)
            for listener in self.listeners:
                listener(message)
            if self._waits:
                for wait in [wait for wait in self._waits if isinstance(message, wait.kind) and wait.accept(message)]:
                    wait.result.callback(message)
        self.on_drained()

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        """Fail every pending wait, and tell `on_lost`. Twisted calls this."""
        self._end(ConnectionLost(f"{self.label} closed the connection. Was the server stopped, or did its map change?"))

    def _end(self, reason: BaseException) -> None:
        if self.lost is None:
            self.lost = reason
            self.on_lost(reason)
            for wait in list(self._waits):
                wait.result.errback(self._loss(wait.stage))

    def abort(self, reason: BaseException | None = None) -> None:
        """Drop the connection at once, and fail every pending wait with `reason`, or else with ConnectionLost."""
        if self.lost is None:
            self.transport.abortConnection()
            self._end(reason or ConnectionLost(f"the connection to {self.label} was closed"))

    async def close(self) -> None:
        """Send QUIT and wait briefly for the server to hang up, so that the bot's place is free when this returns."""
        self.on_lost = lambda reason: None
        self.send(commands.Quit())
        try:
            await self.expect(Message, "its farewell", lambda _: False, self.timeouts.farewell)
        except GameBotsError:
            pass
        finally:
            self.abort()


async def outcomes_of(works: Iterable[Coroutine[Any, Any, Any]]) -> list[tuple[bool, Any]]:
    """Run coroutines concurrently, and return for each whether it succeeded, with its result or its Failure."""
    return await DeferredList(map(Deferred.fromCoroutine, works), consumeErrors=True)


async def run_all(works: Iterable[Coroutine[Any, Any, Any]]) -> None:
    """Run coroutines concurrently, wait until all have ended, and then raise the first error if there is one.

    Cancelling this cancels them all, and the cancellation reaches the caller too.
    """
    for succeeded, outcome in await outcomes_of(works):
        if not succeeded:
            outcome.raiseException()
