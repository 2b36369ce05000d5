"""The server's end of one page's WebSocket. A page that misbehaves loses its own socket, and affects nothing else."""

import json
import secrets
from typing import Any, Protocol

from twisted.internet.task import LoopingCall
from wsproto.utilities import ProtocolError

from neatbots.pages.metering import Allowance, MeteredConnection

LONGEST_MESSAGE = 1024  # Characters.
MESSAGES_PER_SECOND = 300
PING_INTERVAL = 2.0  # Seconds.
MOST_MISSED_PINGS = 4
CLOSING_SECONDS = 1.0  # A page has this long to read why it was dropped, before the connection is aborted.


class Listener(Protocol):
    """The object that a `PageServer` tells about its WebSockets."""

    def opened(self, socket: "PageSocket") -> None:
        """Handle a page that has connected."""

    def heard(self, socket: "PageSocket", message: str) -> None:
        """Handle a text message from a page."""

    def closed(self, socket: "PageSocket") -> None:
        """Handle the end of a page's socket, whichever side closed it. This is called once."""


class PageSocket:
    """One page's WebSocket, with limits on the size and rate of its messages.

    `twisted.web.websocket` calls the methods whose names are in camel case.

    Attributes:
        farewell: The reason for which the server dropped the page, or empty if it has not.
    """

    def __init__(self, reactor: Any, connection: MeteredConnection, listener: Listener) -> None:
        self.farewell = ""
        self._reactor = reactor
        self._connection = connection
        self._listener = listener
        self._allowance = Allowance(reactor.seconds, MESSAGES_PER_SECOND)
        self._is_open = False
        self._ping = b""
        self._missed_pings = 0
        self._pinger = LoopingCall(self._check_reading)
        self._pinger.clock = reactor
        self._aborter: Any = None

    def negotiationStarted(self, transport: Any) -> None:
        """Keep the transport on which messages will be sent."""
        self._transport = transport

    def negotiationFinished(self) -> None:
        """Start the regular pings, and tell the listener that the socket is open."""
        self._is_open = True
        self._connection.setTcpNoDelay(True)
        self._pinger.start(PING_INTERVAL, now=False)
        self._listener.opened(self)

    def textMessageReceived(self, message: str) -> None:
        """Pass a message to the listener, or drop the page if its messages are too long or too frequent."""
        self._connection.unread = 0
        if len(message) > LONGEST_MESSAGE:
            self.drop("This page sent a message that was too long.")
        elif not self._allowance.covers(1):
            self.drop("This page sent too many messages.")
        elif self._is_open:
            self._listener.heard(self, message)

    def bytesMessageReceived(self, data: bytes | bytearray) -> None:
        """Drop the page, since pages send only text."""
        self.drop("This page sent a message that was not text.")

    def pongReceived(self, payload: bytes) -> None:
        """Note that the page is still reading.

        A ping's payload is random, so a page can answer it only after reading everything that was sent before it.
        """
        if self._ping and payload == self._ping:
            self._ping = b""
            self._missed_pings = 0
            self._connection.unread -= 2 * len(payload)

    def _check_reading(self) -> None:
        if not self._ping:
            self._ping = secrets.token_bytes(8)
            self._write(self._transport.ping, self._ping)
        elif self._missed_pings + 1 < MOST_MISSED_PINGS:
            self._missed_pings += 1
        else:
            self.drop("This page stopped responding for ten seconds, so the server dropped it.")

    def send(self, text: str) -> None:
        """Send a text message. Nothing happens if the socket has closed."""
        if self._is_open:
            self._write(self._transport.sendTextMessage, text)

    def _write(self, method: Any, *arguments: object) -> None:
        try:
            method(*arguments)
        except ProtocolError:  # The page has closed its end, and is not reading ours.
            self._connection.abortConnection()

    def drop(self, reason: str, **details: object) -> None:
        """Close the socket, after a "bye" message with the reason to show and any further fields in `details`."""
        if self._is_open:
            self.farewell = reason
            self.send(json.dumps({"type": "bye", "reason": reason} | details))
            self._write(self._transport.loseConnection)
            self._aborter = self._reactor.callLater(CLOSING_SECONDS, self._connection.abortConnection)
            self._close()

    def connectionLost(self, reason: object) -> None:
        """Tell the listener that the socket has closed, unless it has been told already."""
        if self._aborter is not None and self._aborter.active():
            self._aborter.cancel()
        self._close()

    def notify(self, text: str) -> None:
        """Make the page show a notice, and keep the socket open."""
        self.send(json.dumps({"type": "notice", "text": text}))

    def _close(self) -> None:
        if self._is_open:
            self._is_open = False
            self._pinger.stop()
            self._listener.closed(self)
