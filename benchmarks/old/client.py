"""The client's cost: 31 thesis bots at real time against the mock server on loopback, and its raw speed at reading.

python -m benchmarks.client
"""

import tempfile
import time
from pathlib import Path

import numpy as np

from evolution.neat_optimiser import NeatOptimiser
from gamebots_client.level.navgraph import NavGraph
from gamebots_client.net import reactor_thread, traffic
from gamebots_client.net.address import Address
from gamebots_client.net.bot_group import BotGroup
from gamebots_client.play.match import Seat
from gamebots_client.play.percepts import Ray, new_percepts
from gamebots_client.play.tallies import new_tallies
from gamebots_client.protocol import messages
from gamebots_client.protocol.codec import ENCODING, LineBuffer
from gamebots_client.world.view import WorldView
from gamebots_sim.mock_server.settings import MockSettings
from neatbots.arenas.mock_child import mock_child
from neatbots.arenas.server import compile_players
from neatbots.players.composite import CompositePlayer
from neatbots.runs.config.loading import load_config

BOTS, SECONDS, PASSES = 31, 30, 9


async def play(address: Address, seats: list[Seat], seconds: float) -> tuple[float, list[float], NavGraph]:
    """The share of a core used, and each batch's time from the reactor's waking with it to its answer's writing."""
    reactor = reactor_thread.get_reactor()
    waits: list[float] = []
    woke = [0.0]
    group = BotGroup(reactor, address, CompositePlayer)
    await group.join(seats, 0)
    group.playing = True
    read = reactor._doReadOrWrite
    iterate = reactor.doIteration

    def note_waking(*event: object) -> None:
        woke[0] = woke[0] or time.perf_counter()
        read(*event)

    def iterate_anew(timeout: float | None) -> None:
        woke[0] = 0.0
        iterate(timeout)

    reactor._doReadOrWrite, reactor.doIteration = note_waking, iterate_anew
    for member in group._members:

        def send(*lines: object, send: object = member.connection.send) -> None:
            send(*lines)  # type: ignore[operator]
            waits.append(time.perf_counter() - woke[0])

        member.connection.send = send  # type: ignore[method-assign]
    cpu, wall = time.process_time(), time.perf_counter()
    await group.wait_until(group.time + 1.1 * seconds)
    share = (time.process_time() - cpu) / (time.perf_counter() - wall)
    timed = list(waits)
    del reactor._doReadOrWrite, reactor.doIteration
    await group.leave()
    return share, timed, group.roster.graph


def lines_per_second(recording: Path, graph: NavGraph) -> tuple[float, float]:
    """Returns the lines a second from recorded bytes to percepts, and the lines per batch with events and updates."""
    streams: dict[int, list[bytes]] = {}
    for piece in traffic.read_traffic(recording):
        if piece.direction == "<":
            streams.setdefault(piece.connection, []).append(piece.text.encode(ENCODING))
    lines, batches, spent = 0, 0, 0.0
    for pieces in streams.values():
        pieces = pieces[max(n for n, piece in enumerate(pieces) if b"EHS\r\n" in piece) + 1 :]
        view, buffer = WorldView(graph, new_percepts(1)[0], new_tallies(1)[0], [Ray(0, 0, 1000)] * 27), LineBuffer()
        start = time.process_time()
        for piece in pieces:
            for line in buffer.feed(piece):
                view.take(messages.parse_message(line))
        spent += time.process_time() - start
        lines += b"".join(pieces).count(b"\r")
        batches += b"".join(pieces).count(b"END {")
    return lines / spent, lines / batches


def main() -> None:
    thesis = load_config(preset="thesis")
    seats = [Seat(thesis.layout().describe(genome)) for genome in NeatOptimiser(thesis.neat, 151, 22, BOTS, 0).ask()]
    compile_players(seats)
    with tempfile.TemporaryDirectory() as folder:
        recording = Path(folder, "traffic")
        with mock_child(MockSettings(port=0)) as address:  # Its time is then not counted as the client's.
            share, waits, graph = reactor_thread.run(play(address, seats, SECONDS))
            traffic.start_recording(recording)
            reactor_thread.run(play(address, seats, SECONDS / 4))
            traffic.stop_recording()
        rate, per_batch = np.median([lines_per_second(recording, graph) for _ in range(PASSES)], axis=0)
    print(
        f"{BOTS} bots with 27 rays: {share:.1%} of one core. Of {len(waits)} batches, 99% were answered within "
        f"{1000 * np.quantile(waits, 0.99):.1f} ms, and all within {1000 * max(waits):.1f} ms."
    )
    print(f"{rate:,.0f} lines a second into percepts, at {per_batch:.0f} lines a batch.")


if __name__ == "__main__":
    main()
