"""Pareto ranks, crowding and quality indicators. Points are rows, and every objective is to be maximised."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from evolution.optimiser import Scores

Points: TypeAlias = np.ndarray[Any, Any]
NADIR = 0.9  # The hypervolume's reference point on every axis, just below the worst normalised value.


def signs_of(weights: Mapping[str, float]) -> dict[str, float]:
    """Return the objectives: each term whose weight is not 0, with the weight's sign. With none, use "fitness"."""
    return {name: np.sign(weight) for name, weight in weights.items() if weight} or {"fitness": 1.0}


def objectives_of(scores: Sequence[Scores], weights: Mapping[str, float]) -> Points:
    """Return a row of objectives for each genome's scores, negated where needed so that higher is always better."""
    terms = signs_of(weights)
    return np.array([[sign * score[name] for name, sign in terms.items()] for score in scores], float)


def _ranks(points: Points) -> Points:
    import moocore

    if points.shape[1] == 1:  # The moocore library does not take a single objective.
        return np.unique(-points[:, 0], return_inverse=True)[1]
    ranks: Points = moocore.pareto_rank(points, maximise=True)
    return ranks - ranks.min()


def on_front(points: Points) -> Points:
    """Return whether each point is on the Pareto front, which means that no other point dominates it."""
    return _ranks(points) == 0


def crowding(points: Points) -> Points:
    """Return NSGA-II's crowding distance for each point of one front. It is infinite at the front's ends."""
    distances = np.zeros(len(points))
    for column in points.T[np.ptp(points, axis=0) > 0]:
        order = np.argsort(column, kind="stable")
        distances[order[1:-1]] += (column[order[2:]] - column[order[:-2]]) / np.ptp(column)
        distances[order[[0, -1]]] = np.inf
    return distances


def best_first(points: Points) -> list[int]:
    """Return the points' indices in NSGA-II's order: by front, and within a front with the least crowded first."""
    ranks = _ranks(points)
    distances = np.zeros(len(points))
    for rank in np.unique(ranks):
        distances[ranks == rank] = crowding(points[ranks == rank])
    return np.lexsort((-distances, ranks)).tolist()


class Indicators(NamedTuple):
    """Three standard measures of how good a set of trade-offs is."""

    hypervolume: float  # A larger hypervolume is better, and so are smaller epsilons.
    epsilon_additive: float
    epsilon_multiplicative: float


def indicators(sets: Sequence[Points]) -> list[Indicators]:
    """Measure each of several sets of points, so that the sets can be compared.

    The sets are normalised together, so that each objective runs from 1 to 2. The epsilons are measured against the
    front of all the sets combined.
    """
    import moocore

    joint = np.concatenate(sets)
    low = joint.min(axis=0)
    span = np.maximum(np.ptp(joint, axis=0), 1e-12)
    scaled = [1 + (points - low) / span for points in sets]
    joint = np.concatenate(scaled)
    if joint.shape[1] == 1:
        best = [float(points.max()) for points in scaled]
        return [Indicators(value - NADIR, max(best) - value, max(best) / value) for value in best]
    front = joint[on_front(joint)]
    return [
        Indicators(
            float(moocore.hypervolume(points, ref=[NADIR] * joint.shape[1], maximise=True)),
            float(moocore.epsilon_additive(points, ref=front, maximise=True)),
            float(moocore.epsilon_mult(points, ref=front, maximise=True)),
        )
        for points in scaled
    ]
