"""What the GameBots client costs: a full server's worth of bots at real time, and its raw speed at parsing."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple
from unittest.mock import patch

import numpy as np

from benchmarks.harness.catalogue import Benchmark, Figures
from benchmarks.harness.setup import Setup
from benchmarks.harness.tables import Table
from evolution import NeatOptimiser
from gamebots_client import Address, Ray, Seat
from gamebots_client.level.catalogue import TIME_DILATION
from gamebots_client.level.navgraph import NavGraph
from gamebots_client.net import reactor_thread, traffic
from gamebots_client.net.bot_group import BotGroup
from gamebots_client.play.percepts import new_percepts
from gamebots_client.play.tallies import new_tallies
from gamebots_client.protocol import messages
from gamebots_client.protocol.codec import ENCODING, LineBuffer
from gamebots_client.world.view import WorldView
from gamebots_sim import MockSettings
from neatbots.arenas.mock_child import mock_child
from neatbots.arenas.server import compile_players
from neatbots.players.composite import CompositePlayer
from neatbots.runs.config.loading import load_config

# The thesis's bot has this many sensor signals, motor signals and rays.
INPUTS = 151
OUTPUTS = 22
RAYS = 27


class Played(NamedTuple):
    """A spell of play: the client's use of one core, the seconds until each answer, and the level's nav graph."""

    share_of_core: float
    waits: list[float]
    graph: NavGraph


def measure(setup: Setup) -> Figures:
    """Play random genomes of the thesis preset on a mock server, then record some more play and parse it again."""
    bots = setup.size(31, 2)
    seconds = setup.size(30.0, 1.0)
    thesis = load_config(preset="thesis")
    genomes = NeatOptimiser(thesis.neat, INPUTS, OUTPUTS, bots, 0).ask()
    seats = [Seat(thesis.layout().describe(genome)) for genome in genomes]
    compile_players(seats)
    with TemporaryDirectory() as folder:
        recording = Path(folder, "traffic")
        with mock_child(MockSettings(port=0)) as address:  # In a child, the server's time is not counted as ours.
            traffic.start_recording(recording)
            try:
                reactor_thread.run(_play(address, seats, setup.size(8.0, 1.0)))
            finally:
                traffic.stop_recording()
            played = reactor_thread.run(_play(address, seats, seconds))
        streams = _streams_after_handshake(recording)
    received = b"".join(piece for stream in streams for piece in stream)
    lines = received.count(b"\r")
    waits_ms = 1000 * np.array(played.waits)
    return {
        "bots": bots,
        "seconds": seconds,
        "share_of_core": played.share_of_core,
        "batches": len(waits_ms),
        "median_ms": np.median(waits_ms),
        "percentile_99_ms": np.quantile(waits_ms, 0.99),
        "longest_ms": waits_ms.max(),
        "lines_per_batch": lines / received.count(b"END {"),
        "lines_per_cpu_second": lines / np.median([_seconds_of_parsing(streams, played.graph) for _ in range(9)]),
    }


async def _play(address: Address, seats: Sequence[Seat], real_seconds: float) -> Played:
    group = BotGroup(reactor_thread.get_reactor(), address, CompositePlayer)
    await group.join(seats, 0)
    group.playing = True
    with _timing_answers(group) as waits:
        cpu_before = time.process_time()
        began = time.perf_counter()
        await group.wait_until(group.time + TIME_DILATION * real_seconds)
        share_of_core = (time.process_time() - cpu_before) / (time.perf_counter() - began)
    await group.leave()
    return Played(share_of_core, waits, group.roster.graph)


@contextmanager
def _timing_answers(group: BotGroup) -> Iterator[list[float]]:
    """Give a list that gets, for each answer, the seconds from the reactor's waking up to the answer's sending.

    One waking may bring several bots' batches, so a bot's wait includes the time that is spent on the others.
    """
    reactor = group.reactor
    poll = reactor.doIteration
    handle_event = reactor._doReadOrWrite
    waits: list[float] = []
    woke_at: float | None = None

    def poll_afresh(timeout: float | None) -> None:
        nonlocal woke_at
        woke_at = None
        poll(timeout)

    def note_waking(*event: object) -> None:
        nonlocal woke_at
        if woke_at is None:
            woke_at = time.perf_counter()
        handle_event(*event)

    def timed(send: Callable[..., None]) -> Callable[..., None]:
        def send_and_time(*lines: Any) -> None:
            send(*lines)
            if woke_at is not None:
                waits.append(time.perf_counter() - woke_at)

        return send_and_time

    with ExitStack() as patches:
        patches.enter_context(patch.object(reactor, "doIteration", poll_afresh))
        patches.enter_context(patch.object(reactor, "_doReadOrWrite", note_waking))
        for member in group._members:
            patches.enter_context(patch.object(member.connection, "send", timed(member.connection.send)))
        yield waits


def _streams_after_handshake(recording: Path) -> list[list[bytes]]:
    """Return what each bot received after its handshake, in the pieces in which it arrived."""
    by_connection = defaultdict[int, list[bytes]](list)
    for piece in traffic.read_traffic(recording):
        if piece.direction == "<":
            stream = by_connection[piece.connection]
            stream.append(piece.text.encode(ENCODING))
            if "EHS\r\n" in piece.text:  # EHS ends the handshake.
                stream.clear()
    return list(by_connection.values())


def _seconds_of_parsing(streams: Sequence[Sequence[bytes]], graph: NavGraph) -> float:
    """Return the CPU time of turning all the bytes into percepts."""
    spent = 0.0
    for stream in streams:
        view = WorldView(graph, new_percepts(1)[0], new_tallies(1)[0], [Ray(0, 0, 1000)] * RAYS)
        buffer = LineBuffer()
        began = time.process_time()
        for piece in stream:
            for line in buffer.feed(piece):
                view.take(messages.parse_message(line))
        spent += time.process_time() - began
    return spent


def tables(figures: Figures) -> dict[str, Table]:
    """Make the table of the client's load, waits and parsing speed."""
    rows = [
        ["The client's use of one core", f"{figures['share_of_core']:.0%}"],
        ["Batches answered", f"{figures['batches']:,}"],
        ["Median time to answer", f"{figures['median_ms']:.1f} ms"],
        ["99% were answered within", f"{figures['percentile_99_ms']:.1f} ms"],
        ["Longest time to answer", f"{figures['longest_ms']:.1f} ms"],
        ["Lines per batch, with the events between batches", f"{figures['lines_per_batch']:.0f}"],
        ["Lines parsed into percepts per CPU second", f"{round(figures['lines_per_cpu_second'], -3):,.0f}"],
    ]
    return {"load": Table([f"{figures['bots']} bots, for {figures['seconds']:.0f} s", "Measured"], rows)}


BENCHMARK = Benchmark(
    summary="The client's load and its time to answer, with 31 thesis bots on a mock server at real time.",
    measure=measure,
    tables=tables,
    needs_idle_machine=True,
)
