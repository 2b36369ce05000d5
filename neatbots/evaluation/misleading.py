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
from neatbots.players.composite import CompositePlayer

CARRYING, ESCORTED, ESCORTED_BY_CHANCE = range(3)


class MisledMatch(NamedTuple):
    """The outcome of a match in which the team of the first seat met a misled team."""

    result: Result
    # The ticks in which a bot of the first team carried the flag, those in which it had an escort, and those in which
    # it would have had one if its teammates had been where they were in the other match.
    ticks: tuple[int, int, int]


def play_misled(matches: Sequence[Match], arena: SimArena, on_match: Callable[[], None]) -> list[MisledMatch]:
    """Play matches of two teams, in each of which the second team is misled, and return the outcomes in order."""
    arena.compile(matches[0])
    batches = [batch for group in groups_by_map(matches) for batch in group.batches(2 * arena.workers)]
    outcomes: dict[int, MisledMatch] = {}
    for first in range(0, len(batches), arena.workers):
        together = batches[first : first + arena.workers]
        wait = arena.begin(_play_batch, [[matches[number] for number in batch] for batch in together])
        for batch, played in zip(together, wait()):
            for number, outcome in zip(batch, played):
                outcomes[number] = outcome
                on_match()
    return [outcomes[number] for number in range(len(matches))]


def _play_batch(matches: Sequence[Match]) -> list[MisledMatch]:
    """Play matches with the same number of seats on one level, each beside an ordinary match with another seed."""
    others = [replace(match, seed=derive_seed(match.seed, "another match")) for match in matches]
    session = UnwatchedSession(load_level(matches[0].map), [*matches, *others], CompositePlayer)
    is_misled = np.array([team != match.teams[0] for match in matches for team in match.teams])
    ticks = np.zeros((len(matches), 3), np.int64)
    seen = session.observe()
    while not session.finished:
        _mislead(seen.percepts, is_misled, len(matches[0].seats), ticks)
        seen = session.step()
    return [MisledMatch(session.result(number), tuple(counts)) for number, counts in enumerate(ticks.tolist())]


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
