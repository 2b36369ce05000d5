"""The two ways to score a generation: in separate matches, or in one match during which genomes are replaced."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from evolution.optimiser import Genome, Optimiser, Scores
from evolution.rtneat import RealTimeNeat
from gamebots_client.kernels.records import Array
from gamebots_client.kernels.rng import derive_seed
from gamebots_client.play.match import Result
from neatbots.arenas.arena import Arena
from neatbots.fitness import score
from neatbots.training.scheduling import Schedule

DECIMALS = 4
RATE_SECONDS = 60.0  # in a continuous match, scores are per this much of a genome's life


class Scored(NamedTuple):
    scores: list[Scores]
    game_seconds: float
    late_ticks: int


def _per_genome(columns: dict[str, Array]) -> list[Scores]:
    rows = zip(*[np.round(column, DECIMALS).tolist() for column in columns.values()])
    return [dict(zip(columns, row)) for row in rows]


def score_population(optimiser: Optimiser, schedule: Schedule, arena: Arena) -> Scored:
    if isinstance(optimiser, RealTimeNeat):
        return score_continuously(optimiser, schedule, arena)
    return score_in_matches(optimiser.ask(), schedule, arena)


def score_in_matches(genomes: Sequence[Genome], schedule: Schedule, arena: Arena) -> Scored:
    fixtures = schedule.rounds(genomes)
    results = dict(arena.play([match for _, match in fixtures]))
    totals: dict[str, Array] = {}
    played = np.zeros(len(genomes))
    for number, (places, _) in enumerate(fixtures):  # in their own order, since sums depend on it
        played[places] += 1
        for name, column in score(results[number], schedule.config.fitness).items():
            totals.setdefault(name, np.zeros(len(genomes)))[places] += column[: len(places)]
    scores = _per_genome({name: total / played for name, total in totals.items()})
    return Scored(
        scores, sum(match.seconds for _, match in fixtures), sum(result.late_ticks for result in results.values())
    )


def score_continuously(optimiser: RealTimeNeat, schedule: Schedule, arena: Arena) -> Scored:
    config, rules = schedule.config, schedule.config.population
    match = schedule.match(optimiser.ask())
    born_at, now = np.zeros(rules.size), 0.0
    with closing(arena.open(match)) as session:
        at_birth = np.zeros_like(session.result().tallies)
        while True:
            span = min(rules.replace_every, match.seconds - now)
            session.advance(span)
            now += span
            result = session.result()
            rates = _rates(result, at_birth, np.maximum(now - born_at, rules.least_age), config.fitness)
            if now >= match.seconds:
                return Scored(_per_genome(rates), match.seconds, result.late_ticks)
            judged = {
                place: float(rates["fitness"][place])
                for place in np.flatnonzero(now - born_at >= rules.least_age).tolist()
            }
            # With few to compare, the worst of them may well be a good one.
            if len(judged) > rules.size // 2:
                place, child = optimiser.replace_worst(judged)
                session.replace(place, config.layout().describe(child), derive_seed(match.seed, child["id"]))
                born_at[place], at_birth[place] = now, result.tallies[place]


def _rates(result: Result, at_birth: Array, ages: Array, weights: dict[str, float]) -> dict[str, Array]:
    since = result.tallies.copy()
    for name in since.dtype.names:
        since[name] -= at_birth[name]
    columns = score(replace(result, tallies=since), weights)
    return {
        name: column[: len(ages)] * (1.0 if name == "accuracy" else RATE_SECONDS / ages)
        for name, column in columns.items()
    }
