"""Plays matches in the simulator, in this process or spread over worker processes."""

import math
import operator
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import Any, TypeVar

import numpy as np

from gamebots_client.play.guards import warn_once
from gamebots_client.play.match import Match, Result, Session
from gamebots_sim.level import Level
from gamebots_sim.maps.loading import DEFAULT_MAP, find_map, load_level
from gamebots_sim.maps.playability import cut_off_warning
from gamebots_sim.precompile import Precompiler
from gamebots_sim.session import SimSession, UnwatchedSession
from neatbots.arenas.workers import WorkerPool, usable_cores
from neatbots.players.composite import CompositePlayer

# The number of bots that are simulated together: enough to make Python's overhead per tick negligible, and few enough
# to fit in the processor's cache.
BATCH_ROWS = 120
# Below this many bot seconds (game seconds times seats), which is about 0.1 s of work, workers cost more than they
# save.
LEAST_SHARED_WORK = 4000.0

T = TypeVar("T")


def play_batch(matches: Sequence[Match], level: Level | None = None) -> list[Result]:
    """Play matches of one map side by side in this process, and return their results in order.

    With no `level`, the first match's map is loaded.
    """
    session = UnwatchedSession(level or load_level(matches[0].map), matches, CompositePlayer)
    session.advance(max(match.seconds for match in matches))
    return [session.result(number) for number in range(len(matches))]


def compile_kernels(match: Match, precompiler: Precompiler) -> None:
    """Compile and cache every kernel that this match's players need.

    The kernels that the precompiler may be compiling on other cores are left until last.
    """
    session = SimSession(load_level(match.map), [match], CompositePlayer)
    session.roster.decide(np.arange(0))
    precompiler.wait_for("perceive")
    session.compile_perception()
    precompiler.wait_for("run_games")
    session.advance(match.conditions.batch_period)


def playable_map(name: str | None) -> str:
    """Return the name that a `Match` should use for a map, or the default map, and warn if part of it is cut off."""
    found = find_map(name or DEFAULT_MAP)
    if warning := cut_off_warning(load_level(found, fresh=True)):
        warn_once(warning)
    return found


class SimArena:
    """Plays matches in the simulator. Worker processes are started only once there is enough work for them.

    Args:
        workers: The number of worker processes, or None for one per core. With 1, everything runs in this process.
    """

    simulated = True

    def __init__(self, workers: int | None = None) -> None:
        self._pool = WorkerPool(workers)
        self._precompiler = Precompiler(usable_cores() - 1)

    def find_map(self, name: str | None) -> str:
        """Return the name that a `Match` should use for a map, or for the default map if `name` is None."""
        return playable_map(name)

    def open(self, match: Match) -> Session:
        """Start one match in this process, and return its session."""
        if self._precompiler.is_at_work:
            compile_kernels(match, self._precompiler)
        return SimSession(load_level(match.map), [match], CompositePlayer)

    def play(self, matches: Sequence[Match]) -> Iterator[tuple[int, Result]]:
        """Play matches in batches, and yield each one's index with its result as its batch ends."""
        work = sum(match.seconds * len(match.seats) for match in matches)
        workers = min(self._pool.size, len(matches)) if work > LEAST_SHARED_WORK else 1
        batches = split_into_batches(matches, workers)
        jobs = [[matches[number] for number in batch] for batch in batches]
        if matches and (self._precompiler.is_at_work or (workers > 1 and not self._pool.started)):
            compile_kernels(matches[0], self._precompiler)  # Compile once here, and not in every worker.
        done = self._pool.map(play_batch, jobs) if workers > 1 else enumerate(map(play_batch, jobs))
        for job, results in done:
            yield from zip(batches[job], results)

    def run_aside(self, job: Callable[[], T], meanwhile: Callable[[], None]) -> T:
        """Run `job` in a worker while this process runs `meanwhile`, and return the job's result.

        If no workers are running, the job runs in this process, and `meanwhile` is not called.
        """
        if not self._pool.started:
            return job()
        return dict(self._pool.map(operator.call, [job], meanwhile))[0]

    @property
    def workers(self) -> int:
        """The number of worker processes, whether or not they have been started."""
        return self._pool.size

    def begin(self, function: Callable[[Any], T], jobs: Sequence[Any]) -> Callable[[], list[T]]:
        """Queue a call of `function` for each job, and return a function that waits for their results, in order.

        With one worker, the jobs run in this process when their results are asked for.
        """
        if self.workers > 1:
            return self._pool.begin(function, jobs)
        return lambda: [function(job) for job in jobs]

    def compile(self, match: Match) -> None:
        """Compile the kernels for this match's players in this process, so that the workers find them cached."""
        compile_kernels(match, self._precompiler)

    def health(self) -> list[dict[str, Any]]:
        """Return an empty list, since the simulator has no servers."""
        return []

    def close(self) -> None:
        """Stop the worker processes and the precompiler."""
        self._precompiler.close()
        self._pool.close()


def split_into_batches(matches: Sequence[Match], workers: int) -> list[list[int]]:
    """Group the indices of matches into batches of about BATCH_ROWS seats at most, each on a single map.

    Each map gets a multiple of `workers` batches where it has enough matches, so that the workers are equally busy.
    """
    batches = []
    by_map = sorted(range(len(matches)), key=lambda number: matches[number].map)
    for _, group in groupby(by_map, key=lambda number: matches[number].map):
        numbers = list(group)
        rows = sum(len(matches[number].seats) for number in numbers)
        count = min(workers * math.ceil(rows / BATCH_ROWS / workers), len(numbers))
        batches += [numbers[first::count] for first in range(count)]
    return batches
