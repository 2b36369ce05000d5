"""Bradley-Terry ratings on Elo's scale, with 95% intervals.

The ratings are the most probable strengths under a normal prior. The intervals come from the curvature of the
posterior at that point, which is Laplace's approximation. The work depends on the number of entrants, not of matches.
"""

import math
from collections.abc import Sequence
from itertools import permutations

import numpy as np

from gamebots_client.kernels.records import Array
from neatbots.estimates import NORMAL_95, UNLIMITED, Estimate, within
from neatbots.tournaments.fixtures import MatchOutcome

MEAN_RATING = 1500.0
POINTS_PER_UNIT = 400 / math.log(10)  # A strength is in units of log odds.
PRIOR_DEVIATION = 350.0  # In rating points. The prior keeps the rating finite for an entrant who won every match.
PRIOR_PRECISION = (POINTS_PER_UNIT / PRIOR_DEVIATION) ** 2


def _win_counts(names: Sequence[str], outcomes: Sequence[MatchOutcome]) -> Array:
    """Return how often each row's entrant beat each column's. A draw is half a win for each."""
    place = {name: number for number, name in enumerate(names)}
    wins = np.zeros((len(names), len(names)))
    for outcome in outcomes:
        places = [place[name] for name in outcome.fixture.names]
        for one, other in permutations(range(len(places)), 2):
            wins[places[one], places[other]] += outcome.wins(one, other)
    return wins


def _fit(wins: Array) -> tuple[Array, Array]:
    """Return the most probable strengths, and their covariance."""
    from scipy.optimize import minimize
    from scipy.special import expit, log_expit

    games = wins + wins.T

    def loss(strengths: Array) -> float:
        leads = np.subtract.outer(strengths, strengths)
        return float(PRIOR_PRECISION * strengths @ strengths / 2 - (wins * log_expit(leads)).sum())

    def gradient(strengths: Array) -> Array:
        expected_wins = games * expit(np.subtract.outer(strengths, strengths))
        return PRIOR_PRECISION * strengths + (expected_wins - wins).sum(axis=1)

    def hessian(strengths: Array) -> Array:
        chances = expit(np.subtract.outer(strengths, strengths))
        information = games * chances * chances.T
        return np.diag(PRIOR_PRECISION + information.sum(axis=1)) - information

    strengths = minimize(loss, np.zeros(len(wins)), method="trust-exact", jac=gradient, hess=hessian).x
    return strengths, np.linalg.inv(hessian(strengths))


def rate(names: Sequence[str], outcomes: Sequence[MatchOutcome]) -> dict[str, Estimate]:
    """Rate these entrants by their matches. The mean rating is 1500, and each interval is relative to that mean."""
    if not outcomes:
        return {}
    names = sorted(names)
    strengths, covariance = _fit(_win_counts(names, outcomes))
    centring = np.eye(len(names)) - 1 / len(names)
    # One player's comparisons in a match of n all rest on its one score. Among equals their sum has (n + 1) / 3 times
    # the variance that it would have if they were independent.
    overlap = (len(outcomes[0].scores) + 1) / 3
    deviations = np.sqrt(np.diag(centring @ covariance @ centring) * overlap)
    ratings = MEAN_RATING + POINTS_PER_UNIT * (centring @ strengths)
    margins = NORMAL_95 * POINTS_PER_UNIT * deviations
    return {
        name: within(UNLIMITED, round(rating, 1), round(margin, 1))
        for name, rating, margin in zip(names, ratings.tolist(), margins.tolist())
    }
