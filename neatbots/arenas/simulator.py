"""Plays matches in the simulator, in this process or spread over worker processes."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Any, TypeVar

import numpy as np

from gamebots_client.play.guards import warn_once
from gamebots_client.play.match import Match, Result, Session
from gamebots_sim.level import Level
from gamebots_sim.maps.loading import DEFAULT_MAP, find_map, load_level
from gamebots_sim.maps.playability import cut_off_warning
from gamebots_sim.precompile import Precompiler
from gamebots_sim.session import SimSession, UnwatchedSession
from neatbots.arenas.batches import Balance, MatchGroup, MatchMaker, groups_by_map
from neatbots.arenas.workers import HANDOVER_SECONDS, Jobs, WorkerPool, stop_unguarded_script, usable_cores
from neatbots.players.composite import CompositePlayer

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
    precompiler.wait_for("try_trip")  # Building a level needs it.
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


@contextmanager
def precompiling() -> Iterator[None]:
    """Have any spare cores compile the simulator's largest kernels during this block, if they are not yet cached."""
    with closing(Precompiler(usable_cores() - 1)) as precompiler:
        yield
        precompiler.wait_for_started()


class SimArena:
    """Plays matches in the simulator. This process is one of the workers, and the others are called its helpers.

    The helpers are started only once there is enough work for them.

    Args:
        workers: The number of processes that play, or None for one per core.
        default_map: The map to play if none is named.
    """

    simulated = True

    def __init__(self, workers: int | None = None, default_map: str = DEFAULT_MAP) -> None:
        stop_unguarded_script(workers)
        self._default_map = default_map
        self.workers = workers or usable_cores()
        self._pool = WorkerPool(max(self.workers - 1, 1))
        self._balance = Balance(self.workers)
        self._precompiler = Precompiler(usable_cores() - 1)

    def find_map(self, name: str | None) -> str:
        """Return the name that a `Match` should use for a map, or for the default map if `name` is None."""
        self._precompiler.wait_for("try_trip")
        return playable_map(name or self._default_map)

    def open(self, match: Match) -> Session:
        """Start one match in this process, and return its session."""
        if self._precompiler.is_at_work:
            compile_kernels(match, self._precompiler)
        return SimSession(load_level(match.map), [match], CompositePlayer)

    def play(self, matches: Sequence[Match]) -> Iterator[tuple[int, Result]]:
        """Play matches in batches, and yield each one's index with its result as its batch ends."""
        groups = groups_by_map(matches)
        return self._start(groups, lambda numbers: [matches[number] for number in numbers], Balance(self.workers))

    def start(self, groups: Sequence[MatchGroup], make: MatchMaker) -> Iterator[tuple[int, Result]]:
        """Start a generation's matches, and return an iterator of their numbers with their results.

        Each of the helpers' batches is sent as soon as `make` has made it. This process plays its own while iterating.
        """
        return self._start(groups, make, self._balance)

    def _start(self, groups: Sequence[MatchGroup], make: MatchMaker, balance: Balance) -> Iterator[tuple[int, Result]]:
        is_shared = sum(group.work for group in groups) > LEAST_SHARED_WORK and self.workers > 1
        is_shared = is_shared and sum(len(group.numbers) for group in groups) > 1
        if groups and (self._precompiler.is_at_work or (is_shared and not self._pool.started)):
            self.compile(make(groups[0].numbers[:1])[0])  # Compile once here, and not in every helper.
        if not is_shared:
            batches = [batch for group in groups for batch in group.batches(1)]
            return (pair for batch in batches for pair in zip(batch, play_batch(make(batch))))
        began = time.perf_counter()
        own, theirs = balance.divide(groups)
        return self._play_shared(own, theirs, Jobs(self._pool, play_batch, map(make, theirs)), make, balance, began)

    def _play_shared(
        self,
        own: list[Sequence[int]],
        theirs: list[Sequence[int]],
        jobs: Jobs[list[Result]],
        make: MatchMaker,
        balance: Balance,
        began: float,
    ) -> Iterator[tuple[int, Result]]:
        """Play this process's batches, then any that no helper has taken yet, and collect the helpers' results."""
        for batch in own:
            yield from zip(batch, play_batch(make(batch)))
            for number, results in jobs.finished():
                yield from zip(theirs[number], results)
        own_seconds = time.perf_counter() - began
        while (taken := jobs.take_back()) is not None:
            yield from zip(theirs[taken], play_batch(make(theirs[taken])))
        for number, results in jobs.rest():
            yield from zip(theirs[number], results)
        if theirs:
            balance.learn(own_seconds, max(jobs.last_finished_at - began, HANDOVER_SECONDS))

    @property
    def has_helpers(self) -> bool:
        """Whether other processes are there to play matches while this one does something else."""
        return self._pool.started

    def begin(self, function: Callable[[Any], T], jobs: Sequence[Any]) -> Callable[[], list[T]]:
        """Queue a call of `function` for each job, and return a function that waits for their results, in order.

        This process takes no part, so it gets one more helper. With one worker, the jobs run in this process when their
        results are asked for.
        """
        if self.workers == 1:
            return lambda: [function(job) for job in jobs]
        self._pool.resize(self.workers)
        queued = Jobs(self._pool, function, jobs)
        return lambda: [result for _, result in sorted(queued.rest(), key=lambda pair: pair[0])]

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
