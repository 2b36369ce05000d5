"""The HTTP server of one page. It refuses requests that come from any other web site."""

import errno
import ipaddress
import secrets
import socket
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

from twisted.internet.error import CannotListenError
from twisted.internet.task import deferLater
from twisted.web import pages, server, static
from twisted.web.resource import Resource
from twisted.web.websocket import WebSocketResource

from neatbots.errors import BadInput
from neatbots.pages.metering import MeteringFactory
from neatbots.pages.sockets import CLOSING_SECONDS, Listener, PageSocket

LOOPBACK = "127.0.0.1"
LOOPBACK_OF_WILDCARD = {"0.0.0.0": LOOPBACK, "::": "::1"}
MOST_SHIFTS = 20  # This many consecutive ports are tried.
IDLE_SECONDS = 20
CODE_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # Without those that are easily confused, such as O and 0.
CODE_LENGTH = 8  # Long enough that a code cannot be guessed over a network.
TYPES = {
    "html": "text/html; charset=utf-8",
    "js": "text/javascript; charset=utf-8",
    "css": "text/css; charset=utf-8",
    "jpg": "image/jpeg",
}
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'; base-uri 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
    "Connection": "close",
}

# Takes the query's parameters and returns JSON. A ValueError that it raises becomes a 400 response.
Route = Callable[[Mapping[str, str]], str]


def _as_address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host.strip("[]"))
    except ValueError:
        return None


def is_loopback(host: str) -> bool:
    """Return whether a host name or address can be reached only from this machine."""
    address = _as_address(host)
    return address.is_loopback if address else host.lower() == "localhost"


class PageServer(server.Site):
    """Serves one page, with its scripts, its data routes and its WebSocket.

    Args:
        reactor: The Twisted reactor to listen on.
        page: The name of the HTML file in `static/` that is served at the root.
        host: The network address to listen on.

    Attributes:
        code: A random access code if other machines can reach the server, and otherwise empty. A client without the
            code gets only the page's static files.
    """

    noisy = displayTracebacks = False

    def __init__(self, reactor: Any, page: str, host: str = LOOPBACK) -> None:
        self._root = Resource()
        super().__init__(self._root, timeout=IDLE_SECONDS, reactor=reactor)
        self._host = host or "0.0.0.0"
        self._port = 0
        self.code = "" if is_loopback(host) else "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))
        for file in files("neatbots.pages").joinpath("static").iterdir():
            ending = file.name.rpartition(".")[2]
            if file.name == page or ending in ("js", "css", "jpg"):
                self._put("" if file.name == page else file.name, static.Data(file.read_bytes(), TYPES[ending]))

    def _put(self, name: str, child: Any) -> None:
        self._root.putChild(name.encode(), child)

    def add_route(self, name: str, route: Route) -> None:
        """Answer GET requests for `/name` with the JSON that `route` returns, if the query has the access code."""
        self._put(name, _Data(route, self.admits))

    def add_socket(self, listener: Listener) -> None:
        """Accept WebSockets at `/socket` and report them to `listener`, which must check the access code itself."""
        self._put("socket", WebSocketResource(_Sockets(self.reactor, listener)))

    def admits(self, code: str) -> bool:
        """Return whether this is the access code, in any case. Everything is accepted if the server has no code."""
        given = code.strip().upper().encode(errors="replace")
        return not self.code or secrets.compare_digest(given, self.code.encode())

    def listen(self, port: int) -> None:
        """Listen on this port, or on the next free one if it is busy. Call this in the reactor's thread.

        Raises:
            BadInput: No port could be opened.
        """
        self._connections = MeteringFactory(self.reactor, self)
        interface = LOOPBACK if self._host.lower() == "localhost" else self._host.strip("[]")
        for tried in range(port, min(port + MOST_SHIFTS, 2**16)):
            try:
                self._listening = self.reactor.listenTCP(tried, self._connections, interface=interface)
                self._port = self._listening.getHost().port
                return
            except CannotListenError as error:
                cause = error.socketError
                if getattr(cause, "errno", None) != errno.EADDRINUSE:
                    break
        reason = getattr(cause, "strerror", cause)
        raise BadInput(f"cannot listen on {self._host}:{port}: {reason}. Choose another `port=` or `host=`")

    def close(self) -> None:
        """Stop listening, and close every connection once its output has been sent."""
        self._listening.stopListening()
        for connection in list(self._connections.protocols):
            connection.loseConnection()

    async def wait_closed(self) -> None:
        """After `close`, wait briefly for the pages' last messages to be sent. They are lost if the process ends."""
        reactor = self._connections.reactor
        deadline = reactor.seconds() + CLOSING_SECONDS
        while self._connections.protocols and reactor.seconds() < deadline:
            await deferLater(reactor, 0.01)

    @property
    def address(self) -> str:
        """The page's URL for a browser on this machine. The access code, if there is one, follows a `#`."""
        return self._address_at(LOOPBACK_OF_WILDCARD.get(self._host, self._host))

    @property
    def public_address(self) -> str:
        """The page's URL for other machines. It uses this machine's name if the server listens on all addresses."""
        return self._address_at(socket.gethostname() if self._host in LOOPBACK_OF_WILDCARD else self._host)

    def _address_at(self, host: str) -> str:
        name = f"[{host.strip('[]')}]" if ":" in host else host
        fragment = f"#{self.code}" if self.code else ""
        return f"http://{name}:{self._port}/{fragment}"

    def getResourceFor(self, request: Any) -> Any:
        """Add the security headers, and refuse a request with a foreign Host or Origin. Twisted calls this."""
        # No keep-alive, or a client could pile up requests faster than it reads the answers.
        request.channel.persistent = False
        for name, value in HEADERS.items():
            request.setHeader(name, value)
        host, origin = ((request.getHeader(name.encode()) or b"").decode("latin-1") for name in ("Host", "Origin"))
        if not self._is_our_name(host.lower() if host.endswith("]") else host.lower().rsplit(":", 1)[0]):
            return pages.forbidden(message="This server does not go by that name. Use its IP address.")
        if origin and origin.lower() != f"http://{host}".lower():
            return pages.forbidden(message="This server answers only its own page.")
        return super().getResourceFor(request)

    def _is_our_name(self, name: str) -> bool:
        """Return whether a request's Host header names this server.

        This stops DNS rebinding, in which another site makes its own name resolve to this machine. Any IP address is
        safe to accept, because another site cannot be served from an address of ours.
        """
        if not self.code:
            return is_loopback(name)
        machine = socket.gethostname().lower()
        return _as_address(name) is not None or name in ("localhost", self._host.lower(), machine, f"{machine}.local")


class _Data(Resource):
    isLeaf = True

    def __init__(self, route: Route, admits: Callable[[str], bool]) -> None:
        super().__init__()
        self._route = route
        self._admits = admits

    def render_GET(self, request: Any) -> Any:
        query = {key.decode("latin-1"): values[0].decode("latin-1") for key, values in request.args.items()}
        if not self._admits(query.get("code", "")):
            request.setResponseCode(403)
            return b"That is not this game's code."
        try:
            body = self._route(query).encode()
        except ValueError:
            request.setResponseCode(400)
            return b"The query is not one that the page makes."
        request.setHeader("Content-Type", "application/json")
        return body


@dataclass
class _Sockets:
    reactor: Any
    listener: Listener

    def buildProtocol(self, request: Any) -> PageSocket:
        return PageSocket(self.reactor, request.channel.transport, self.listener)
