"""Runs a tournament to its end, resuming from the results that its folder already holds."""

import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, TypeVar

from gamebots_sim.precompile import Precompiler
from neatbots.arenas.arena import Arena, open_arena
from neatbots.arenas.durations import Workload, announce
from neatbots.arenas.simulator import compile_kernels, playable_map
from neatbots.arenas.workers import WorkerPool, usable_cores
from neatbots.plurals import count_of
from neatbots.progress import Meter
from neatbots.runs.bot_lookup import find_bot
from neatbots.tournaments.entrant import PROGRAM, SCRIPT, Entrant
from neatbots.tournaments.fixtures import Fixture, MatchOutcome, TournamentFormat
from neatbots.tournaments.folder import SavedForfeit, SavedMatch, TournamentFolder
from neatbots.tournaments.keys import ResultKeys
from neatbots.tournaments.options import TournamentOptions
from neatbots.tournaments.processes import script_process
from neatbots.tournaments.referee import ImportResult, MatchJob, referee, saved_match, try_import
from neatbots.tournaments.standings import Standing, standings_of
from neatbots.tournaments.submissions.reading import bot_entrant

T = TypeVar("T")
WAVE = 100  # Each worker is given this many matches at a time, after which we look for new forfeits.


@dataclass(frozen=True)
class TournamentResults:
    """Everything that a finished tournament produced, from which its standings and pages are made."""

    rules: TournamentFormat
    entrants: list[Entrant]
    # The matches that count, because none of their entrants forfeited. Each has its key, if it was saved.
    matches: list[tuple[str, Fixture, SavedMatch]]
    forfeits: dict[str, SavedForfeit]
    played_now: int  # How many of the matches were not already in the folder.

    @property
    def outcomes(self) -> list[MatchOutcome]:
        """The scores and deaths of each match that counts."""
        return [MatchOutcome(fixture, played.scores, played.deaths) for _, fixture, played in self.matches]

    @cached_property
    def standings(self) -> list[Standing]:
        """The entrants' standings, with the best first and those who forfeited last."""
        causes = {name: forfeit.cause for name, forfeit in self.forfeits.items()}
        return standings_of([entrant.name for entrant in self.entrants], self.outcomes, self.rules, causes)


@dataclass(frozen=True)
class TournamentRunner:
    """Plays a tournament's matches. `open_runner` makes one."""

    folder: TournamentFolder
    is_kept: bool  # If False, the folder is temporary.
    pool: WorkerPool
    options: TournamentOptions

    def needs_referee(self, entrants: Sequence[Entrant]) -> bool:
        """Return whether matches must be played one by one, to isolate entrants' code or to save each result."""
        return self.is_kept or any(entrant.has_own_process for entrant in entrants)

    def run(self, entrants: Sequence[Entrant], rules: TournamentFormat, meter: Meter) -> TournamentResults:
        """Play every match that the folder lacks, and return the results.

        A saved forfeit stands until the entry or the rules change, or the option `retry` is set. Matches that need no
        referee go to an arena, which plays many side by side.
        """
        if self.needs_referee(entrants):
            usual_map = rules.settings.game.default_map
            rules = rules.with_maps_found(lambda name: playable_map(name or usual_map))
            return self._play_refereed(entrants, rules, meter)
        if servers := self.options.servers:
            matches = len(rules.fixtures([entrant.name for entrant in entrants]))
            announce(servers, Workload.of(matches, rules.settings.seconds, len(servers)))
        arena = open_arena(
            self.options.servers,
            rules.maps or [None],
            self.options.workers,
            cluster=self.options.cluster,
            mock_delay=rules.settings.order_delay,
            mode=rules.settings.mode,
        )
        with closing(arena):
            return _play_side_by_side(entrants, rules.with_maps_found(arena.find_map), arena, meter)

    def try_import(self, entrant: Entrant) -> ImportResult:
        """Import a script on trial in its own process. No worker is started, since plugins may still be loaded."""
        script_process.compile_kernels()
        return try_import(entrant, self.options.limits, self.folder.scratch)

    def _map(self, function: Callable[[Any], T], jobs: Sequence[Any]) -> Iterator[T]:
        """Yield the results as they come, in any order."""
        return (result for _, result in self.pool.map(function, jobs)) if self.pool.size > 1 else map(function, jobs)

    def _play_refereed(self, entrants: Sequence[Entrant], rules: TournamentFormat, meter: Meter) -> TournamentResults:
        by_name = {entrant.name: entrant for entrant in entrants}
        keys = ResultKeys(entrants, rules, self.options)
        if self.options.retry:
            for key in keys.forfeits.values():
                self.folder.forfeits.discard(key)
        forfeits = self._failed_at_start(entrants, meter)
        forfeits.update(self._saved_forfeits(by_name.keys() - forfeits.keys(), keys))
        schedule = _Schedule(rules, keys, self._saved_match)
        schedule.draw([name for name in by_name if name not in forfeits])

        def job_of(key: str) -> MatchJob:
            fixture = schedule.fixtures[key]
            players = tuple(by_name[name] for name in fixture.names)
            forfeit_keys = tuple(keys.forfeits[name] for name in fixture.names)
            return MatchJob(key, fixture, players, forfeit_keys, rules, self.options, self.folder)

        fresh: set[str] = set()
        while wave := schedule.next_wave(WAVE * self.pool.size):
            jobs = [job_of(key) for key in wave]
            if not fresh:
                _compile(jobs[0])
            fresh.update(wave)
            self._play_wave(jobs, schedule.done, len(schedule.fixtures), _status(forfeits), meter)
            schedule.collect(wave)
            failed = self._saved_forfeits({name for job in jobs for name in job.fixture.names}, keys)
            if failed:
                forfeits.update(failed)
                schedule.draw([name for name in by_name if name not in forfeits])
        if not schedule.fixtures:
            forfeits.update(self._try_last_entrant([one for one in entrants if one.name not in forfeits], rules))
        meter.set_total(schedule.done, schedule.done)
        meter.update(schedule.done, _status(forfeits))
        matches = [(key, fixture, schedule.played[key]) for key, fixture in schedule.fixtures.items()]
        in_order = {name: forfeits[name] for name in by_name if name in forfeits}
        return TournamentResults(rules, list(entrants), matches, in_order, len(fresh & schedule.fixtures.keys()))

    def _failed_at_start(self, entrants: Sequence[Entrant], meter: Meter) -> dict[str, SavedForfeit]:
        """Return the forfeits of entrants who cannot even start.

        These are never saved, because a missing package may be installed before the next run.
        """
        failed = {one.name: SavedForfeit(name=one.name, cause=one.forfeit) for one in entrants if one.forfeit}
        scripts = [one for one in entrants if one.script and one.folder and not one.forfeit]
        if not scripts:
            return failed
        script_process.compile_kernels()
        imports = self._map(partial(try_import, limits=self.options.limits, scratch=self.folder.scratch), scripts)
        for count, (forfeit, _) in enumerate(imports, 1):
            meter.update(0, f"{count} of {count_of(len(scripts), 'script')} imported")
            if forfeit:
                failed[forfeit.name] = forfeit
        return failed

    def _try_last_entrant(self, left: Sequence[Entrant], rules: TournamentFormat) -> dict[str, SavedForfeit]:
        """Test an entrant whose opponents have all forfeited, in a match that counts only if it forfeits too."""
        if not any(entrant.has_own_process for entrant in left):
            return {}
        partner = replace(bot_entrant(find_bot("random")), name=f"{left[0].name}'s stand-in opponent")
        one_match = replace(rules, settings=replace(rules.settings, matches=1))
        return self._play_refereed([*left, partner], one_match, silent_meter()).forfeits

    def _play_wave(self, jobs: Sequence[MatchJob], done: int, total: int, status: str, meter: Meter) -> None:
        meter.set_total(done, total)
        meter.update(done, status)
        for was_played in self._map(referee, jobs):
            if was_played:
                done += 1
            meter.update(min(done, total - 1), status)  # A forfeit may yet change the total.

    def _saved_forfeits(self, names: Iterable[str], keys: ResultKeys) -> dict[str, SavedForfeit]:
        saved = {name: self.folder.forfeits.get(keys.forfeits[name]) for name in names}
        return {name: forfeit for name, forfeit in saved.items() if forfeit}

    def _saved_match(self, key: str, fixture: Fixture) -> SavedMatch | None:
        played = self.folder.matches.get(key)
        if played is None or not len(played.scores) == len(played.deaths) == len(fixture.names):
            return None
        lacks_replay = fixture.number < self.options.replays and not self.folder.has_replay(key)
        return None if lacks_replay else played


@contextmanager
def open_runner(folder: TournamentFolder | None, options: TournamentOptions) -> Iterator[TournamentRunner]:
    """Yield a runner, holding the folder's lock and the workers until the block ends.

    With no folder, nothing is kept and no replays are made.
    """
    with ExitStack() as held:
        # The pool comes first, so that a worker which runs an unguarded script again stops before it tries the lock.
        pool = WorkerPool(options.workers)
        is_kept = folder is not None
        if folder is None:
            folder = TournamentFolder(Path(held.enter_context(tempfile.TemporaryDirectory()), "tournament"))
            options = replace(options, replays=0)
        with folder.opened(), closing(pool):
            yield TournamentRunner(folder, is_kept, pool, options)


def silent_meter() -> Meter:
    """Return a progress meter that shows nothing."""
    return Meter("match", None, lambda state: None)


def _play_side_by_side(
    entrants: Sequence[Entrant], rules: TournamentFormat, arena: Arena, meter: Meter
) -> TournamentResults:
    bots = {entrant.name: entrant.as_bot() for entrant in entrants}
    fixtures = rules.fixtures(list(bots))
    meter.set_total(0, len(fixtures))
    played = {}
    for place, result in arena.play([rules.match(fixture, bots) for fixture in fixtures]):
        played[place] = saved_match(fixtures[place], result.tallies, result.team_scores)
        meter.advance()
    matches = [("", fixture, played[place]) for place, fixture in enumerate(fixtures)]
    return TournamentResults(rules, list(entrants), matches, {}, len(matches))


def _status(forfeits: Mapping[str, SavedForfeit]) -> str:
    return f"{len(forfeits)} forfeited" if forfeits else ""


@dataclass
class _Schedule:
    """The fixtures of those who are still in, and which of them have been played. Each is looked up only once."""

    rules: TournamentFormat
    keys: ResultKeys
    look_up: Callable[[str, Fixture], SavedMatch | None]

    def __post_init__(self) -> None:
        self._known: dict[Fixture, str] = {}
        self._waiting: list[str] = []
        self.fixtures: dict[str, Fixture] = {}
        self.played: dict[str, SavedMatch] = {}

    def draw(self, names: Sequence[str]) -> None:
        self.fixtures = {}
        for fixture in self.rules.fixtures(names):
            if fixture not in self._known:
                self._known[fixture] = self.keys.of_match(fixture)
                self._find(self._known[fixture], fixture)
            self.fixtures[self._known[fixture]] = fixture
        # The keys are hashes, so sorting shuffles the matches. Every entrant plays early, and a faulty one is soon
        # found.
        self._waiting = sorted(self.fixtures.keys() - self.played.keys())

    @property
    def done(self) -> int:
        return len(self.fixtures) - len(self._waiting)

    def next_wave(self, size: int) -> list[str]:
        return self._waiting[:size]

    def collect(self, wave: Sequence[str]) -> None:
        """Read the results of the wave that was just played. A match that has none is still waiting."""
        for key in wave:
            self._find(key, self.fixtures[key])
        self._waiting[: len(wave)] = [key for key in wave if key not in self.played]

    def _find(self, key: str, fixture: Fixture) -> None:
        played = self.look_up(key, fixture)
        if played:
            self.played[key] = played


def _compile(job: MatchJob) -> None:
    """Compile the simulator's kernels once in this process, so that the workers need not each do so."""
    match = job.match()
    seats = [
        replace(seat, player={"type": "random"}) if seat.player["type"] in (SCRIPT, PROGRAM) else seat
        for seat in match.seats
    ]
    with closing(Precompiler(usable_cores() - 1)) as helpers:
        compile_kernels(replace(match, seats=tuple(seats)), helpers)
