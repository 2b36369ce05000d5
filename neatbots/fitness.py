"""Fitness terms: named numbers per seat of a match. Fitness is their weighted sum."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from gamebots_client.errors import PlayerError
from gamebots_client.kernels.records import Array
from gamebots_client.level.catalogue import FULL_HEALTH
from gamebots_client.play import tallies
from gamebots_client.play.guards import warn_once
from gamebots_client.play.match import Result

Term = Callable[[Result], Array]

HUMANNESS = "humanness"
ALWAYS_SCORED = ("frags", "deaths", "shots", "accuracy")  # These are worth seeing, whatever the fitness is made of.
LARGEST_VALUE = 1e100  # Anything larger counts as infinite, since sums and squares of it would overflow.
# Where a term gives no number, it is worse than the worst by this share of its largest value, or by the least margin.
GAP_MARGIN = 0.01
LEAST_GAP_MARGIN = 0.001  # Saved scores have four decimals.


def _tally(name: str, result: Result) -> Array:
    return result.tallies[name]


TERMS: dict[str, Term] = {name: partial(_tally, name) for name in (*tallies.EVENT_COUNTS, *tallies.AMOUNTS)}


def fitness_term(term: Term) -> Term:
    """Register a function as a fitness term, under its own name. It takes a match's result, and rates each seat."""
    TERMS[term.__name__] = term
    return term


@fitness_term
def misses(result: Result) -> Array:
    return result.tallies["firing_ticks"] - result.tallies["hitting_ticks"]


@fitness_term
def accuracy(result: Result) -> Array:
    return tallies.accuracy(result.tallies)


@fitness_term
def pickups(result: Result) -> Array:
    return tallies.pickups(result.tallies)


@fitness_term
def map_visited(result: Result) -> Array:
    return result.tallies["points_visited"] / result.nav_points


@fitness_term
def kill_damage(result: Result) -> Array:
    """100 for each frag, and the damage since the last one, which fell short of a kill."""
    return FULL_HEALTH * result.tallies["frags"] + np.minimum(result.tallies["damage_since_frag"], FULL_HEALTH - 1)


@fitness_term
def death_damage(result: Result) -> Array:
    """100 for each death, and what its health lacks of 100 at the end."""
    return FULL_HEALTH * result.tallies["deaths"] + np.maximum(FULL_HEALTH - result.tallies["health"], 0)


@fitness_term
def hits_per_shot(result: Result) -> Array:
    return result.tallies["hits"] / np.maximum(result.tallies["shots"], 1)


@fitness_term
def life_seconds(result: Result) -> Array:
    """The mean length of its lives."""
    return result.tallies["seconds"] / (result.tallies["deaths"] + 1)


@fitness_term
def health_margin(result: Result) -> Array:
    """This is its health less the others' mean when the first player died. The game bounds it by 199 either way."""
    health = result.tallies["fight_health"]
    return health - (health.sum() - health) / max(len(health) - 1, 1)


@fitness_term
def fight_won(result: Result) -> Array:
    return (result.tallies["fight_health"] > 0) & (result.tallies["deaths_seen"] > 0)


@fitness_term
def humanness(result: Result) -> Array:
    """Its chance of passing for a person when it plays alone. One half means that the judge cannot tell."""
    return np.zeros(len(result.tallies)) if result.humanness is None else result.humanness


def _team_total(name: str, result: Result) -> Array:
    """Return the sum of a tally over each seat's team. In deathmatch each player is a team of its own."""
    teams = np.array(result.teams or range(len(result.tallies)))
    return np.bincount(teams, result.tallies[name])[teams]


for _name in ("frags", "deaths", "damage_dealt", "gathered", "spent"):
    TERMS[f"team_{_name}"] = partial(_team_total, _name)


@fitness_term
def team_score(result: Result) -> Array:
    """The score that the game gives its team. In deathmatch it is its own."""
    return np.take(result.team_scores, result.teams) if result.teams else _tally("score", result)


@fitness_term
def team_lead(result: Result) -> Array:
    """Its team's score less the other team's."""
    if not result.teams:
        return np.zeros(len(result.tallies))
    return 2 * team_score(result) - sum(result.team_scores)


@fitness_term
def team_won(result: Result) -> Array:
    if not result.teams:
        return np.zeros(len(result.tallies))
    return np.array([team == result.winner for team in result.teams])


_BUILT_IN = dict(TERMS)
_TEAM_TERMS = {name for name in TERMS if name.startswith("team_")} - {"team_kills"}
_OF_WHOLE_MATCH = {"health_margin", HUMANNESS, *_TEAM_TERMS}


def is_of_one_seat(name: str) -> bool:
    """Whether a term reads only the seat's own tallies, so that seats of many matches can be scored at once."""
    return TERMS[name] is _BUILT_IN.get(name) and name not in _OF_WHOLE_MATCH


def _evaluate(name: str, result: Result) -> Array:
    """A user's term gets a copy of the tallies, and what it returns is checked."""
    if TERMS[name] is _BUILT_IN.get(name):
        return np.asarray(TERMS[name](result), float)
    with np.errstate(all="ignore"):
        returned = TERMS[name](replace(result, tallies=result.tallies.copy()))
    try:
        values = np.broadcast_to(np.asarray(returned).astype(float, casting="same_kind"), len(result.tallies))
    except (TypeError, ValueError):
        raise PlayerError(
            f"the fitness term {name!r} must return a number for each seat, not {returned!r:.60}"
        ) from None
    is_number = np.abs(values) < LARGEST_VALUE
    if not is_number.all():
        warn_once(
            f"the fitness term {name!r} gave NaN or infinity, as dividing by zero does; there it counts as a little "
            "worse than the worst value that it gave elsewhere"
        )
    return np.where(is_number, values, np.nan)


def measure_terms(result: Result, weights: Mapping[str, float]) -> dict[str, Array]:
    """Returns each seat's value of each weighted term and of those always scored. It is NaN where a term gave none."""
    return {name: _evaluate(name, result) for name in (*weights, *ALWAYS_SCORED)}


def _without_gaps(values: Array, weight: float) -> Array:
    """Replace each NaN by a value that is worse, under this weight, than 0 and than every other value."""
    is_gap = np.isnan(values)
    if not is_gap.any():
        return values
    direction = -1.0 if weight < 0 else 1.0
    gains = direction * values[~is_gap]
    margin = max(GAP_MARGIN * np.abs(gains).max(initial=0.0), LEAST_GAP_MARGIN)
    return np.where(is_gap, direction * (gains.min(initial=0.0) - margin), values)


def weigh(terms: Mapping[str, Array], weights: Mapping[str, float]) -> dict[str, Array]:
    """Returns the fitness and the terms of seats that are compared with each other, given their `measure_terms`."""
    terms = {name: _without_gaps(values, weights.get(name, 0.0)) for name, values in terms.items()}
    seats = len(terms[ALWAYS_SCORED[0]])
    with np.errstate(all="ignore"):
        fitness = sum((weight * terms[name] for name, weight in weights.items()), np.zeros(seats))
    return {"fitness": np.where(np.abs(fitness) < LARGEST_VALUE, fitness, -LARGEST_VALUE)} | terms


def score(result: Result, weights: Mapping[str, float]) -> dict[str, Array]:
    """Returns each seat's fitness, the terms that make it up, and a few that are always worth seeing."""
    return weigh(measure_terms(result, weights), weights)
