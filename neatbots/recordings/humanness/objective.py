"""Humanness as a term of fitness or of reward. Its classifier is trained afresh on the very bots that it scores."""

from collections.abc import Sequence

import numpy as np

from gamebots_client.kernels.records import Array
from gamebots_client.play.match import Match
from neatbots.recordings.humanness.features import WINDOW, describe, windows_of
from neatbots.recordings.humanness.reference import DECIMALS, shipped_people
from neatbots.recordings.humanness.sampling import sample_matches

FOLDS = 2
TREES, LEAST_LEAF = 40, 4
STRIDE = 4  # For a reward, windows overlap and begin this many ticks apart.
SOFTNESS = 3.0  # The linear model's certainty is divided by this, so that even a poor bot has a slope to climb.


def features_alone(matches: Sequence[Match]) -> list[Array]:
    """Play these matches, and return a table of the first seat's features for each. This is a job for a worker."""
    return [describe(windows_of(stretches)) for stretches in sample_matches(matches)]


def _chances(bots: Array, judged: Array, seed: int) -> Array:
    """Return each judged window's chance of being a person's, as the mean of two classifiers.

    Trees notice any odd mixture of habits, and a linear model still ranks bots that are far off.
    """
    from scipy.special import expit
    from sklearn.ensemble import ExtraTreesClassifier
    from sklearn.linear_model import LogisticRegression

    people = shipped_people().features
    table = np.concatenate([people, bots])
    is_person = np.arange(len(table)) < len(people)
    trees = ExtraTreesClassifier(TREES, min_samples_leaf=LEAST_LEAF, class_weight="balanced", random_state=seed % 2**32)

    def expanded(rows: Array) -> Array:
        standard = np.arcsinh((rows - people.mean(axis=0)) / people.std(axis=0))
        return np.column_stack([standard, standard**2])

    linear = LogisticRegression(C=0.1, class_weight="balanced", solver="newton-cholesky")
    linear.fit(expanded(table), is_person)
    by_trees = trees.fit(table, is_person).predict_proba(judged)[:, 1]
    return (by_trees + expit(linear.decision_function(expanded(judged)) / SOFTNESS)) / 2


def judge_windows(tables: Sequence[Array], seed: int, thinning: int = 1) -> list[Array]:
    """Return each window's chance of being a person's, which is near one half if it cannot be told from them.

    A table is scored by a classifier that learned from the other tables, and from one row in `thinning` of those.
    """
    tables = [table.round(DECIMALS) for table in tables]
    chances = [np.zeros(len(table)) for table in tables]
    for fold in range(FOLDS):
        own = range(fold, len(tables), FOLDS)
        taught = [table[::thinning] for place, table in enumerate(tables) if place not in own or len(tables) == 1]
        judged = tables[fold::FOLDS]
        if any(map(len, taught)) and any(map(len, judged)):
            scores = _chances(np.concatenate(taught), np.concatenate(judged), seed)
            for place, part in zip(own, np.split(scores, np.cumsum([len(table) for table in judged]))):
                chances[place] = part
    return chances


def judge_ticks(stretches: Sequence[Array], seed: int) -> list[Array]:
    """Give each tick the score of the last window that has ended by the next tick, and the first ticks the first's."""
    tables = [describe(windows_of([stretch], stride=STRIDE)) for stretch in stretches]
    by_tick = []
    for stretch, chances in zip(stretches, judge_windows(tables, seed, WINDOW // STRIDE // 2)):
        windows = (np.arange(len(stretch)) + 1 - WINDOW) // STRIDE
        by_tick.append(chances.take(windows, mode="clip") if len(chances) else np.zeros(len(stretch)))
    return by_tick
