import pytest
from hypothesis import given
from hypothesis import strategies as st

from neatbots.arenas.batches import BATCH_ROWS, Balance, MatchGroup


@given(st.lists(st.tuples(st.integers(1, 300), st.integers(1, 32)), min_size=1, max_size=4), st.integers(2, 64))
def test_every_match_is_in_exactly_one_small_batch_of_its_own_group(sizes, workers):
    groups = [MatchGroup(range(1000 * n, 1000 * n + count), seats, 40) for n, (count, seats) in enumerate(sizes)]
    own, theirs = Balance(workers).divide(groups)
    played = sorted(number for batch in own + theirs for number in batch)
    assert played == [number for group in groups for number in group.numbers]
    for batch in own + theirs:
        (group,) = {number // 1000 for number in batch}
        assert (len(batch) - 1) * groups[group].seats <= BATCH_ROWS


@pytest.mark.parametrize(
    ("workers", "other_work", "expected"), [(2, 0, 500), (2, 200, 400), (4, 200, 100), (8, 200, 0)]
)
def test_the_main_process_learns_to_play_so_much_that_it_ends_with_its_helpers(workers, other_work, expected):
    """Each of 1,000 matches takes a second, and the main process has other work for some seconds."""
    balance = Balance(workers)
    for _ in range(20):
        own = sum(map(len, balance.divide([MatchGroup(range(1000), 6, 40)])[0]))
        balance.learn(own + other_work, (1000 - own) / (workers - 1))
    assert own == pytest.approx(expected, abs=2)
