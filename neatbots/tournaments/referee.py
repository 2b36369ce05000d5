"""Plays one match between entrants, or tries one entrant's import. Both are done in a worker process."""

import math
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path, PurePath
from typing import Any, NamedTuple, TypeVar

from gamebots_client.kernels.records import Array
from gamebots_client.play.match import Match, Seat
from gamebots_sim.maps.loading import load_level
from gamebots_sim.session import SimSession, UnwatchedSession
from neatbots.players.lineups import numbered
from neatbots.recordings.replays.filming import film
from neatbots.recordings.replays.replay import Replay
from neatbots.tournaments.entrant import Entrant
from neatbots.tournaments.faults import MachineFault, out_of_memory_kills
from neatbots.tournaments.fixtures import Fixture, TournamentFormat
from neatbots.tournaments.folder import SavedForfeit, SavedMatch, TournamentFolder
from neatbots.tournaments.options import TournamentOptions
from neatbots.tournaments.processes.limits import ProcessLimits
from neatbots.tournaments.seating import FAULTS, Seating

T = TypeVar("T")
USUAL_SEAT = Seat({})
ATTEMPTS = 3
PAUSE_SECONDS = 1.0  # This gives another match time to free the disk or the memory.


class ImportResult(NamedTuple):
    """The outcome of importing an entrant's script on trial."""

    forfeit: SavedForfeit | None
    # For a plugin, this has the `bots` that it defines, the `files` that it imports, and `has_parts`.
    found: dict[str, Any]


def _retry_machine_faults(attempt: Callable[[], tuple[Seating, T]]) -> tuple[Seating, T]:
    """Repeat an attempt while the machine may be at fault, and raise `MachineFault` if that persists.

    If a process is killed every time while the machine has enough memory, the entrant is to blame.
    """
    kills_before = out_of_memory_kills()
    for number in range(ATTEMPTS):
        if number:
            time.sleep(PAUSE_SECONDS)
        seating, result = attempt()
        if not seating.machine_fault and not seating.was_killed:
            return seating, result
    if seating.machine_fault:
        raise seating.machine_fault
    if seating.forfeit and out_of_memory_kills() > kills_before:
        raise MachineFault(
            f"the machine keeps running out of memory while {seating.forfeit.name} plays; use fewer `workers=`, or a "
            "`memory=` that the machine can give"
        )
    return seating, result


def try_import(entrant: Entrant, limits: ProcessLimits, scratch: Path) -> ImportResult:
    """Import an entrant's script, without playing."""

    def attempt() -> tuple[Seating, dict[str, Any]]:
        with closing(Seating([entrant], limits, scratch)) as seating:
            try:
                return seating, seating.start(0, None, 0).greeting()
            except FAULTS as fault:
                seating.fail(0, fault)
                return seating, {}

    seating, found = _retry_machine_faults(attempt)
    return ImportResult(seating.forfeit, found)


@dataclass(frozen=True)
class MatchJob:
    """All that a worker needs to play one match and save it."""

    key: str
    fixture: Fixture
    entrants: tuple[Entrant, ...]
    forfeit_keys: tuple[str, ...]
    rules: TournamentFormat
    options: TournamentOptions
    folder: TournamentFolder

    @property
    def keeps_replay(self) -> bool:
        """Whether the match is one of its pair's first few, whose replays are saved."""
        return self.fixture.number < self.options.replays

    def match(self) -> Match:
        """Build the match, with each seat named after its entrant. A submitted bot file gets the standard body."""
        match = self.rules.match(self.fixture, {entrant.name: entrant.as_bot() for entrant in self.entrants})
        seats = []
        for entrant, seat in zip(self.by_seat(match), match.seats):
            if entrant.has_usual_body:
                seat = replace(seat, speed=USUAL_SEAT.speed, health=USUAL_SEAT.health, loadout=())
            seats.append(replace(seat, name=entrant.name))
        return replace(match, seats=numbered(seats))

    def by_seat(self, match: Match) -> list[Entrant]:
        """Return the entrant in each seat of the match. In a team game, each entrant has several seats."""
        return [entrant for entrant in self.entrants for _ in range(len(match.seats) // len(self.entrants))]


class _Played(NamedTuple):
    replay: Replay | None
    result: SavedMatch | None  # A match that was broken off has none.


def _play(job: MatchJob, with_replay: bool) -> tuple[Seating, _Played]:
    match = job.match()
    with closing(Seating(job.by_seat(match), job.options.limits, job.folder.scratch)) as seating:
        if any(entrant.command for entrant in job.entrants):
            return seating, _play_on_mock(job, match, seating)
        session = (SimSession if with_replay else UnwatchedSession)(load_level(match.map), [match], seating.players())
        replay = film(session) if with_replay else None
        for _ in range(math.ceil(match.seconds)):
            if not seating.has_failed:
                session.advance(1.0)
        result = session.result()
        return seating, _Played(replay, saved_match(job.fixture, result.tallies, result.team_scores))


def _play_on_mock(job: MatchJob, match: Match, seating: Seating) -> _Played:
    from neatbots.tournaments.hosted_match import play_hosted  # Only programs need Twisted.

    replay = play_hosted(match, seating, job.options.speed)
    if seating.has_failed:
        return _Played(replay, None)
    last = replay.frames[-1]
    team_scores = last.game_status.team_scores if last.game_status else ()
    return _Played(replay, saved_match(job.fixture, last.poses, team_scores))


def _without_debugger(job: MatchJob) -> MatchJob:
    entrants = [replace(one, script=one.script and one.script._replace(may_debug=False)) for one in job.entrants]
    return replace(job, entrants=tuple(entrants))


def referee(job: MatchJob) -> bool:
    """Play a match, and save its result or its forfeit. Return False without playing if an entrant is already out."""
    folder = job.folder
    names = list(job.fixture.names)
    if any(map(folder.forfeits.get, job.forfeit_keys)):
        return False
    seating, (replay, result) = _retry_machine_faults(lambda: _play(job, job.keeps_replay))
    forfeit = seating.forfeit
    if forfeit:
        if job.options.replays and not replay:  # Play again to record it: a script fails the same way.
            replay = _play(_without_debugger(job), with_replay=True)[1].replay
        forfeit.names = names
        forfeit.map = job.fixture.map
        if replay and replay.frames:
            last = replay.frames[-1]
            replay.frames[-1] = last._replace(logs=(*last.logs, *seating.last_words))
            folder.save_replay(job.key, names, replay)
            forfeit.match = job.key
        folder.forfeits.put(job.forfeit_keys[names.index(forfeit.name)], forfeit)
    elif result:
        if job.keeps_replay and replay:
            folder.save_replay(job.key, names, replay)
        result.printed = seating.printed
        folder.matches.put(job.key, result)
    return True


def saved_match(fixture: Fixture, tallies: Array, team_scores: Sequence[int]) -> SavedMatch:
    """Build a match's result from the seats' `tallies`. In a team game the scores are `team_scores`, red first."""
    scores = list(team_scores) or tallies["score"].tolist()
    deaths = tallies["deaths"].reshape(len(fixture.names), -1).sum(axis=1).tolist()
    map_name = PurePath(fixture.map).name
    return SavedMatch(names=list(fixture.names), map=map_name, seed=fixture.seed, scores=scores, deaths=deaths)
