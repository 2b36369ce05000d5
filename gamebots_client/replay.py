"""Runs a recording of traffic through the client again, so that what a real server sent can become a test."""

from collections.abc import Callable
from pathlib import Path

from gamebots_client.kernels.records import Record
from gamebots_client.level.catalogue import pickup_of
from gamebots_client.net.traffic import read_traffic
from gamebots_client.play.percepts import MAX_RAYS, Ray, new_percepts
from gamebots_client.play.tallies import new_tallies
from gamebots_client.protocol import commands, messages
from gamebots_client.protocol.codec import ENCODING, LineBuffer
from gamebots_client.world.level_info import LevelInfo
from gamebots_client.world.view import WorldView


def replay(
    path: Path, on_batch: Callable[[int, Record], None] = lambda connection, percept: None
) -> dict[int, WorldView]:
    """The world view of each recorded bot as it ended, by connection. `on_batch` sees its percepts after each batch."""
    sent: dict[int, list[commands.Command | None]] = {}
    heard: dict[int, list[messages.Message]] = {}
    buffers: dict[int, LineBuffer] = {}
    for piece in (piece for piece in read_traffic(path) if piece.port == "bot"):
        data = piece.text.encode(ENCODING)
        if piece.direction == ">":
            sent.setdefault(piece.connection, []).extend(map(commands.parse_command, LineBuffer().feed(data)))
        else:
            lines = buffers.setdefault(piece.connection, LineBuffer()).feed(data)
            heard.setdefault(piece.connection, []).extend(map(messages.parse_message, lines))
    views = {}
    for connection, received in heard.items():
        kinds = [type(message) for message in received]
        if messages.HandshakeEnd not in kinds or messages.Inited not in kinds:
            continue
        end, asked = kinds.index(messages.HandshakeEnd), sent.get(connection, [])
        rays = [Ray(0.0, 0.0, line.length) for line in asked if isinstance(line, commands.AddRay)][:MAX_RAYS]
        granted = [pickup_of(line.type) for line in asked if isinstance(line, commands.AddInventory)]
        loadout = granted[: len(granted) // max(kinds.count(messages.Spawned), 1)]
        view = views[connection] = WorldView(
            LevelInfo(received[:end]).graph, new_percepts(1)[0], new_tallies(1)[0], rays, loadout
        )
        for message in received[end:]:
            view.take(message)
            if view.fresh:
                view.fresh = False
                on_batch(connection, view.percept)
    return views
