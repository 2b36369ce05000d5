"""Feeds recorded traffic through the client again, so that what a real server sent can become a test."""

from collections import defaultdict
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
    """Rebuild what each recorded bot knew, by feeding a traffic file through the client.

    Args:
        path: A recording of traffic, as the `record=` argument of `neatbots.play` writes it.
        on_batch: Called after each batch with the connection's number and the bot's percept.

    Returns:
        The final view of each bot that joined the game, keyed by its connection's number. A view has the bot's
        `percept` and its `tally`.

    Raises:
        GameBotsError: If the file is not a traffic recording, or is damaged.
        OSError: If the file cannot be opened.
    """
    sent = defaultdict[int, list[commands.Command | None]](list)
    heard = defaultdict[int, list[messages.Message]](list)
    buffers = defaultdict[int, LineBuffer](LineBuffer)
    for _, connection, port, direction, text in read_traffic(path):
        if port == "bot" and direction == ">":
            sent[connection] += map(commands.parse_command, LineBuffer().feed(text.encode(ENCODING)))
        elif port == "bot":
            heard[connection] += map(messages.parse_message, buffers[connection].feed(text.encode(ENCODING)))
    views = {}
    for connection, received in heard.items():
        kinds = [type(message) for message in received]
        if messages.HandshakeEnd not in kinds or messages.Inited not in kinds:
            continue
        end = kinds.index(messages.HandshakeEnd)
        asked = sent[connection]
        rays = [Ray(0.0, 0.0, line.length) for line in asked if isinstance(line, commands.AddRay)][:MAX_RAYS]
        granted = [pickup_of(line.type) for line in asked if isinstance(line, commands.AddInventory)]
        loadout = granted[: len(granted) // max(kinds.count(messages.Spawned), 1)]
        graph = LevelInfo(received[:end]).graph
        view = views[connection] = WorldView(graph, new_percepts(1)[0], new_tallies(1)[0], rays, loadout)
        for message in received[end:]:
            view.take(message)
            if view.fresh:
                view.fresh = False
                on_batch(connection, view.percept)
    return views
