"""Whether training over TCP survives a faulty server, scores no spoiled match, and leaks no memory or sockets."""

import gc
import logging
import random
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from unittest.mock import patch

import psutil

from benchmarks.fidelity.faulty_server import HARMLESS, HOME_MAP, SPOILING, TIMEOUTS, FaultyServer
from benchmarks.harness.catalogue import Benchmark, Figures
from benchmarks.harness.processes import in_fresh_process, memory_mb
from benchmarks.harness.setup import Setup
from benchmarks.harness.tables import Table
from gamebots_client import Match, Result
from gamebots_client.net import reactor_thread
from gamebots_sim.mock_server.warm_up import compile_mock_kernels
from neatbots.arenas.server import ServerArena
from neatbots.players.composite import CompositePlayer
from neatbots.runs.config.loading import load_config
from neatbots.runs.run_folder import RunFolder
from neatbots.training.trainer import Trainer, load_opponents
from server_controller import ServerController

GENOMES_PER_MATCH = 3  # They play beside one Hunter.
MATCHES_PER_GENERATION = 5
MATCH_SECONDS = 10


class ScoredMatch(NamedTuple):
    """A match whose result reached the trainer: whether the server spoiled it, and the least that a bot played."""

    spoiled: bool
    least_seconds: float


def measure(setup: Setup) -> Figures:
    """Train against a server that follows a seeded plan of faults, in a process whose memory is its own."""
    rng = random.Random(0)
    matches = setup.size(200, MATCHES_PER_GENERATION)
    faults = setup.size([rng.choice(SPOILING + HARMLESS) for _ in range(100)], ["drop_bot", "split_lines"])
    # A spoiling fault gives no scored match, so only the harmless ones count towards the number of matches.
    plan = [*faults, *[None] * (matches - sum(fault in HARMLESS for fault in faults))]
    rng.shuffle(plan)
    return in_fresh_process(_train, plan, matches)


def _train(plan: Sequence[str | None], matches: int) -> Figures:
    logging.disable(logging.WARNING)  # Every fault would print a warning.
    compile_mock_kernels(HOME_MAP, CompositePlayer)
    server = FaultyServer(reactor_thread.get_reactor(), plan, GENOMES_PER_MATCH + 1, port=0, lockstep=True)
    scored: list[ScoredMatch] = []
    play = ServerController.play

    async def play_and_note(controller: ServerController, match: Match) -> Result:
        result = await play(controller, match)
        scored.append(ScoredMatch(server.spoiled, float(result.tallies["seconds"].min())))
        return result

    session = {"seconds": MATCH_SECONDS, "genomes": GENOMES_PER_MATCH, "opponents": "hunter"}
    settings = {"population.size": MATCHES_PER_GENERATION * GENOMES_PER_MATCH, "session": session, "map": HOME_MAP}
    config = load_config(None, "reflex", settings)
    memory = []
    sockets = []
    reactor_thread.call(_start_late, server)
    # `neatbots.train` has no argument for the timeouts, so the trainer is put together here.
    with (
        patch.object(ServerController, "play", play_and_note),
        TemporaryDirectory() as folder,
        closing(ServerArena([server.address], [], config.session, timeouts=TIMEOUTS)) as arena,
        RunFolder(Path(folder)).locked(),
    ):
        trainer = Trainer(config, RunFolder(Path(folder)), arena, load_opponents(config))
        while len(scored) < matches or any(server.plan):
            trainer.play_generation()
            gc.collect()
            memory.append(memory_mb())
            sockets.append(len(psutil.Process().net_connections()))
    reactor_thread.call(server.stop)
    return {
        "generations": len(trainer.stats),
        "matches_scored": len(scored),
        "spoiling_faults": sum(server.suffered[fault] for fault in SPOILING),
        "harmless_faults": sum(server.suffered[fault] for fault in HARMLESS),
        "faults": dict(sorted(server.suffered.items())),
        "spoiled_matches_scored": sum(match.spoiled for match in scored),
        "least_seconds": min(match.least_seconds for match in scored),
        "memory_mb": {"first": memory[0], "last": memory[-1], "greatest": max(memory)},
        "sockets": {"first": sockets[0], "last": sockets[-1], "greatest": max(sockets)},
    }


def _start_late(server: FaultyServer) -> None:
    """Start the server once to learn its ports, and then keep it down for a second, so that training must wait."""
    server.start()
    server.stop()
    server.reactor.callLater(1.0, server.start)


def tables(figures: Figures) -> dict[str, Table]:
    """Make the table of what happened."""

    def over_the_run(readings: Figures) -> str:
        return ", ".join(f"{readings[key]:.0f}" for key in ("first", "last", "greatest"))

    rows = [
        ["Faults that spoil a match", figures["spoiling_faults"]],
        ["Harmless faults", figures["harmless_faults"]],
        ["Generations completed", figures["generations"]],
        ["Matches scored", figures["matches_scored"]],
        ["Spoiled matches that were scored", figures["spoiled_matches_scored"]],
        [f"Least time alive of a scored bot, of {MATCH_SECONDS} game seconds", f"{figures['least_seconds']:.1f}"],
        ["Memory in MB: after the first generation, after the last, and at most", over_the_run(figures["memory_mb"])],
        ["Open sockets, at the same three points", over_the_run(figures["sockets"])],
    ]
    return {"outcome": Table(["Measure", "Result"], rows)}


BENCHMARK = Benchmark(
    summary="Whether 200 matches of training over TCP come through 100 seeded faults of the mock server.",
    measure=measure,
    tables=tables,
)
