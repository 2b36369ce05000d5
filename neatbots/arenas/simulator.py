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

# This many bots play side by side, enough to hide Python's share of a tick and few enough to stay in the cache.
BATCH_ROWS = 120
# Below this many bot seconds, which are some 0.1 s of work, workers cost more than they save.
LEAST_SHARED_WORK = 4000.0

T = TypeVar("T")


def play_batch(matches: Sequence[Match], level: Level | None = None) -> list[Result]:
    session = UnwatchedSession(level or load_level(matches[0].map), matches, CompositePlayer)
    session.advance(max(match.seconds for match in matches))
    return [session.result(number) for number in range(len(matches))]


def compile_kernels(match: Match, precompiler: Precompiler) -> None:
    """Put whatever these players need in the cache. What the precompiler may be working on is left until last."""
    session = SimSession(load_level(match.map), [match], CompositePlayer)
    session.roster.decide(np.arange(0))
    precompiler.wait_for("perceive")
    session.compile_perception()
    precompiler.wait_for("run_games")
    session.advance(match.conditions.batch_period)


def playable_map(name: str | None) -> str:
    """Return what a match should call this map, or the default one, and warn if a part of it is cut off."""
    found = find_map(name or DEFAULT_MAP)
    if warning := cut_off_warning(load_level(found, fresh=True)):
        warn_once(warning)
    return found


class SimArena:
    """Plays matches in the simulator. Workers are started only once there is enough work for them."""

    simulated = True

    def __init__(self, workers: int | None = None) -> None:
        self._pool = WorkerPool(workers)
        self._precompiler = Precompiler(usable_cores() - 1)

    def find_map(self, name: str | None) -> str:
        return playable_map(name)

    def open(self, match: Match) -> Session:
        if self._precompiler.is_at_work:
            compile_kernels(match, self._precompiler)
        return SimSession(load_level(match.map), [match], CompositePlayer)

    def play(self, matches: Sequence[Match]) -> Iterator[tuple[int, Result]]:
        work = sum(match.seconds * len(match.seats) for match in matches)
        workers = min(self._pool.size, len(matches)) if work > LEAST_SHARED_WORK else 1
        batches = split_into_batches(matches, workers)
        jobs = [[matches[number] for number in batch] for batch in batches]
        if matches and (self._precompiler.is_at_work or (workers > 1 and not self._pool.started)):
            compile_kernels(matches[0], self._precompiler)  # They are compiled here and once, not in every worker.
        done = self._pool.map(play_batch, jobs) if workers > 1 else enumerate(map(play_batch, jobs))
        for job, results in done:
            yield from zip(batches[job], results)

    def run_aside(self, job: Callable[[], T], meanwhile: Callable[[], None]) -> T:
        """Have an idle worker do a job while this process does something else. With none, only the job is done."""
        if not self._pool.started:
            return job()
        return dict(self._pool.map(operator.call, [job], meanwhile))[0]

    @property
    def workers(self) -> int:
        return self._pool.size

    def begin(self, function: Callable[[Any], T], jobs: Sequence[Any]) -> Callable[[], list[T]]:
        """As `WorkerPool.begin`. With one worker, the jobs are done here, once their results are asked for."""
        if self.workers > 1:
            return self._pool.begin(function, jobs)
        return lambda: [function(job) for job in jobs]

    def compile(self, match: Match) -> None:
        """Have the kernels of these players compiled here and once, not in every worker."""
        compile_kernels(match, self._precompiler)

    def health(self) -> list[dict[str, Any]]:
        return []

    def close(self) -> None:
        self._precompiler.close()
        self._pool.close()


def split_into_batches(matches: Sequence[Match], workers: int) -> list[list[int]]:
    """Each batch has one map, and there are as many as keep every worker equally busy."""
    batches = []
    by_map = sorted(range(len(matches)), key=lambda number: matches[number].map)
    for _, group in groupby(by_map, key=lambda number: matches[number].map):
        numbers = list(group)
        rows = sum(len(matches[number].seats) for number in numbers)
        count = min(workers * math.ceil(rows / BATCH_ROWS / workers), len(numbers))
        batches += [numbers[first::count] for first in range(count)]
    return batches
