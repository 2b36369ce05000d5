"""How `auto` reads the score when the two sides differ in number."""

import pytest

from neatbots.players.difficulty import AutoDifficulty


def settled(bots, others):
    """The difficulty after a minute at these scores."""
    auto = AutoDifficulty()
    for second in range(60):
        auto.note(second, bots, others)
    return auto()


@pytest.mark.parametrize(("bots", "others"), [([1, 2, 3], [2]), ([2], [1, 2, 3])])
def test_sides_of_unequal_size_are_level_when_their_mean_scores_are(bots, others):
    assert settled(bots, others) == 0.5


def test_bots_that_are_behind_on_average_get_harder_though_their_total_is_greater():
    # A mean of 1 against 2 is one point behind, which is worth 0.05 for good and 0.1 while it lasts.
    assert settled([1, 1, 1, 1], [2]) == pytest.approx(0.65)
