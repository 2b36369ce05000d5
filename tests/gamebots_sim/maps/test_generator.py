import hashlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gamebots_sim.errors import MapError
from gamebots_sim.maps.blueprint import build_level
from gamebots_sim.maps.generator import generate_blueprint
from gamebots_sim.maps.loading import find_map, load_level, source_files
from gamebots_sim.maps.playability import stranded_starts, unreachable_items


@settings(max_examples=12)
@given(st.integers(0, 10**9 - 1))
@pytest.mark.slow
def test_every_generated_level_is_connected_and_has_lifts_pads_and_jumps(seed):
    level = build_level(generate_blueprint(seed))
    assert (stranded_starts(level), unreachable_items(level).tolist()) == ([], [])
    assert level.lifts and level.pads and any(link.jump for link in level.links)
    assert len({round(point.location[2]) for point in level.points}) > 6


def test_a_number_gives_the_same_level_for_good_and_another_gives_another():
    """Saved runs and published results name levels by number, so this digest must never change."""
    plans = [generate_blueprint(seed) for seed in (7, 8)]
    unused = {"water", "doors", "gravity", "low_gravity", "symmetric"}
    assert not any(plan.model_fields_set & unused for plan in plans)
    texts = [plan.model_dump_json(exclude=unused, exclude_none=True) for plan in plans]
    digests = [hashlib.sha256(text.encode()).hexdigest()[:12] for text in texts]
    assert digests[0] == "81d76550d120" != digests[1]


@pytest.mark.parametrize("name", ["generated-7", "DM-Generated-007", "dm-GENERATED-7"])
def test_a_generated_level_has_one_name_and_no_files(name):
    assert (find_map(name), load_level(name).name, source_files(find_map(name))) == (*["DM-Generated-7"] * 2, [])


def test_a_users_file_of_such_a_name_needs_its_path_and_a_name_with_no_number_is_explained(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "generated-3").write_text("")
    assert find_map("generated-3") == "DM-Generated-3"
    assert find_map("./generated-3") == str((tmp_path / "generated-3").resolve())
    with pytest.raises(MapError, match="generated-N or CTF-Generated-N for any number N"):
        find_map("generated")


def test_a_path_node_inside_rock_is_refused():
    plan = generate_blueprint(0)
    with pytest.raises(MapError, match=r"at the node at \[8000, 8000, 0\]: that is inside rock"):
        build_level(plan.model_copy(update={"nodes": [(8000, 8000, 0)]}))
