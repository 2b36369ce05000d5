"""Plays one match between entrants, or tries one entrant's import. Both are done in a worker process."""

import math
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path, PurePath
from typing import Any, NamedTuple, TypeVar

import numpy as np

from gamebots_client.kernels.records import Array
from gamebots_client.play.match import Match, Seat
from gamebots_sim.maps.loading import load_level
from gamebots_sim.session import SimSession, UnwatchedSession
from neatbots.players.lineups import numbered
from neatbots.recordings.replays.filming import film
from neatbots.recordings.replays.replay import Replay
from neatbots.tournaments.entrant import Entrant
from neatbots.tournaments.fixtures import Fixture, TournamentFormat
from neatbots.tournaments.folder import Forfeited, SavedMatch, TournamentFolder
from neatbots.tournaments.processes.faults import MachineFault, out_of_memory_kills
from neatbots.tournaments.processes.limits import ProcessLimits
from neatbots.tournaments.seating import FAULTS, Seating
from neatbots.tournaments.standings import outcome_of

T = TypeVar("T")
USUAL = Seat({})
ATTEMPTS = 3
PAUSE_SECONDS = 1.0  # This gives another match time to free the disk or the memory.


class Survey(NamedTuple):
    forfeit: str | None
    printed: str
    # For a plugin, this has the `bots` that it defines, the `files` that it imports, and `has_parts`.
    found: dict[str, Any]


def _tried_fairly(attempt: Callable[[], tuple[Seating, T]]) -> tuple[Seating, T]:
    """Try again while the machine may be at fault. Raises MachineFault if it stays so.

    A process that is killed every time, while the machine has memory, has brought that on itself.
    """
    kills_before = out_of_memory_kills()
    for number in range(ATTEMPTS):
        if number:
            time.sleep(PAUSE_SECONDS)
        seating, result = attempt()
        if not seating.machine_fault and not (seating.failure and seating.failure.was_killed):
            return seating, result
    if seating.machine_fault:
        raise seating.machine_fault
    if seating.failure and out_of_memory_kills() > kills_before:
        raise MachineFault(
            f"the machine keeps running out of memory while {seating.failure.name} plays; use fewer --workers, or a "
            "--memory that the machine can give"
        )
    return seating, result


def survey(job: tuple[Entrant, ProcessLimits, Path]) -> Survey:
    """Import an entrant's script, without playing."""
    entrant, limits, scratch = job

    def attempt() -> tuple[Seating, dict[str, Any]]:
        with closing(Seating([entrant], limits, scratch)) as seating:
            try:
                return seating, seating.start(0, None, 0).greeting()
            except FAULTS as fault:
                seating.fail(0, fault)
                return seating, {}

    seating, found = _tried_fairly(attempt)
    return Survey(seating.failure.cause if seating.failure else None, seating.printed.get(entrant.name, ""), found)


@dataclass(frozen=True)
class MatchJob:
    key: str
    fixture: Fixture
    entrants: tuple[Entrant, ...]
    forfeit_keys: tuple[str, ...]
    rules: TournamentFormat
    limits: ProcessLimits
    speed: float
    replays: int
    folder: TournamentFolder

    @property
    def filmed(self) -> bool:
        return self.fixture.number < self.replays

    def match(self) -> Match:
        match = self.rules.match(self.fixture, {entrant.name: entrant.as_bot() for entrant in self.entrants})
        seats = []
        for entrant, seat in zip(self.by_seat(match), match.seats):
            body: dict[str, Any] = (
                {"speed": USUAL.speed, "health": USUAL.health, "loadout": ()} if entrant.has_usual_body else {}
            )
            seats.append(replace(seat, name=entrant.name, **body))
        return replace(match, seats=numbered(seats))

    def by_seat(self, match: Match) -> list[Entrant]:
        return [entrant for entrant in self.entrants for _ in range(len(match.seats) // len(self.entrants))]


class _Record(NamedTuple):
    replay: Replay | None
    figures: Array  # This has each seat's score and deaths.


def _play(job: MatchJob, filmed: bool) -> tuple[Seating, _Record]:
    match = job.match()
    with closing(Seating(job.by_seat(match), job.limits, job.folder.scratch)) as seating:
        if any(entrant.command for entrant in job.entrants):
            from neatbots.tournaments.hosted_match import play_hosted

            hosted = play_hosted(match, seating, job.speed)
            return seating, _Record(hosted, hosted.frames[-1].poses if hosted.frames else np.zeros(0))
        session = (SimSession if filmed else UnwatchedSession)(load_level(match.map), [match], seating.players())
        replay = film(session) if filmed else None
        for _ in range(math.ceil(match.seconds)):
            if not seating.has_failed:
                session.advance(1.0)
        return seating, _Record(replay, session.result().tallies)


def referee(job: MatchJob) -> bool:
    """Saves the match or the forfeit. Returns False, and plays nothing, if one of its entrants is out already."""
    folder, names, venue = job.folder, list(job.fixture.names), PurePath(job.fixture.map).name
    if any(map(folder.forfeited, job.forfeit_keys)):
        return False
    seating, (replay, figures) = _tried_fairly(lambda: _play(job, job.filmed))
    if failure := seating.failure:
        if job.replays and not replay:  # A script fails in the same way again, and this time the match is filmed.
            replay = _play(job, True)[1].replay
        printed = seating.printed.get(failure.name, "")
        forfeited = Forfeited(name=failure.name, cause=failure.cause, printed=printed, names=names, map=job.fixture.map)
        if replay and replay.frames:
            folder.save_replay(job.key, names, replay)
            forfeited.match = job.key
        folder.save_forfeited(job.forfeit_keys[names.index(failure.name)], forfeited)
        return True
    if job.filmed and replay:
        folder.save_replay(job.key, names, replay)
    _, scores, deaths = outcome_of(job.fixture, figures["score"], figures["deaths"])
    played = SavedMatch(
        names=names, map=venue, seed=job.fixture.seed, scores=scores, deaths=deaths, printed=seating.printed
    )
    folder.save_played(job.key, played)
    return True
