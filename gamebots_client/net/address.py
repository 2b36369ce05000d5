"""The address of a GameBots2004 server, and its form as text."""

import os
from dataclasses import dataclass, field

DEFAULT_PORT = 3000


@dataclass(frozen=True)
class Address:
    """Where a GameBots2004 server listens: its host and its three ports, with its password if it has one.

    Every `server=` and `servers=` argument takes an address. `str(address)` gives the same address as text, without the
    password, which is the form that the command line takes.

    Args:
        host: The host's name or IPv4 address.
        port: The port that bots connect to.
        control_port: The port for control connections, which change maps, add native bots and read scores.
        observer_port: The port for observers, which follow another player.
        password: The server's password, or empty for none. It is left out of `str` and `repr`.
    """

    host: str = "127.0.0.1"
    port: int = DEFAULT_PORT
    control_port: int = DEFAULT_PORT + 1
    observer_port: int = DEFAULT_PORT + 2
    password: str = field(default="", repr=False)

    @classmethod
    def parse(cls, text: "str | Address", password: str = "") -> "Address":
        """Parse an address from text, such as `"127.0.0.1"`, `"myhost:3000"` or `"myhost:3000,3005"`.

        Args:
            text: `HOST[:BOT_PORT[,CONTROL_PORT[,OBSERVER_PORT]]]`. The bot port defaults to 3000, and each later port
                to one more than the port before it. An `Address` is returned unchanged.
            password: The password for the address. It is ignored if `text` is already an `Address`.

        Returns:
            The address.

        Raises:
            ValueError: If the text is not a valid address.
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
        """Return the shortest text that `parse` reads as this address. A port of 0 is not open, and is left out."""
        ports = [port for port in (self.port, self.control_port, self.observer_port) if port]
        while len(ports) > 1 and ports[-1] == ports[-2] + 1:
            ports.pop()
        return f"{self.host}:{','.join(map(str, ports))}"


class AddressText(str):
    """An address as text, which keeps the whole `Address` in its attribute `address`.

    The password can then travel with the text, without ever being printed or saved as part of it.
    """

    address: Address


ServerName = str | os.PathLike[str] | Address


def server_text(server: ServerName) -> str:
    """Return a server's name as text, whether it was given as text, a path or an `Address`."""
    if not isinstance(server, Address):
        return os.fspath(server)
    text = AddressText(server)
    text.address = server
    return text


def is_mock(server: str) -> bool:
    """Return whether a server's name is the word `mock`, which asks for a mock server to be started."""
    return server.lower() == "mock"
