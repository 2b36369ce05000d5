"""Trains a classifier afresh to tell two samples apart, and says how well it does and by what."""

from typing import Any, NamedTuple

import numpy as np

from gamebots_client.kernels.records import Array
from neatbots.recordings.humanness.features import FIGHTING, Feature
from neatbots.recordings.humanness.reference import Sample

FOLDS = 5
TREES, LEAST_LEAF = 200, 2
RESAMPLES = 1000
MOST_WINDOWS = 5000  # No more than this many of a side are used, since more would only take longer.
# A feature gives a bot away if one threshold on it puts this much more of one side than of the other below.
TELLING = 0.25
MOST_TELLS = 5


class Tell(NamedTuple):
    """How a bot differs from people in one feature."""

    feature: str
    words: str
    people: float  # These two are means, in the feature's own unit.
    bot: float
    accuracy: float  # This is the balanced accuracy of the best threshold on this feature alone.

    def sentence(self) -> str:
        feature = FIGHTING[self.feature]
        decimals = 1 if feature.scale > 1 else 2
        means = f"{round(self.bot, decimals):g}, and people {round(self.people, decimals):g}"
        return f"It {self.words} ({feature.label}: {means})."


class Separation(NamedTuple):
    """How well a classifier tells two samples apart, and the features that do most."""

    accuracy: float  # It is balanced, so one half means that the two cannot be told apart.
    interval: tuple[float, float]
    people: Sample
    bot: Sample
    tells: list[Tell]

    def verdict(self) -> str:
        low, high = self.interval
        return f"A fresh classifier tells it from people {self.accuracy:.0%} of the time ({low:.0%} to {high:.0%})."

    def as_data(self) -> dict[str, Any]:
        windows = {"people": len(self.people.groups), "bot": len(self.bot.groups)}
        tells = [tell._asdict() for tell in self.tells]
        return {"accuracy": self.accuracy, "interval": self.interval, "windows": windows, "tells": tells}


def _thinned(sample: Sample, count: int, rng: np.random.Generator) -> Sample:
    return sample.only(np.sort(rng.permutation(len(sample.groups))[:count]))


def _resampled_rates(right: Array, groups: Array, rng: np.random.Generator) -> Array:
    """Bootstrap the share of right answers. Whole recordings are drawn, since the windows of one are alike."""
    groups = np.unique(groups, return_inverse=True)[1]
    hits = np.bincount(groups, right)
    counts = np.bincount(groups)
    drawn = rng.integers(len(counts), size=(RESAMPLES, len(counts)))
    return hits[drawn].sum(axis=1) / counts[drawn].sum(axis=1)


def tells_of(people: Sample, bot: Sample, features: dict[str, Feature]) -> list[Tell]:
    """Compare the sides in every feature, with the most telling first."""
    from scipy.stats import ks_2samp

    tells = []
    for (name, feature), theirs, its in zip(features.items(), people.features.T, bot.features.T):
        test = ks_2samp(theirs, its, method="asymp")
        words = feature.more if test.statistic_sign > 0 else feature.less
        their_mean, its_mean = (float(column.mean() * feature.scale) for column in (theirs, its))
        tells.append(Tell(name, words, their_mean, its_mean, (1 + float(test.statistic)) / 2))
    return sorted(tells, key=lambda tell: -tell.accuracy)


def separate(people: Sample, bot: Sample, features: dict[str, Feature], seed: int = 0) -> Separation:
    """Cross-validate a random forest on two samples, each of which needs at least FOLDS groups.

    No window is judged by a forest that saw any of its group.
    """
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.model_selection import GroupKFold, PredefinedSplit, cross_val_predict

    rng = np.random.default_rng(seed % 2**63)
    count = min(len(people.groups), len(bot.groups), MOST_WINDOWS)
    sides = [_thinned(side, count, rng) for side in (people, bot)]
    folds = np.zeros((2, count), int)
    for side, own_folds in zip(sides, folds):
        splitter = GroupKFold(min(FOLDS, len(set(side.groups.tolist()))))
        for fold, (_, tested) in enumerate(splitter.split(side.features, groups=side.groups)):
            own_folds[tested] = fold
    forest = RandomForestClassifier(TREES, min_samples_leaf=LEAST_LEAF, class_weight="balanced", random_state=0)
    table = np.concatenate([side.features for side in sides])
    is_bot = np.repeat([False, True], count)
    right = (cross_val_predict(forest, table, is_bot, cv=PredefinedSplit(folds.ravel())) == is_bot).reshape(2, count)
    rates = np.mean([_resampled_rates(own, side.groups, rng) for own, side in zip(right, sides)], axis=0)
    low, high = np.percentile(rates, (2.5, 97.5)).tolist()
    telling = [tell for tell in tells_of(people, bot, features) if tell.accuracy >= (1 + TELLING) / 2]
    return Separation(float(right.mean()), (low, high), people, bot, telling[:MOST_TELLS])
