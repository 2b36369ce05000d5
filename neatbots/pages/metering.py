"""Limits on what one connection, or one address, may ask of the server."""

from collections.abc import Callable
from typing import Any

from twisted.protocols.policies import ProtocolWrapper, WrappingFactory
from wsproto.utilities import ProtocolError

BYTES_PER_SECOND = 2**17
# Bytes that may arrive without completing a message. One read from a socket can bring half as many.
MOST_UNREAD = 2**17
MOST_CONNECTIONS = 480  # Windows can wait on no more than 512 sockets.
MOST_FROM_ONE_ADDRESS = 160
BURST_SECONDS = 3.0  # An allowance can be saved up for this long, since a network may hold messages back.


class Allowance:
    """A rate limit, as a token bucket.

    Args:
        seconds: A function that returns the current time in seconds.
        per_second: The amount that may be spent in each second, on average.
    """

    def __init__(self, seconds: Callable[[], float], per_second: float) -> None:
        self._seconds = seconds
        self._per_second = per_second
        self._left = BURST_SECONDS * per_second
        self._counted_at = seconds()

    def covers(self, amount: float) -> bool:
        """Spend an amount, and return whether the allowance was enough for it."""
        now = self._seconds()
        earned = max(now - self._counted_at, 0.0) * self._per_second
        self._left = min(self._left + earned, BURST_SECONDS * self._per_second) - amount
        self._counted_at = now
        return self._left >= 0


class MeteredConnection(ProtocolWrapper):
    """A wrapper that aborts a connection that sends too much.

    Twisted by itself would buffer a request body or a WebSocket message of any size until it is complete.
    """

    def __init__(self, factory: "MeteringFactory", wrappedProtocol: Any) -> None:
        super().__init__(factory, wrappedProtocol)
        self.unread = 0  # Bytes since the last complete message. The wrapped protocol resets it.
        self._allowance = Allowance(factory.reactor.seconds, BYTES_PER_SECOND)

    def dataReceived(self, data: bytes) -> None:
        """Pass bytes on, unless they exceed a limit or break the WebSocket protocol, which aborts the connection."""
        self.unread += len(data)
        if self.unread > MOST_UNREAD or not self._allowance.covers(len(data)):
            self.abortConnection()
            return
        try:
            super().dataReceived(data)
        except ProtocolError:
            self.abortConnection()


class MeteringFactory(WrappingFactory[MeteredConnection]):
    """A factory that meters every connection, and limits how many are open in all and from one address."""

    protocol = MeteredConnection
    noisy = False

    def __init__(self, reactor: Any, wrapped: Any) -> None:
        super().__init__(wrapped)
        self.reactor = reactor

    def buildProtocol(self, addr: Any) -> Any:
        """Return the protocol for a new connection, or None to refuse it if there are too many."""
        alike = sum(other.getPeer().host == addr.host for other in self.protocols)
        has_room = len(self.protocols) < MOST_CONNECTIONS and alike < MOST_FROM_ONE_ADDRESS
        return super().buildProtocol(addr) if has_room else None
