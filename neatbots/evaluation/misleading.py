"""Tests whether a team gains by playing together, in matches against a copy of itself that is misled about its team.

Each bot of the misled copy is shown the teammates, and hears the calls, that its seat has at the same moment in another
match. Those inputs look like any others, but say nothing about its own match. A team that ignores its teammates is not
harmed, and so wins about half of the time.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gamebots_client.kernels.jit import kernel
from gamebots_client.kernels.records import Array
from gamebots_client.kernels.rng import derive_seed
from gamebots_client.kernels.vectors import vec
from gamebots_client.play.flag_stats import has_teammate_near
from gamebots_client.play.flags import is_carrier
from gamebots_client.play.match import Match, Result
from gamebots_sim.maps.loading import load_level
from gamebots_sim.session import UnwatchedSession
from neatbots.arenas.batches import groups_by_map
from neatbots.arenas.simulator import SimArena
from neatbots.estimates import SHARE, share_of
from neatbots.evaluation.playing import matches_of, own_score_first, win_of
from neatbots.evaluation.teamwork import MisledResult, rate_of
from neatbots.players.bot_files import Bot
from neatbots.players.composite import CompositePlayer
from neatbots.players.match_settings import MatchSettings

CARRYING, ESCORTED, ESCORTED_BY_CHANCE = range(3)


class _MisledMatch(NamedTuple):
    """The outcome of a match in which the team of the first seat met a misled team."""

    result: Result
    # The ticks in which a bot of the first team carried the flag, those in which it had an escort, and those in which
    # it would have had one if its teammates had been where they were in the other match.
    ticks: list[int]


def against_misled_copy(
    bot: Bot, settings: MatchSettings, arena: SimArena, on_match: Callable[[], None]
) -> MisledResult:
    """Play a team against its misled copy, in the matches that `settings` describes. Both have the same size."""
    matches = matches_of(bot, bot, replace(settings, opponents=settings.team_size), arena)
    played = _play_misled(matches, arena, on_match)
    wins = [win_of(match.result) for match in played]
    own_score, other_score = np.mean([own_score_first(match.result) for match in played], axis=0).tolist()
    ticks = np.array([match.ticks for match in played]).T
    return MisledResult(
        won=wins.count(1.0),
        drawn=wins.count(0.5),
        lost=wins.count(0.0),
        win_rate=share_of(wins),
        team_scores=(own_score, other_score),
        escorted=rate_of(ticks[ESCORTED], ticks[CARRYING], SHARE),
        escorted_by_chance=rate_of(ticks[ESCORTED_BY_CHANCE], ticks[CARRYING], SHARE),
    )


def _play_misled(matches: Sequence[Match], arena: SimArena, on_match: Callable[[], None]) -> list[_MisledMatch]:
    """Play matches of two teams, in each of which the second team is misled, and return the outcomes in order."""
    arena.compile(matches[0])
    batches = [batch for group in groups_by_map(matches) for batch in group.batches(2 * arena.workers)]
    outcomes: dict[int, _MisledMatch] = {}
    for first in range(0, len(batches), arena.workers):
        together = batches[first : first + arena.workers]
        wait = arena.begin(_play_batch, [[matches[number] for number in batch] for batch in together])
        for batch, played in zip(together, wait()):
            for number, outcome in zip(batch, played):
                outcomes[number] = outcome
                on_match()
    return [outcomes[number] for number in range(len(matches))]


def _play_batch(matches: Sequence[Match]) -> list[_MisledMatch]:
    """Play matches with the same number of seats on one level, each beside an ordinary match with another seed."""
    others = [replace(match, seed=derive_seed(match.seed, "another match")) for match in matches]
    session = UnwatchedSession(load_level(matches[0].map), [*matches, *others], CompositePlayer)
    is_misled = np.array([team != match.teams[0] for match in matches for team in match.teams])
    ticks = np.zeros((len(matches), 3), np.int64)
    seen = session.observe()
    while not session.finished:
        _mislead(seen.percepts, is_misled, len(matches[0].seats), ticks)
        seen = session.step()
    return [_MisledMatch(session.result(number), counts) for number, counts in enumerate(ticks.tolist())]


@kernel
def _mislead(percepts: Array, is_misled: Array, seats: int, ticks: Array) -> None:
    """Give the marked rows the teammates and calls of the same rows in the second half of `percepts`."""
    for row in range(len(is_misled)):
        percept, other = percepts[row], percepts[len(is_misled) + row]
        if is_misled[row]:
            percept.teammate_count, percept.call_count = other.teammate_count, other.call_count
            for number in range(other.teammate_count):
                percept.teammates[number] = other.teammates[number]
            for number in range(other.call_count):
                percept.calls[number] = other.calls[number]
        elif percept.alive and is_carrier(percept):
            match, seat = row // seats, row % seats
            here, first = vec(percept.location), row - seat
            ticks[match, CARRYING] += 1
            ticks[match, ESCORTED] += has_teammate_near(percepts[first : first + seats], seat, here)
            first += len(is_misled)
            ticks[match, ESCORTED_BY_CHANCE] += has_teammate_near(percepts[first : first + seats], seat, here)
