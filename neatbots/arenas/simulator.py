"""Plays matches in the simulator, in this process or spread over worker processes."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from gamebots_client.play.guards import warn_once
from gamebots_client.play.match import Match, Result, Session
from gamebots_sim.level import Level
from gamebots_sim.maps.loading import DEFAULT_MAP, find_map, load_level
from gamebots_sim.maps.playability import cut_off_warning
from gamebots_sim.session import SimSession, UnwatchedSession
from neatbots.arenas.workers import WorkerPool
from neatbots.players.composite import CompositePlayer

__all__ = ["SimArena"]

# This many bots play side by side, enough to hide Python's share of a tick and few enough to stay in the cache.
BATCH_ROWS = 100
# Below this many bot seconds, which are some 0.1 s of work, workers cost more than they save.
LEAST_SHARED_WORK = 4000.0


def play_batch(matches: Sequence[Match], level: Level | None = None) -> list[Result]:
    session = UnwatchedSession(level or load_level(matches[0].map), matches, CompositePlayer)
    session.advance(max(match.seconds for match in matches))
    return [session.result(number) for number in range(len(matches))]


def compile_kernels(match: Match) -> None:
    """Play one tick, so that whatever these players need is compiled and in the cache."""
    play_batch([replace(match, seconds=match.conditions.batch_period)])


class SimArena:
    simulated = True

    def __init__(self, workers: int | None = None) -> None:
        self._pool = WorkerPool(workers)

    def find_map(self, name: str | None) -> str:
        found = find_map(name or DEFAULT_MAP)
        if warning := cut_off_warning(load_level(found, fresh=True)):
            warn_once(warning)
        return found

    def open(self, match: Match) -> Session:
        return SimSession(load_level(match.map), [match], CompositePlayer)

    def play(self, matches: Sequence[Match]) -> Iterator[tuple[int, Result]]:
        work = sum(match.seconds * len(match.seats) for match in matches)
        workers = min(self._pool.size, len(matches)) if work > LEAST_SHARED_WORK else 1
        batches = split_into_batches(matches, workers)
        jobs = [[matches[number] for number in batch] for batch in batches]
        if workers > 1 and not self._pool.started:
            compile_kernels(matches[0])  # They are compiled here and once, not in every worker.
        done = self._pool.map(play_batch, jobs) if workers > 1 else enumerate(map(play_batch, jobs))
        for job, results in done:
            yield from zip(batches[job], results)

    def health(self) -> list[dict[str, Any]]:
        return []

    def close(self) -> None:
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
    for _ in range(2 * (workers > 1)):  # The last batches are halved, so that the workers end together.
        last = batches[-workers:]
        batches[-workers:] = [half for start in (0, 1) for batch in last if (half := batch[start::2])]
    return batches
