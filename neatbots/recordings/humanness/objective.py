"""Humanness as a term of fitness or of reward.

Each time, a classifier is trained to tell people from the very bots that are being scored, so that a bot cannot exploit
the blind spots of a fixed one.
"""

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
SOFTNESS = 3.0  # The linear model's logit is divided by this, so that even a poor bot has a slope to climb.


def features_alone(matches: Sequence[Match]) -> list[Array]:
    """Play matches, and return the features of the first seat's windows in each. It is meant to run in a worker."""
    return [describe(windows_of(stretches)) for stretches in sample_matches(matches)]


def _chances(bots: Array, judged: Array, seed: int) -> Array:
    """Return each `judged` window's probability of being a person's, after training on the windows of `bots`.

    It is the mean of two classifiers. Trees notice any odd combination of habits, and a linear model can still rank
    bots that are far from human.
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
    """Return each window's probability of being a person's, which is near 0.5 if it cannot be told from people's.

    Args:
        tables: The features of each bot or stretch, as [window, feature]. Each table is scored by a classifier that was
            trained on other tables, unless there is only one.
        seed: The seed of the classifiers.
        thinning: Only one row in this many is used for training.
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
    """Return a humanness score for each tick of each stretch, for use as a reward.

    A tick gets the score of the latest window that has ended by the next tick. Ticks before the first window's end get
    that window's score, and a stretch that is too short for any window gets zeros.
    """
    tables = [describe(windows_of([stretch], stride=STRIDE)) for stretch in stretches]
    by_tick = []
    for stretch, chances in zip(stretches, judge_windows(tables, seed, WINDOW // STRIDE // 2)):
        windows = (np.arange(len(stretch)) + 1 - WINDOW) // STRIDE
        by_tick.append(chances.take(windows, mode="clip") if len(chances) else np.zeros(len(stretch)))
    return by_tick
