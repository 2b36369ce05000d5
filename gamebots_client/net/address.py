"""Where a server listens."""

import os
from dataclasses import dataclass, field

DEFAULT_PORT = 3000


@dataclass(frozen=True)
class Address:
    """A server's host and its three ports. As text it is what every `server=` takes, less the password."""

    host: str = "127.0.0.1"
    port: int = DEFAULT_PORT  # This is the port for bots.
    control_port: int = DEFAULT_PORT + 1
    observer_port: int = DEFAULT_PORT + 2
    password: str = field(default="", repr=False)

    @classmethod
    def parse(cls, text: "str | Address", password: str = "") -> "Address":
        """Read HOST[:BOT[,CONTROL[,OBSERVER]]]. A port that is left out follows the one before it.

        What is an address already stays as it is.
        """
        if isinstance(text, Address):
            return text
        if isinstance(text, AddressText):
            return text.address
        host, colon, listed = text.strip().partition(":")
        try:
            ports = [int(port) for port in listed.split(",")] if colon else [DEFAULT_PORT]
        except ValueError:
            ports = [0]
        while len(ports) < 3:
            ports.append(ports[-1] + 1)
        valid_host = host.isascii() and host.replace("-", "").replace(".", "").replace("_", "").isalnum()
        if not valid_host or len(ports) > 3 or not all(0 < port < 65536 for port in ports):
            raise ValueError(f"{text!r} is not a server's address; give HOST or HOST:PORT, such as 127.0.0.1:3000")
        return cls(host, ports[0], ports[1], ports[2], password)

    def __str__(self) -> str:
        """Return the shortest text that `parse` reads as this address. A port that is not open is 0, and left out."""
        ports = [port for port in (self.port, self.control_port, self.observer_port) if port]
        while len(ports) > 1 and ports[-1] == ports[-2] + 1:
            ports.pop()
        return f"{self.host}:{','.join(map(str, ports))}"


class AddressText(str):
    """An address as text. The password comes along in `address`, so that it is never printed or saved with the text."""

    address: Address


ServerName = str | os.PathLike[str] | Address


def server_text(server: ServerName) -> str:
    """Return the text that names a server, however it was given."""
    if not isinstance(server, Address):
        return os.fspath(server)
    text = AddressText(server)
    text.address = server
    return text


def is_mock(server: str) -> bool:
    """Whether this asks for a mock server to be started, and is no address."""
    return server.lower() == "mock"
