"""Fitness terms, each of which gives every seat of a match a number. Fitness is their weighted sum.

Every tally is a term, and is described in `gamebots_client/play/tallies.py`. The terms here are computed from the
tallies. Each one's docstring, with its `Unit:` and `Origin:`, is also its entry in the manual.
"""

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
ALWAYS_SCORED = ("frags", "deaths", "shots", "accuracy")  # Reported even if the fitness does not use them.
TEAM_TOTALS = ("frags", "deaths", "damage_dealt", "gathered", "spent")  # Each gives a term, such as `team_frags`.
LARGEST_VALUE = 1e100  # Anything larger counts as infinite, since sums and squares of it would overflow.
# A term's NaN counts as worse than its worst value, by this share of its largest value or by the least margin.
GAP_MARGIN = 0.01
LEAST_GAP_MARGIN = 0.001  # Saved scores have four decimals.


def _tally(name: str, result: Result) -> Array:
    return result.tallies[name]


TERMS: dict[str, Term] = {name: partial(_tally, name) for name in (*tallies.EVENT_COUNTS, *tallies.AMOUNTS)}


def fitness_term(term: Term) -> Term:
    """Register a function as a fitness term, under the function's name. Use it as a decorator.

    A configuration can then give that name a weight under `fitness`. Where the term returns NaN or infinity, it counts
    as slightly worse than 0 and than its every other value in that generation, and a warning is given.

    Args:
        term: A function that takes a match's `Result`, with its own copy of the tallies, and returns a number for each
            seat.

    Returns:
        The same function.
    """
    TERMS[term.__name__] = term
    return term


@fitness_term
def misses(result: Result) -> Array:
    """Count the ticks in which the bot fired without hitting: `firing_ticks` minus `hitting_ticks`.

    Unit:
        ticks

    Origin:
        A proposal of the thesis.
    """
    return result.tallies["firing_ticks"] - result.tallies["hitting_ticks"]


@fitness_term
def accuracy(result: Result) -> Array:
    """Divide `hitting_ticks` by `firing_ticks`. A bot that never fired gets 0.

    Unit:
        0 to 1

    Origin:
        Ours.
    """
    return tallies.accuracy(result.tallies)


@fitness_term
def pickups(result: Result) -> Array:
    """Count the pickups of every kind that the bot took.

    Unit:
        count

    Origin:
        Ours.
    """
    return tallies.pickups(result.tallies)


@fitness_term
def map_visited(result: Result) -> Array:
    """Divide `points_visited` by the number of nav points in the level.

    Unit:
        0 to 1

    Origin:
        Ours.
    """
    return result.tallies["points_visited"] / result.nav_points


@fitness_term
def kill_damage(result: Result) -> Array:
    """Count 100 for each frag, plus the damage dealt since the last frag, up to 99.

    Unit:
        health

    Origin:
        UT^2.
    """
    return FULL_HEALTH * result.tallies["frags"] + np.minimum(result.tallies["damage_since_frag"], FULL_HEALTH - 1)


@fitness_term
def death_damage(result: Result) -> Array:
    """Count 100 for each death, plus what the bot's health is short of 100 at the end.

    Unit:
        health

    Origin:
        UT^2.
    """
    return FULL_HEALTH * result.tallies["deaths"] + np.maximum(FULL_HEALTH - result.tallies["health"], 0)


@fitness_term
def hits_per_shot(result: Result) -> Array:
    """Divide `hits` by `shots`. It can exceed 1, since one shot can do damage several times.

    Unit:
        ratio

    Origin:
        UT^2.
    """
    return result.tallies["hits"] / np.maximum(result.tallies["shots"], 1)


@fitness_term
def life_seconds(result: Result) -> Array:
    """Take the mean length of the bot's lives: `seconds` divided by one more than `deaths`.

    Unit:
        seconds

    Origin:
        The dodge paper.
    """
    return result.tallies["seconds"] / (result.tallies["deaths"] + 1)


@fitness_term
def health_margin(result: Result) -> Array:
    """Subtract the other players' mean health from the bot's, at the match's first death or else at its end.

    The result lies between -199 and 199. A native bot's health is unknown, and counts as 0.

    Unit:
        health

    Origin:
        The duel paper.
    """
    health = result.tallies["fight_health"]
    return health - (health.sum() - health) / max(len(health) - 1, 1)


@fitness_term
def fight_won(result: Result) -> Array:
    """Give 1 if the first player to die in the match was somebody else.

    Unit:
        0 or 1

    Origin:
        The duel paper.
    """
    return (result.tallies["fight_health"] > 0) & (result.tallies["deaths_seen"] > 0)


@fitness_term
def humanness(result: Result) -> Array:
    """Estimate the chance that the bot's movement passes for a person's, in an extra match that it plays alone.

    The judge is a classifier that is trained to tell people's traces from the bots', and 0.5 means that it cannot tell.
    The optimiser `rtneat` cannot use this term. See docs/explanation/humanness.md.

    Unit:
        0 to 1

    Origin:
        Ours.
    """
    return np.zeros(len(result.tallies)) if result.humanness is None else result.humanness


def _team_total(name: str, result: Result) -> Array:
    """Return the sum of a tally over each seat's team. In deathmatch each player is a team of its own."""
    teams = np.array(result.teams or range(len(result.tallies)))
    return np.bincount(teams, result.tallies[name])[teams]


for _name in TEAM_TOTALS:
    TERMS[f"team_{_name}"] = partial(_team_total, _name)


@fitness_term
def team_score(result: Result) -> Array:
    """Take the score that the game gives the bot's team. Without teams, it is the bot's own `score`.

    Unit:
        points

    Origin:
        Ours.
    """
    return np.take(result.team_scores, result.teams) if result.teams else _tally("score", result)


@fitness_term
def team_lead(result: Result) -> Array:
    """Subtract the other team's score from that of the bot's team. Without teams, it is 0.

    Unit:
        points

    Origin:
        Ours.
    """
    if not result.teams:
        return np.zeros(len(result.tallies))
    return 2 * team_score(result) - sum(result.team_scores)


@fitness_term
def team_won(result: Result) -> Array:
    """Give 1 if the bot's team won. Without teams, it is 0.

    Unit:
        0 or 1

    Origin:
        Ours.
    """
    if not result.teams:
        return np.zeros(len(result.tallies))
    return np.array([team == result.winner for team in result.teams])


_BUILT_IN = dict(TERMS)
_TEAM_TERMS = {name for name in TERMS if name.startswith("team_")} - tallies.EVENT_COUNTS.keys()
_OF_WHOLE_MATCH = {"health_margin", HUMANNESS, *_TEAM_TERMS}


def is_of_one_seat(name: str) -> bool:
    """Return whether a term reads only a seat's own tallies, so that seats of many matches can be scored at once."""
    return TERMS[name] is _BUILT_IN.get(name) and name not in _OF_WHOLE_MATCH


def _evaluate(name: str, result: Result) -> Array:
    """Return a term's value for each seat. A user's term gets a copy of the tallies, and its result is checked."""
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
    """Return each seat's value of the weighted terms and of ALWAYS_SCORED, with NaN where a term gave no number."""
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
    """Return the "fitness" and the terms of a group of seats, given what `measure_terms` found for them.

    Pass all the seats that will be compared with each other, since a NaN is replaced by a value worse than theirs.
    """
    terms = {name: _without_gaps(values, weights.get(name, 0.0)) for name, values in terms.items()}
    seats = len(terms[ALWAYS_SCORED[0]])
    with np.errstate(all="ignore"):
        fitness = sum((weight * terms[name] for name, weight in weights.items()), np.zeros(seats))
    return {"fitness": np.where(np.abs(fitness) < LARGEST_VALUE, fitness, -LARGEST_VALUE)} | terms


def score(result: Result, weights: Mapping[str, float]) -> dict[str, Array]:
    """Return the "fitness" of each seat of one match, with its terms and those in ALWAYS_SCORED."""
    return weigh(measure_terms(result, weights), weights)
