"""Fitness terms: named numbers per seat of a match. Fitness is their weighted sum."""

from collections.abc import Callable, Mapping
from functools import partial

import numpy as np

from gamebots_client.kernels.records import Array
from gamebots_client.play import tallies
from gamebots_client.play.match import Result

__all__ = ["TERMS", "fitness_term", "score"]

Term = Callable[[Result], Array]


def _tally(name: str, result: Result) -> Array:
    column: Array = result.tallies[name]
    return column


TERMS: dict[str, Term] = {name: partial(_tally, name) for name in (*tallies.EVENT_COUNTS, *tallies.AMOUNTS)}


def fitness_term(term: Term) -> Term:
    """Lists a function of a match's result under its own name."""
    TERMS[term.__name__] = term
    return term


@fitness_term
def misses(result: Result) -> Array:
    missed: Array = result.tallies["firing_ticks"] - result.tallies["hitting_ticks"]
    return missed


@fitness_term
def accuracy(result: Result) -> Array:
    return tallies.accuracy(result.tallies)


@fitness_term
def pickups(result: Result) -> Array:
    return tallies.pickups(result.tallies)


@fitness_term
def map_visited(result: Result) -> Array:
    share: Array = result.tallies["points_visited"] / result.nav_points
    return share


def score(result: Result, weights: Mapping[str, float]) -> dict[str, Array]:
    """Each seat's fitness, the terms that make it up, and a few that are always worth seeing."""
    terms = {
        name: np.asarray(TERMS[name](result), float) for name in (*weights, "frags", "deaths", "shots", "accuracy")
    }
    fitness = sum((weight * terms[name] for name, weight in weights.items()), np.zeros(len(result.tallies)))
    return {"fitness": np.nan_to_num(fitness, posinf=0.0, neginf=0.0)} | terms
