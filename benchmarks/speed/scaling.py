"""What many workers would gain, by a model of training's serial share that is checked on a local Dask cluster.

A small machine cannot play on 64 cores, but it can run 64 Dask workers that only wait for as long as their matches
would take. Everything else is real: breeding, sending matches and results, scheduling, scoring and saving.
"""

import logging
import multiprocessing
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from multiprocessing.connection import Connection
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np

import neatbots
from benchmarks.harness.catalogue import Benchmark, Figures
from benchmarks.harness.evaluating import HOME_MAP
from benchmarks.harness.setup import Setup
from benchmarks.harness.tables import Table
from benchmarks.harness.training import TINY_SETTINGS
from gamebots_client.play.match import Match, Result
from gamebots_client.play.tallies import new_tallies
from neatbots.arenas.batches import BATCH_ROWS, MatchGroup
from neatbots.arenas.simulator import play_batch
from neatbots.runs.config.loading import load_config
from neatbots.training.opponents import OpponentPool
from neatbots.training.scheduling import Schedule

WORKERS = (2, 16, 64)
MATCH_SECONDS = (45, 450)  # The default's length, and ten times that.
GROWN_BY = 20  # The genomes come from this generation of a real run, so that they have their usual size.
TIMED_GENERATIONS = 4


class PlayCost(NamedTuple):
    """The seconds that a batch takes to play for each game second: a fixed part, and a part for each match."""

    per_batch: float
    per_match: float

    def of(self, matches: int, game_seconds: float) -> float:
        """Return the seconds that one batch takes."""
        return (self.per_batch + self.per_match * matches) * game_seconds


def measure(setup: Setup) -> Figures:
    """Measure the cost of play and the serial time, and compare their sum with a cluster of waiting workers."""
    settings = {"map": HOME_MAP, "validation.every": 0} | setup.size({"generations": GROWN_BY}, TINY_SETTINGS)
    rows = []
    with TemporaryDirectory() as grown:
        neatbots.train(grown, settings=settings, progress=False)
        matches = _matches_of(grown, settings)
        cost = _cost_of_play(matches)
        for workers in setup.size(WORKERS, WORKERS[:1]):
            with _waiting_cluster(workers) as (address, set_cost):
                set_cost.send(PlayCost(0.0, 0.0))
                serial = _seconds_per_generation(grown, settings, address)
                set_cost.send(cost)
                for seconds in setup.size(MATCH_SECONDS, (5,)):
                    alone = _seconds_of_play(matches, cost, seconds, 1)
                    measured = _seconds_per_generation(grown, settings | {"session.seconds": seconds}, address)
                    modelled = serial + _seconds_of_play(matches, cost, seconds, workers)
                    row = {"match_seconds": seconds, "workers": workers, "serial": serial, "alone": alone}
                    rows.append(row | {"modelled": modelled, "measured": measured})
    return {"rows": sorted(rows, key=lambda row: row["match_seconds"])}


def _matches_of(run: str, settings: dict[str, Any]) -> list[Match]:
    config = load_config(settings=settings)
    schedule = Schedule(config, 1, {HOME_MAP: HOME_MAP}, OpponentPool.of(config.session.opponents))
    return [match for _, match in schedule.rounds(neatbots.load_run(run).generation(config.generations).genomes)]


def _cost_of_play(matches: Sequence[Match]) -> PlayCost:
    """Fit a line to the times of batches of several sizes."""
    largest = min(BATCH_ROWS // len(matches[0].seats), len(matches))
    sizes = [1, largest // 2, largest] * 5
    times = []
    for number, size in enumerate(sizes):
        began = time.process_time()
        play_batch([matches[(7 * number + place) % len(matches)] for place in range(size)])
        times.append((time.process_time() - began) / matches[0].seconds)
    per_match, per_batch = np.polyfit(sizes, times, 1)
    return PlayCost(max(float(per_batch), 0.0), max(float(per_match), 0.0))


def _seconds_of_play(matches: Sequence[Match], cost: PlayCost, game_seconds: float, workers: int) -> float:
    """Return the seconds for which the busiest worker plays in a generation."""
    batches = MatchGroup.of(range(len(matches)), matches).batches(workers)
    return sum(cost.of(len(batch), game_seconds) for batch in batches[::workers])


def _seconds_per_generation(grown: str, settings: dict[str, Any], address: str) -> float:
    ends: list[float] = []
    with TemporaryDirectory() as folder:
        neatbots.train(
            folder,
            start_from=grown,
            settings=settings | {"generations": TIMED_GENERATIONS + 3},
            cluster=address,
            on_generation=lambda generation: ends.append(time.perf_counter()),
            progress=False,
        )
    return float(median(np.diff(ends[1:-1])))  # The first generations start the workers, and the last breeds no other.


@contextmanager
def _waiting_cluster(workers: int) -> Iterator[tuple[str, Connection]]:
    """Start a cluster in another process. Give its address, and a pipe that takes the `PlayCost` to wait for."""
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_serve, args=(workers, theirs), daemon=True)
    process.start()
    theirs.close()
    try:
        yield ours.recv(), ours
    finally:
        process.kill()
        process.join()


def _serve(workers: int, pipe: Connection) -> None:
    import distributed

    from neatbots.arenas import cluster

    def wait_instead(matches: Sequence[Match], level: object) -> list[Result]:
        time.sleep(cost.of(len(matches), matches[0].seconds))
        return [Result(new_tallies(len(match.seats)), 1) for match in matches]

    vars(cluster)["play_batch"] = wait_instead
    options: dict[str, Any] = {"threads_per_worker": 1, "processes": False, "protocol": "tcp://", "memory_limit": 0}
    local = distributed.LocalCluster(
        n_workers=workers, host="127.0.0.1", dashboard_address=None, silence_logs=logging.ERROR, **options
    )
    pipe.send(local.scheduler_address)
    while True:
        cost: PlayCost = pipe.recv()


def tables(figures: Figures) -> dict[str, Table]:
    """Make a row for each length of match and number of workers."""
    rows = [
        [
            *(row[key] for key in ("match_seconds", "workers")),
            *(f"{row[key]:.2f}" for key in ("serial", "modelled", "measured")),
            f"{row['alone'] / row['measured']:.1f}",
        ]
        for row in figures["rows"]
    ]
    headings = ["Game seconds in a match", "Workers", "Serial time, s", "A generation by the model, s"]
    return {"speed-ups": Table([*headings, "On the cluster, s", "One core's time of play over that"], rows, 0)}


BENCHMARK = Benchmark(
    summary="What 16 and 64 workers would gain, by a model that is checked on a local Dask cluster.",
    measure=measure,
    tables=tables,
    needs_idle_machine=True,
)
