"""Finds ports on which a launched server can listen."""

import socket
import sys

from gamebots_client.net.address import DEFAULT_PORT
from gamebots_client.net.passwords import is_launched
from neatbots.errors import NeatbotsError

LOOPBACK = "127.0.0.1"
EVERY_INTERFACE = "0.0.0.0"
PLAYERS_PORT = 7777  # People join by this UDP port, and the game answers queries on the one after it.
PORT_STEP = 10  # Servers are this far apart, so that one whose ports shift does not take another's.
LAST_PORT = 32000  # GameBots2004 accepts no higher port.


def _can_bind(host: str, port: int, kind: socket.SocketKind) -> bool:
    with socket.socket(type=kind) as probe:
        if sys.platform == "win32":
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_EXCLUSIVEADDRUSE, 1)
        elif kind == socket.SOCK_STREAM:  # A port that was closed a moment ago counts as free.
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind((host, port))
        except OSError:
            return False
    return True


def is_free(port: int, kind: socket.SocketKind) -> bool:
    """Return whether a port is free both on every interface, where the game binds it, and on loopback.

    Windows and macOS let those two bindings share a port, so each has to be tried separately.
    """
    return _can_bind(EVERY_INTERFACE, port, kind) and _can_bind(LOOPBACK, port, kind)


def find_free_ports(first: int) -> tuple[int, int]:
    """Find ports for a server, trying bot ports from `first` upwards.

    Returns:
        The bot port, which has two more free ports after it, and the UDP port for human players.

    Raises:
        NeatbotsError: If there are no such ports.
    """
    for port in range(first, LAST_PORT - 1, PORT_STEP):
        players_port = PLAYERS_PORT + (port - DEFAULT_PORT) % LAST_PORT
        needed = [(port + offset, socket.SOCK_STREAM) for offset in range(3)]
        needed += [(players_port + offset, socket.SOCK_DGRAM) for offset in range(2)]
        # A launched server's ports look free while it changes its map, so its lock is checked too.
        if all(is_free(number, kind) for number, kind in needed) and not is_launched(port):
            return port, players_port
    raise NeatbotsError(f"there are no free ports from {first} to {LAST_PORT}; choose a lower `port=`")
