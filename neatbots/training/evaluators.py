"""The two ways to score a generation: in separate matches, or in one match during which genomes are replaced."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import replace
from typing import NamedTuple, TypeVar, cast

import numpy as np

from evolution.optimiser import ContinuousOptimiser, Genome, GenomeOptimiser, Scores
from gamebots_client.errors import ConnectionLost, ServerFull, TimedOut
from gamebots_client.kernels.records import Array
from gamebots_client.kernels.rng import derive_seed
from gamebots_client.play.match import Match, Result
from gamebots_client.play.percepts import MAX_PLAYERS
from neatbots.arenas.arena import Arena
from neatbots.fitness import HUMANNESS, measure_terms, weigh
from neatbots.training.judged_alone import humanness_of
from neatbots.training.scheduling import Schedule

log = logging.getLogger(__name__)

Outcome = TypeVar("Outcome")
DECIMALS = 4
MOST_SPOILED = 5  # Training ends when more continuous matches than this are spoiled in a row.
RATE_SECONDS = 60.0  # In a continuous match, scores are per this much of a genome's life.


class Played(NamedTuple):
    """A match that has been played, with its result."""

    match: Match
    result: Result
    genomes: int  # The number of seats, from the first, that the population's genomes took.


class Scored(NamedTuple):
    """Each genome's scores for a generation, with the matches that they came from."""

    scores: list[Scores]
    played: list[Played]

    @property
    def game_seconds(self) -> float:
        """The total length of the matches, in game seconds."""
        return sum(one.match.seconds for one in self.played)

    @property
    def late_ticks(self) -> int:
        """The number of orders that reached a server more than a tick late."""
        return sum(one.result.late_ticks for one in self.played)


class Evaluator:
    """Scores the genomes that an optimiser asks for, in the optimiser's order."""

    def __init__(self, arena: Arena) -> None:
        self._arena = arena
        self._room = MAX_PLAYERS

    def in_separate_matches(self, optimiser: GenomeOptimiser, schedule: Schedule) -> Scored:
        """Score a generation in ordinary matches, which are made smaller if a server has too little room.

        A match that a fault spoils is played again by the arena.
        """
        while True:
            try:
                return score_in_matches(optimiser.ask(), replace(schedule, room=self._room), self._arena)
            except ServerFull as full:
                genomes = replace(schedule, room=full.room).room_for_genomes
                if full.room >= self._room or genomes < 1:
                    raise
                self._room = full.room
                log.warning(
                    "%s. Until then, matches have %d genomes, so a generation takes more matches", full, genomes
                )

    def in_one_match(self, optimiser: GenomeOptimiser, schedule: Schedule) -> Scored:
        """Score a generation in one match, during which the optimiser replaces genomes.

        If a fault spoils the match, it starts again with the genomes that are living by then.
        """
        continuous = cast(ContinuousOptimiser, optimiser)
        for _ in range(MOST_SPOILED):
            try:
                return _score_continuously(continuous, schedule, self._arena)
            except (ConnectionLost, TimedOut) as fault:
                log.warning("%s. Starting the match again", str(fault).rstrip("?."))
        return _score_continuously(continuous, schedule, self._arena)


def in_order(finished: Iterable[tuple[int, Outcome]], on_each: Callable[[], None] = lambda: None) -> list[Outcome]:
    """Collect numbered outcomes, which arrive in any order, and return them sorted by their numbers."""
    outcomes = {}
    for number, outcome in finished:
        outcomes[number] = outcome
        on_each()
    return [outcomes[number] for number in sorted(outcomes)]


def _per_genome(columns: dict[str, Array]) -> list[Scores]:
    rows = zip(*[np.round(column, DECIMALS).tolist() for column in columns.values()])
    return [dict(zip(columns, row)) for row in rows]


def score_in_matches(genomes: Sequence[Genome], schedule: Schedule, arena: Arena) -> Scored:
    """Play a generation's matches, and return each genome's mean scores."""
    places, matches = zip(*schedule.rounds(genomes))
    results = in_order(arena.play(matches))
    if HUMANNESS in schedule.config.fitness:
        humanness = humanness_of(genomes, schedule, arena)
        for number, own in enumerate(places):
            by_seat = np.pad(humanness[own], (0, len(matches[number].seats) - len(own)))
            results[number] = replace(results[number], humanness=by_seat)
    scores = _mean_scores(list(zip(places, results)), schedule.config.fitness)
    return Scored(scores, [Played(match, result, len(own)) for match, result, own in zip(matches, results, places)])


def _mean_scores(matches: Sequence[tuple[list[int], Result]], weights: dict[str, float]) -> list[Scores]:
    """Return each genome's mean scores. Each result comes with the indices of the genomes in its first seats.

    All seats are weighed together, so that a term's NaN counts as worse than its values in every other match too.
    Rounding makes the sums depend on the order of the matches.
    """
    columns = defaultdict[str, list[Array]](list)
    for places, result in matches:
        for name, column in measure_terms(result, weights).items():
            columns[name].append(column[: len(places)])
    seats = weigh({name: np.concatenate(parts) for name, parts in columns.items()}, weights)
    owners = np.concatenate([places for places, _ in matches])  # In a team one genome has several seats.
    return _per_genome({name: np.bincount(owners, column) / np.bincount(owners) for name, column in seats.items()})


def _score_continuously(optimiser: ContinuousOptimiser, schedule: Schedule, arena: Arena) -> Scored:
    config = schedule.config
    rules = config.population
    match = schedule.match(optimiser.ask())
    born_at = np.zeros(rules.size)
    now = 0.0
    with closing(arena.open(match)) as session:
        at_birth = np.zeros_like(session.result().tallies)
        while True:
            span = min(rules.replace_every, match.seconds - now)
            session.advance(span)
            now += span
            result = session.result()
            rates = _rates(result, at_birth, np.maximum(now - born_at, rules.least_age), config.fitness)
            if now >= match.seconds:
                return Scored(_per_genome(rates), [Played(match, result, rules.size)])
            old_enough = np.flatnonzero(now - born_at >= rules.least_age).tolist()
            judged = {place: float(rates["fitness"][place]) for place in old_enough}
            # With few to compare, the worst of them may well be a good one.
            if len(judged) > rules.size // 2:
                place, child = optimiser.replace_worst(judged)
                session.replace(place, config.layout().describe(child), derive_seed(match.seed, child["id"]))
                born_at[place] = now
                at_birth[place] = result.tallies[place]


def _rates(result: Result, at_birth: Array, ages: Array, weights: dict[str, float]) -> dict[str, Array]:
    since = result.tallies.copy()
    for name in since.dtype.names:
        since[name] -= at_birth[name]
    terms = measure_terms(replace(result, tallies=since), weights)
    terms = {name: column[: len(ages)] for name, column in terms.items()}
    scale = RATE_SECONDS / ages
    if any(np.isnan(column).any() for column in terms.values()):
        # The worst value is found among the rates, since a total shrinks with the genome's age.
        rates = weigh({name: column * scale for name, column in terms.items()}, weights)
    else:
        rates = {name: column * scale for name, column in weigh(terms, weights).items()}
    return rates | {"accuracy": np.nan_to_num(terms["accuracy"])}  # Accuracy is a share, and does not become a rate.
