"""Means and ratios with 95% confidence intervals, and statistical tests that compare two samples."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

Bounds = tuple[float, float]
UNLIMITED, NOT_NEGATIVE, SHARE = (-math.inf, math.inf), (0.0, math.inf), (0.0, 1.0)
NORMAL_95 = 1.959964  # A normal variable is within this many standard deviations of its mean 95% of the time.
NO_SPREAD = 1e-12  # Samples that differ by less than this share of their size differ only by rounding.


class Estimate(NamedTuple):
    """A measured figure with its 95% confidence interval, such as a bot's mean frags over several matches.

    Matches vary by chance, so the interval shows how far the true value may be from the measured one. More matches
    narrow it. `float(estimate)` gives the mean, and so does a format such as `f"{estimate:.1f}"`. To compare an
    estimate with a number, use one of its fields, as in `estimate.low > 1`.

    Attributes:
        mean: The measured value: a mean, a share or a ratio.
        low: The lower end of the interval, or None if there is no interval, as with a single sample.
        high: The upper end of the interval, or None if there is no interval.
    """

    mean: float
    low: float | None = None
    high: float | None = None

    @property
    def interval(self) -> list[float] | None:
        """The confidence interval as `[low, high]`, or None if there is none."""
        return None if self.low is None or self.high is None else [self.low, self.high]

    @property
    def margin(self) -> float | None:
        """Half the width of the confidence interval, or None if there is no interval."""
        return None if self.low is None or self.high is None else (self.high - self.low) / 2

    def __float__(self) -> float:
        return self.mean

    def __format__(self, spec: str) -> str:
        return format(self.mean, spec) if spec else str(self)

    def show(self, decimals: int = 2, scale: float = 1.0) -> "EstimateText":
        """Format the estimate with its interval.

        Args:
            decimals: The number of decimal places.
            scale: A factor to multiply the figures by, such as 100 for a percentage.

        Returns:
            A string such as `"1.25 ± 0.10"`, or `"0.90 (0.60 to 0.98)"` if the interval is not symmetric. With no
            interval, it has only the mean.
        """
        scaled = Estimate(self.mean * scale, *[end * scale for end in self.interval or ()])
        text = f"{scaled.mean:.{decimals}f}"
        if scaled.interval and math.isclose(sum(scaled.interval) / 2, scaled.mean, abs_tol=NO_SPREAD):
            text += f" ± {scaled.margin:.{decimals}f}"
        elif scaled.interval:
            text += f" ({scaled.low:.{decimals}f} to {scaled.high:.{decimals}f})"
        shown = EstimateText(text)
        shown.estimate = scaled
        return shown


class EstimateText(str):
    """An estimate formatted for a table's cell.

    Attributes:
        estimate: The figures behind the text, so that the table can be saved with a column for each.
    """

    estimate: Estimate


def within(limits: Bounds, mean: float, margin: float | None) -> Estimate:
    """Return the estimate `mean` ± `margin`, with its interval clipped to the `limits` of what is possible."""
    if margin is None:
        return Estimate(mean)
    return Estimate(mean, max(mean - margin, limits[0]), min(mean + margin, limits[1]))


def mean_of(samples: ArrayLike, limits: Bounds = UNLIMITED) -> Estimate:
    """Estimate a mean. The interval is from Student's t distribution, clipped to the `limits` of what is possible."""
    from scipy.special import stdtrit

    values = np.asarray(samples, float)
    if len(values) < 2:
        return Estimate(float(values.mean()))
    margin = stdtrit(len(values) - 1, 0.975) * values.std(ddof=1) / math.sqrt(len(values))
    return within(limits, float(values.mean()), float(margin))


def share_of(outcomes: ArrayLike) -> Estimate:
    """Estimate the share of trials that were won.

    The interval is Wilson's score interval, which has a width even if all the trials were won, or none.
    """
    values = np.asarray(outcomes, float)
    share = float(values.mean())
    weight = NORMAL_95**2 / len(values)
    middle = (share + weight / 2) / (1 + weight)
    margin = math.sqrt(weight * share * (1 - share) + weight**2 / 4) / (1 + weight)
    return Estimate(share, max(middle - margin, 0.0), min(middle + margin, 1.0))


def ratio_of(tops: ArrayLike, bottoms: ArrayLike, limits: Bounds | None = None) -> Estimate:
    """Estimate the ratio of the totals of paired samples, such as frags to deaths, by the delta method.

    Args:
        tops: The numerator of each sample.
        bottoms: The denominator of each sample. A total under 1 counts as 1. The ratio is then only a bound, so it has
            no interval.
        limits: The range that the interval is clipped to. With None, it is kept from going below zero if no numerator
            is negative.
    """
    top, bottom = np.asarray(tops, float), np.asarray(bottoms, float)
    mean_bottom = max(float(bottom.sum()), 1.0) / len(bottom)
    ratio = float(top.mean()) / mean_bottom
    if bottom.sum() < 1:
        return Estimate(ratio)
    limits = limits or (NOT_NEGATIVE if top.min() >= 0 else UNLIMITED)
    return within(limits, ratio, mean_of((top - ratio * bottom) / mean_bottom).margin)


class Contrast(NamedTuple):
    """How the mean of one sample differs from that of a baseline.

    Attributes:
        difference: The sample's mean minus the baseline's.
        p_value: The p-value of Welch's two-sided t-test. It is None if either side has fewer than two values, or if
            neither side's values vary.
        effect_size: Hedges' g, which is the difference in pooled standard deviations, corrected for small samples. It
            is None whenever `p_value` is.
    """

    difference: float
    p_value: float | None
    effect_size: float | None


def contrast(samples: ArrayLike, baseline: ArrayLike) -> Contrast:
    """Compare two independent samples, which may differ in size and in variance."""
    from scipy.stats import ttest_ind_from_stats

    one, other = np.asarray(samples, float), np.asarray(baseline, float)
    difference = float(one.mean() - other.mean())
    if min(len(one), len(other)) < 2 or all(np.ptp(side) <= NO_SPREAD * np.abs(side).max() for side in (one, other)):
        return Contrast(difference, None, None)
    freedom = len(one) + len(other) - 2
    pooled = math.sqrt((len(one) * one.var() + len(other) * other.var()) / freedom)
    summaries = [part for side in (one, other) for part in (side.mean(), side.std(ddof=1), len(side))]
    p_value = float(ttest_ind_from_stats(*summaries, equal_var=False).pvalue)
    return Contrast(difference, p_value, difference / pooled * (1 - 3 / (4 * freedom - 1)))


def holm(p_values: list[float | None]) -> list[float | None]:
    """Correct p-values for multiple comparisons, by Holm's method. A None stays None, and is not counted."""
    order = sorted((value, place) for place, value in enumerate(p_values) if value is not None)
    corrected = list(p_values)
    highest = 0.0
    for rank, (value, place) in enumerate(order):
        highest = max(highest, min(1.0, value * (len(order) - rank)))
        corrected[place] = highest
    return corrected
