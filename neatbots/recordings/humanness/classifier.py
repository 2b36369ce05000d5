"""Trains a classifier to tell a bot's play from people's, and reports its accuracy and what gives the bot away."""

from typing import Any, NamedTuple

import numpy as np

from gamebots_client.kernels.records import Array
from neatbots.recordings.humanness.features import FIGHTING, Feature
from neatbots.recordings.humanness.reference import Sample

FOLDS = 5
TREES, LEAST_LEAF = 200, 2
RESAMPLES = 1000
MOST_WINDOWS = 5000  # The most windows that are used from each side, since more would only take longer.
# A feature gives a bot away if the two sides' distributions of it differ by this much, as a Kolmogorov-Smirnov
# statistic.
TELLING = 0.25
MOST_TELLS = 5


class Tell(NamedTuple):
    """How a bot differs from people in one feature of its movement.

    Attributes:
        feature: The feature's name.
        words: The difference in words, such as "jumps too often".
        people: The people's mean, in the feature's own unit.
        bot: The bot's mean, in the same unit.
        accuracy: The balanced accuracy of the best threshold on this feature alone, from 0.5 to 1.
    """

    feature: str
    words: str
    people: float
    bot: float
    accuracy: float

    def sentence(self) -> str:
        """Describe the difference for a reader.

        Returns:
            A sentence with the difference in words, the feature's label, and both means.
        """
        feature = FIGHTING[self.feature]
        decimals = 1 if feature.scale > 1 else 2
        means = f"{round(self.bot, decimals):g}, and people {round(self.people, decimals):g}"
        return f"It {self.words} ({feature.label}: {means})."


class Separation(NamedTuple):
    """How well a classifier tells a bot's play from people's, and which features give the bot away.

    Attributes:
        accuracy: The share of windows that were classified correctly. Both sides have equally many, so 0.5 means that
            they cannot be told apart.
        interval: The 95% confidence interval of the accuracy.
        people: The features of the people's windows of play.
        bot: The features of the bot's windows of play.
        tells: Up to five features that give the bot away, the most telling first.
    """

    accuracy: float
    interval: tuple[float, float]
    people: Sample
    bot: Sample
    tells: list[Tell]

    def verdict(self) -> str:
        """Describe the accuracy for a reader.

        Returns:
            A sentence with the accuracy and its interval.
        """
        low, high = self.interval
        return f"A fresh classifier tells it from people {self.accuracy:.0%} of the time ({low:.0%} to {high:.0%})."

    def as_data(self) -> dict[str, Any]:
        """Summarise the result as plain data, for JSON.

        Returns:
            A dictionary with the `accuracy`, its `interval`, the number of `windows` on each side, and the `tells`.
        """
        windows = {"people": len(self.people.groups), "bot": len(self.bot.groups)}
        tells = [tell._asdict() for tell in self.tells]
        return {"accuracy": self.accuracy, "interval": self.interval, "windows": windows, "tells": tells}


def _thinned(sample: Sample, count: int, rng: np.random.Generator) -> Sample:
    return sample.only(np.sort(rng.permutation(len(sample.groups))[:count]))


def _resampled_rates(right: Array, groups: Array, rng: np.random.Generator) -> Array:
    """Bootstrap the share of correct answers. Whole recordings are drawn, since the windows of one are correlated."""
    groups = np.unique(groups, return_inverse=True)[1]
    hits = np.bincount(groups, right)
    counts = np.bincount(groups)
    drawn = rng.integers(len(counts), size=(RESAMPLES, len(counts)))
    return hits[drawn].sum(axis=1) / counts[drawn].sum(axis=1)


def tells_of(people: Sample, bot: Sample, features: dict[str, Feature]) -> list[Tell]:
    """Compare the bot with people in every feature, and return the comparisons with the most telling first."""
    from scipy.stats import ks_2samp

    tells = []
    for (name, feature), theirs, its in zip(features.items(), people.features.T, bot.features.T):
        test = ks_2samp(theirs, its, method="asymp")
        words = feature.more if test.statistic_sign > 0 else feature.less
        their_mean, its_mean = (float(column.mean() * feature.scale) for column in (theirs, its))
        tells.append(Tell(name, words, their_mean, its_mean, (1 + float(test.statistic)) / 2))
    return sorted(tells, key=lambda tell: -tell.accuracy)


def separate(people: Sample, bot: Sample, features: dict[str, Feature], seed: int = 0) -> Separation:
    """Measure by cross-validation how well a random forest tells the bot's windows from the people's.

    A window is never judged by a forest that was trained on any window of the same recording or match. Each sample
    therefore needs at least FOLDS of those groups.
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
