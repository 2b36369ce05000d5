import hashlib

import pytest

from gamebots_sim.maps.blueprint import build_level
from gamebots_sim.maps.compact_generator import generate_blueprint
from gamebots_sim.maps.loading import find_map
from gamebots_sim.maps.playability import stranded_starts, unreachable_items


@pytest.mark.parametrize("seed", range(5))
def test_every_start_and_item_of_a_compact_level_can_be_reached(seed):
    level = build_level(generate_blueprint(seed))
    assert (stranded_starts(level), unreachable_items(level).tolist()) == ([], [])


def test_some_compact_levels_have_lava_and_some_have_none():
    assert 8 < sum(bool(generate_blueprint(seed).lava) for seed in range(40)) < 24


def test_a_number_gives_the_same_compact_level_for_good():
    """The shipped champions name the levels that they trained on by number, so this digest must never change."""
    text = generate_blueprint(7).model_dump_json(exclude_unset=True)
    assert (hashlib.sha256(text.encode()).hexdigest()[:12], find_map("dm-compact-07")) == (
        "4184c48098e0",
        "DM-Compact-7",
    )
