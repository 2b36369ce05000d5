"""A reactor with no sockets and no real time, on which a mock server and its clients can meet in a test."""

from collections import Counter
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

from twisted.internet import error
from twisted.internet.address import IPv4Address
from twisted.internet.defer import Deferred
from twisted.internet.task import Clock
from twisted.python.failure import Failure

T = TypeVar("T")
FIRST_FREE_PORT = 40000


class FakeNetwork(Clock):
    def __init__(self) -> None:
        super().__init__()
        self.latency = 0.0  # This is in seconds, each way.
        # This cuts what is written into the pieces that arrive.
        self.split: Callable[[bytes], list[bytes]] = lambda data: [data]
        self.ends: list[PipeEnd] = []  # These are the ends of the open connections.
        self._factories: dict[int, Any] = {}
        self._backlogs: dict[int, int] = {}
        self._pending = Counter[int]()

    def listenTCP(self, port: int, factory: Any, backlog: int = 50, interface: str = "") -> "_Listener":
        port = port or max([FIRST_FREE_PORT, *self._factories]) + 1
        if port in self._factories:
            raise error.CannotListenError(interface, port, OSError("Address already in use"))
        self._factories[port], self._backlogs[port] = factory, backlog
        return _Listener(self._factories, port)

    def connectTCP(self, host: str, port: int, factory: Any, timeout: float = 30, bindAddress: Any = None) -> None:
        self._pending[port] += 1
        queued = self._pending[port] <= self._backlogs.get(port, 0)
        self.callLater(self.latency, self._connect, IPv4Address("TCP", host, port), factory, queued)

    def _connect(self, address: IPv4Address, factory: Any, queued: bool) -> None:
        self._pending[address.port] -= 1
        if address.port not in self._factories or not queued:
            factory.clientConnectionFailed(None, Failure(error.ConnectionRefusedError()))
            return
        client, server = (
            PipeEnd(self, maker.buildProtocol(address)) for maker in (factory, self._factories[address.port])
        )
        client.peer, server.peer = server, client
        self.ends += [client, server]
        for end in (client, server):
            end.protocol.makeConnection(end)

    def step(self) -> None:
        """Go to the next thing that is due."""
        self.advance(max(min(call.getTime() for call in self.calls) - self.seconds(), 0.0))

    def run_for(self, seconds: float) -> None:
        end: Any = self.callLater(seconds, lambda: None)
        while end.active():
            self.step()

    def run(self, work: Coroutine[Any, Any, T]) -> T:
        """Let time pass until a coroutine has ended."""
        outcomes: list[Any] = []
        Deferred.fromCoroutine(work).addBoth(outcomes.append)
        while not outcomes:
            self.step()
        if isinstance(outcomes[0], Failure):
            outcomes[0].raiseException()
        result: T = outcomes[0]
        return result


class _Listener:
    def __init__(self, factories: dict[int, Any], port: int) -> None:
        self._factories, self._port = factories, port

    def getHost(self) -> IPv4Address:
        return IPv4Address("TCP", "127.0.0.1", self._port)

    def stopListening(self) -> None:
        del self._factories[self._port]


class PipeEnd:
    """A transport whose buffers never fill."""

    peer: "PipeEnd"

    def __init__(self, network: FakeNetwork, protocol: Any) -> None:
        self.protocol, self._network = protocol, network
        self._closing = False
        self._clear_at = 0.0

    def _after_latency(self, action: Callable[..., None], *arguments: Any) -> None:
        """Do something later, but never ahead of what was sent before, even if the latency has fallen since."""
        now = self._network.seconds()
        if self._clear_at > now:
            self._clear_at += 1e-9
        self._clear_at = max(now + self._network.latency, self._clear_at)
        self._network.callLater(self._clear_at - now, action, *arguments)

    def write(self, data: bytes) -> None:
        if not self._closing:
            self._after_latency(self.peer._receive, data)

    def _receive(self, data: bytes) -> None:
        for piece in self._network.split(data):
            if not self._closing:
                self.protocol.dataReceived(piece)

    def loseConnection(self) -> None:
        if not self._closing:
            self._closing = True
            self._after_latency(self._lost)
            self._after_latency(self.peer._lost)

    def _lost(self) -> None:
        self._closing = True
        if self in self._network.ends:
            self._network.ends.remove(self)
            self.protocol.connectionLost(Failure(error.ConnectionDone()))

    def _ignore(self, *arguments: Any) -> None:
        """What only matters to a real socket."""

    abortConnection = loseConnection
    setTcpNoDelay = registerProducer = unregisterProducer = pauseProducing = resumeProducing = _ignore
