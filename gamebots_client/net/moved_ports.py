"""Finds a server that came back from a map change on other ports, because its usual ones were still in use."""

from dataclasses import replace
from typing import Any

from gamebots_client.errors import GameBotsError
from gamebots_client.net.address import Address
from gamebots_client.net.bot import BotConnection
from gamebots_client.net.connection import Connection, Timeouts
from gamebots_client.net.control import ControlConnection
from gamebots_client.protocol import commands, messages

SHIFT = 3  # A server has three ports, so none moves further than this beyond the highest of them.
BRIEF = Timeouts(reply=3.0)
CLOCK_SLACK = 1.2  # A map that has just loaded runs at most this many game seconds per real second.


async def find_moved_ports(reactor: Any, old: Address, level: str, changed_at: float) -> Address | None:
    """Look for the server on the ports next to its old ones, and return its address, or None if it is not found.

    Another server may be listening on those ports. So a server counts only if it is empty, and has loaded `level` since
    `changed_at`, which is a time on the reactor's clock.
    """
    ports = (old.port, old.control_port, old.observer_port)
    if max(ports) - min(ports) > 2 * SHIFT:
        return None
    found: dict[type[Connection], int] = {}
    for port in range(min(ports), max(ports) + SHIFT + 1):
        for kind in {BotConnection, ControlConnection} - found.keys():
            if await _is_ours(reactor, kind, replace(old, port=port, control_port=port), level, changed_at):
                found[kind] = port
    moved = replace(old, port=found.get(BotConnection, 0), control_port=found.get(ControlConnection, 0))
    return moved if len(found) == 2 and moved != old else None


async def _is_ours(reactor: Any, kind: type[Connection], address: Address, level: str, changed_at: float) -> bool:
    connection = None
    try:
        connection = await kind.open(reactor, address, BRIEF)
        info = await connection.handshake()
        if info.game.level.lower() != level.lower() or info.players:
            return False
        if kind is BotConnection:
            connection.send(commands.Ping())
        clock: Any = await connection.expect(messages.Pong if kind is BotConnection else messages.Alive, "its time")
        return bool(clock.time <= CLOCK_SLACK * (reactor.seconds() - changed_at))
    except GameBotsError:
        return False
    finally:
        if connection is not None:
            connection.abort()
