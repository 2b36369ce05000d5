"""The two ways to score a generation: in separate matches, or in one match during which genomes are replaced."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import accumulate
from typing import NamedTuple, TypeVar, cast

import numpy as np

from evolution.optimiser import ContinuousOptimiser, Genome, GenomeOptimiser, GradualBreeder, Scores
from gamebots_client.errors import ConnectionLost, ServerFull, TimedOut
from gamebots_client.kernels.records import Array
from gamebots_client.kernels.rng import derive_seed
from gamebots_client.play.match import Match, Result
from gamebots_client.play.percepts import MAX_PLAYERS
from neatbots.arenas.arena import Arena
from neatbots.arenas.batches import MatchGroup
from neatbots.arenas.simulator import SimArena
from neatbots.fitness import ALWAYS_SCORED, HUMANNESS, is_of_one_seat, measure_terms, weigh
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

    def begin(self, optimiser: GenomeOptimiser, schedule: Schedule) -> Callable[[], Scored]:
        """Start scoring a generation, and return the function that finishes it.

        Any workers get their matches now, each as soon as its genomes are bred. Other work waits for that function.
        """
        if schedule.config.population.kind.continuous:
            return partial(self.in_one_match, optimiser, schedule)
        if isinstance(self._arena, SimArena) and isinstance(optimiser, GradualBreeder):
            return _begin_while_breeding(optimiser, schedule, self._arena)
        return partial(self.in_separate_matches, optimiser, schedule)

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
    return _scored(genomes, places, matches, in_order(arena.play(matches)), schedule, arena)


def _begin_while_breeding(optimiser: GradualBreeder, schedule: Schedule, arena: SimArena) -> Callable[[], Scored]:
    """Do what `score_in_matches` does, but breed each genome only when its first match is to be played."""
    rounds = schedule.pairings(optimiser.size)
    pairings = [one for of_round in rounds for one in of_round]
    matches: dict[int, Match] = {}

    def make(numbers: Sequence[int]) -> list[Match]:
        genomes = iter(optimiser.ask_for([place for number in numbers for place in pairings[number].places]))
        for number in numbers:
            places, round_number, seed_number = pairings[number]
            matches[number] = schedule.match([next(genomes) for _ in places], round_number, seed_number)
        return [matches[number] for number in numbers]

    groups = []
    for of_round, end in zip(rounds, accumulate(map(len, rounds))):
        numbers = range(end - len(of_round), end)
        groups.append(MatchGroup.of(numbers, make(numbers[:1])))
    playing = arena.start(groups, make)

    def finish() -> Scored:
        genomes = optimiser.ask_for(range(optimiser.size))
        optimiser.breed()
        results = in_order(playing)
        places = [one.places for one in pairings]
        return _scored(genomes, places, [matches[number] for number in sorted(matches)], results, schedule, arena)

    return finish


def _scored(
    genomes: Sequence[Genome],
    places: Sequence[list[int]],
    matches: Sequence[Match],
    results: list[Result],
    schedule: Schedule,
    arena: Arena,
) -> Scored:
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
    seats = weigh(_measure_own_seats(matches, weights), weights)
    owners = np.concatenate([places for places, _ in matches])  # In a team one genome has several seats.
    return _per_genome({name: np.bincount(owners, column) / np.bincount(owners) for name, column in seats.items()})


def _measure_own_seats(matches: Sequence[tuple[list[int], Result]], weights: dict[str, float]) -> dict[str, Array]:
    """Return each term's value for the genomes' seats in all these matches, measured at once if possible."""
    first = matches[0][1]
    if all(map(is_of_one_seat, (*weights, *ALWAYS_SCORED))) and all(
        one.nav_points == first.nav_points for _, one in matches
    ):
        rows = b"".join(result.tallies[: len(places)].tobytes() for places, result in matches)
        return measure_terms(replace(first, tallies=np.frombuffer(rows, first.tallies.dtype)), weights)
    columns = defaultdict[str, list[Array]](list)
    for places, result in matches:
        for name, column in measure_terms(result, weights).items():
            columns[name].append(column[: len(places)])
    return {name: np.concatenate(parts) for name, parts in columns.items()}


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
