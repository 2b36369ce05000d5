"""Runs a tournament of entrants to its end, on every core, going on from what its folder holds."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import PurePath
from typing import Any, TypeVar

from gamebots_sim.precompile import Precompiler
from neatbots import __version__
from neatbots.arenas.simulator import compile_kernels
from neatbots.arenas.workers import WorkerPool, usable_cores
from neatbots.runs.bot_lookup import find_bot
from neatbots.runs.config.references import Reference
from neatbots.runs.inputs import content_of
from neatbots.tournaments.entrant import PROGRAM, SCRIPT, Entrant
from neatbots.tournaments.fixtures import Fixture, MatchOutcome, TournamentFormat
from neatbots.tournaments.folder import Forfeited, SavedMatch, TournamentFolder, key_of
from neatbots.tournaments.processes import script_process
from neatbots.tournaments.processes.limits import ProcessLimits
from neatbots.tournaments.referee import MatchJob, Survey, referee, survey
from neatbots.tournaments.standings import Standing, standings_of
from neatbots.tournaments.submissions.reading import bot_entrant

T = TypeVar("T")
WAVE = 100  # Each worker is given this many matches at a time, after which we look for new forfeits.
FORFEIT_RULES = 2  # This is a part of a forfeit's key, so that one under rules that charged wall time is tried again.

Progress = Callable[[int, int | None, str], None]  # It is given the matches done, their total if known, and a status.


@dataclass(frozen=True)
class TournamentResults:
    rules: TournamentFormat
    entrants: list[Entrant]
    matches: list[tuple[str, Fixture, SavedMatch]]  # These count, since none of their entrants forfeited.
    forfeits: dict[str, Forfeited]
    played_now: int  # So many of the matches were not in the folder before.

    @property
    def outcomes(self) -> list[MatchOutcome]:
        return [MatchOutcome(fixture, played.scores, played.deaths) for _, fixture, played in self.matches]

    @cached_property
    def standings(self) -> list[Standing]:
        causes = {name: forfeited.cause for name, forfeited in self.forfeits.items()}
        return standings_of([entrant.name for entrant in self.entrants], self.outcomes, self.rules, causes)


@dataclass(frozen=True)
class TournamentRunner:
    folder: TournamentFolder
    pool: WorkerPool
    limits: ProcessLimits
    speed: float = 1.0  # The mock server's clock runs this many times faster than a real one.
    replays: int = 1  # So many of each pair's matches on a map are kept as replays.

    def _map(self, function: Callable[[Any], T], jobs: Sequence[Any]) -> Iterator[tuple[int, T]]:
        return self.pool.map(function, jobs) if self.pool.size > 1 and jobs else enumerate(map(function, jobs))

    def survey(self, entrants: Sequence[Entrant]) -> list[Survey]:
        """Import each script, in a process of its own. No worker is started, since plugins may yet be loaded."""
        if entrants:
            script_process.compile_kernels()
        return [survey((entrant, self.limits, self.folder.scratch)) for entrant in entrants]

    def _failed_at_start(self, entrants: Sequence[Entrant], progress: Progress) -> dict[str, Forfeited]:
        """These are found anew each time, since a missing package may have been installed meanwhile."""
        failed = {one.name: Forfeited(name=one.name, cause=one.forfeit) for one in entrants if one.forfeit}
        scripts = [one for one in entrants if one.script and one.folder and not one.forfeit]
        if scripts:
            script_process.compile_kernels()
        surveys = self._map(survey, [(one, self.limits, self.folder.scratch) for one in scripts])
        for count, (place, seen) in enumerate(surveys, 1):
            progress(0, None, f"{count} of {len(scripts)} scripts imported")
            if seen.forfeit:
                name = scripts[place].name
                failed[name] = Forfeited(name=name, cause=seen.forfeit, printed=seen.printed)
        return failed

    def run(
        self, entrants: Sequence[Entrant], rules: TournamentFormat, progress: Progress, retry: bool = False
    ) -> TournamentResults:
        """Play every match that the folder lacks. A forfeit stands until the entry or the rules change, or `retry`."""
        by_name = {entrant.name: entrant for entrant in entrants}
        keys = _Keys(self, entrants, rules)
        if retry:
            for name in by_name:
                self.folder.forget_forfeit(keys.of_forfeit(name))
        forfeits = self._failed_at_start(entrants, progress)
        forfeits |= self._saved_forfeits(by_name.keys() - forfeits.keys(), keys)
        schedule = _Schedule(rules, keys, self._saved_match)
        schedule.draw([name for name in by_name if name not in forfeits])
        fresh: set[str] = set()
        while wave := schedule.next_wave(WAVE * self.pool.size):
            jobs = [self._job(key, schedule.fixtures[key], by_name, keys, rules) for key in wave]
            if not fresh:
                _compile(jobs[0])
            fresh.update(wave)
            self._play_wave(jobs, schedule.done, len(schedule.fixtures), _status(forfeits), progress)
            schedule.collect(wave)
            if failed := self._saved_forfeits({name for job in jobs for name in job.fixture.names}, keys):
                forfeits |= failed
                schedule.draw([name for name in by_name if name not in forfeits])
        if not schedule.fixtures:
            forfeits |= self._try_last_entrant([one for one in entrants if one.name not in forfeits], rules)
        progress(schedule.done, schedule.done, _status(forfeits))
        matches = [(key, fixture, schedule.played[key]) for key, fixture in schedule.fixtures.items()]
        in_order = {name: forfeits[name] for name in by_name if name in forfeits}
        return TournamentResults(rules, list(entrants), matches, in_order, len(fresh & schedule.fixtures.keys()))

    def _try_last_entrant(self, left: Sequence[Entrant], rules: TournamentFormat) -> dict[str, Forfeited]:
        """One whose opponents all forfeited may be broken too, so it plays a match that counts for nothing else."""
        if not any(entrant.script or entrant.command for entrant in left):
            return {}
        partner = replace(bot_entrant(find_bot("random")), name=f"{left[0].name}'s stand-in opponent")
        trial = replace(rules, trial=replace(rules.trial, matches=1))
        return self.run([*left, partner], trial, lambda *_: None).forfeits

    def _play_wave(self, jobs: Sequence[MatchJob], done: int, total: int, status: str, progress: Progress) -> None:
        progress(done, total, status)
        for _, was_played in self._map(referee, jobs):
            if was_played:
                done += 1
            progress(min(done, total - 1), total, status)  # A forfeit may yet change the total.

    def _saved_forfeits(self, names: Iterable[str], keys: "_Keys") -> dict[str, Forfeited]:
        saved = {name: self.folder.forfeited(keys.of_forfeit(name)) for name in names}
        return {name: forfeited for name, forfeited in saved.items() if forfeited}

    def _saved_match(self, key: str, fixture: Fixture) -> SavedMatch | None:
        played = self.folder.played(key)
        if played is None or not len(played.scores) == len(played.deaths) == len(fixture.names):
            return None
        lacks_replay = fixture.number < self.replays and not self.folder.has_replay(key)
        return None if lacks_replay else played

    def _job(
        self, key: str, fixture: Fixture, by_name: dict[str, Entrant], keys: "_Keys", rules: TournamentFormat
    ) -> MatchJob:
        entrants = tuple(by_name[name] for name in fixture.names)
        forfeit_keys = tuple(map(keys.of_forfeit, fixture.names))
        return MatchJob(key, fixture, entrants, forfeit_keys, rules, self.limits, self.speed, self.replays, self.folder)


def _status(forfeits: Mapping[str, Forfeited]) -> str:
    return f"{len(forfeits)} forfeited" if forfeits else ""


class _Schedule:
    """The fixtures of those who are still in, and which of them have been played. Each is looked up only once."""

    def __init__(
        self, rules: TournamentFormat, keys: "_Keys", look_up: Callable[[str, Fixture], SavedMatch | None]
    ) -> None:
        self._rules = rules
        self._keys = keys
        self._look_up = look_up
        self._known: dict[Fixture, str] = {}
        self._waiting: list[str] = []
        self.fixtures: dict[str, Fixture] = {}
        self.played: dict[str, SavedMatch] = {}

    def draw(self, names: Sequence[str]) -> None:
        self.fixtures = {}
        for fixture in self._rules.fixtures(names):
            if fixture not in self._known:
                self._known[fixture] = self._keys.of_match(fixture)
                self._find(self._known[fixture], fixture)
            self.fixtures[self._known[fixture]] = fixture
        # Keys are as good as random, so every entrant plays early, and a faulty one is soon found.
        self._waiting = sorted(self.fixtures.keys() - self.played.keys(), reverse=True)

    @property
    def done(self) -> int:
        return len(self.fixtures) - len(self._waiting)

    def next_wave(self, size: int) -> list[str]:
        return self._waiting[-size:][::-1]

    def collect(self, wave: Sequence[str]) -> None:
        """Read the results of the wave that was just played. A match that has none is still waiting."""
        for key in wave:
            self._find(key, self.fixtures[key])
        self._waiting[-len(wave) :] = [key for key in reversed(wave) if key not in self.played]

    def _find(self, key: str, fixture: Fixture) -> None:
        if played := self._look_up(key, fixture):
            self.played[key] = played


def _compile(job: MatchJob) -> None:
    """Have the simulator compiled here and once, not in every worker."""
    match = job.match()
    seats = [
        replace(seat, player={"type": "random"}) if seat.player["type"] in (SCRIPT, PROGRAM) else seat
        for seat in match.seats
    ]
    helpers = Precompiler(usable_cores() - 1)
    try:
        compile_kernels(replace(match, seats=tuple(seats)), helpers)
    finally:
        helpers.close()


class _Keys:
    def __init__(self, contest: TournamentRunner, entrants: Sequence[Entrant], rules: TournamentFormat) -> None:
        trial = asdict(rules.trial)
        self._rules = [
            __version__,
            {name: trial[name] for name in trial if name not in ("map", "matches", "opponents")},
        ]
        contents = {name: content_of(Reference("map", "map", name)) for name in rules.maps}
        self._maps = {name: one.record.digest if one else PurePath(name).name for name, one in contents.items()}
        self._entrants: dict[str, list[object]] = {}
        for one in entrants:
            limits = asdict(contest.limits) if one.script or one.command else None
            self._entrants[one.name] = [one.name, one.digest, limits]
            if one.command:
                self._entrants[one.name].append(contest.speed)
        maps = sorted(self._maps.values())
        self._forfeits = {name: key_of(self._rules, maps, own, FORFEIT_RULES) for name, own in self._entrants.items()}

    def of_match(self, fixture: Fixture) -> str:
        entrants = [self._entrants[name] for name in fixture.names]
        return key_of(self._rules, self._maps[fixture.map], fixture.seed, entrants)

    def of_forfeit(self, name: str) -> str:
        return self._forfeits[name]
