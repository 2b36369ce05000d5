import math

import pytest

from neatbots.estimates import SHARE, Estimate, contrast, holm, mean_of, ratio_of


def test_a_ratios_margin_is_that_of_its_residuals_over_the_mean_below_the_line():
    # The ratio is 2, so the residuals are -2, 0 and 2. Student's t for 2 degrees of freedom is 4.303.
    margin = 4.303 * 2 / math.sqrt(3) / 5
    assert ratio_of([6, 10, 14], [4, 5, 6]) == pytest.approx((2, 2 - margin, 2 + margin), abs=1e-3)


@pytest.mark.parametrize(("deaths", "ratio"), [([1, 0, 1, 0], 6), ([0, 0, 0, 0], 12)])
def test_a_ratio_is_of_totals_and_only_a_total_under_1_counts_as_1(deaths, ratio):
    assert ratio_of([3, 3, 3, 3], deaths).mean == ratio


def test_a_contrast_does_not_assume_equal_spreads():
    # With no spread on one side, Welch's t is 2 on 1 degree of freedom, which is Cauchy's distribution.
    assert contrast([1, 3], [0] * 6).p_value == pytest.approx(1 - 2 * math.atan(2) / math.pi)


def test_a_corrected_p_value_is_at_most_1():
    assert holm([0.6, 0.7]) == [1, 1]


def test_a_ratio_with_nothing_below_the_line_has_no_interval():
    assert ratio_of([3, 3], [0, 0]) == (6, None, None)


def test_an_estimate_stands_for_its_mean_where_a_number_is_wanted():
    assert (float(Estimate(0.25, 0.2, 0.3)), f"{Estimate(0.25, 0.2, 0.3):.0%}") == (0.25, "25%")


def test_a_scale_applies_to_the_margin_as_to_the_mean():
    assert Estimate(0.25, 0.2, 0.3).show(0, 100) == "25 ± 5"


def test_an_interval_that_is_cut_short_is_shown_by_its_ends():
    # Student's t for 3 degrees of freedom is 3.182, and the standard error is 0.25.
    assert mean_of([0, 0, 0, 1], SHARE).show(0, 100) == "25 (0 to 100)"
    assert mean_of([0, 0, 0, 1]).show(0, 100) == "25 ± 80"


def test_constant_samples_have_no_p_value_or_effect_size_whatever_the_rounding():
    assert contrast([0.7] * 3, [0.3] * 6)[1:] == (None, None)
