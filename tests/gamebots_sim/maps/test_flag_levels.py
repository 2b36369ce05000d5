"""Levels for capture the flag: built in, drawn, generated and imported."""

import hashlib
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import neatbots
from gamebots_client.play.modes import BLUE, RED
from gamebots_sim.errors import MapError
from gamebots_sim.maps.blueprint import build_level
from gamebots_sim.maps.flag_generator import generate_blueprint
from gamebots_sim.maps.loading import find_map, load_level
from gamebots_sim.maps.map_file import level_as_data, level_from_data
from gamebots_sim.maps.playability import unreachable_items
from tests.support.rig import FLAG_RANGE

HALF_TURN = np.array([-1, -1, 1])


def routes(level):
    """The length of the route from each start to each base, and between the bases."""
    bases = [level.flag_bases[team] for team in (RED, BLUE)]
    return level.graph.arrays.trips["distance"][[*level.starts_of(RED), *level.starts_of(BLUE), *bases]][:, bases]


def assert_is_fair(level):
    places = level.graph.arrays.points["location"]
    red, blue = (places[[level.flag_bases[team], *level.starts_of(team)]] for team in (RED, BLUE))
    assert sorted((red * HALF_TURN).tolist()) == sorted(blue.tolist()) and len(red) > 4
    items = sorted((item.pickup, *item.location) for item in level.items)
    assert items == sorted((pickup, -x, -y, z) for pickup, x, y, z in items)
    lengths = routes(level)
    assert np.isfinite(lengths).all() and unreachable_items(level).tolist() == []
    assert lengths[-2, BLUE] == pytest.approx(lengths[-1, RED], rel=0.1)


@pytest.mark.parametrize("name", ["CTF-Outpost", pytest.param("CTF-Ramparts", marks=pytest.mark.slow)])
def test_a_built_in_level_is_the_same_for_both_teams(name):
    assert_is_fair(load_level(name))


@settings(max_examples=10)
@given(st.integers(0, 10**9 - 1))
@pytest.mark.slow
def test_every_generated_level_is_the_same_for_both_teams(seed):
    assert_is_fair(build_level(generate_blueprint(seed)))


def test_a_number_gives_the_same_level_for_good_and_another_gives_another():
    """Saved runs and published results name levels by number, so this digest must never change."""
    texts = [generate_blueprint(seed).model_dump_json(exclude_unset=True) for seed in (7, 8)]
    digests = [hashlib.sha256(text.encode()).hexdigest()[:12] for text in texts]
    assert digests[0] == "ab419eab7abb" != digests[1]


@pytest.mark.parametrize(("given", "name"), [("outpost", "CTF-Outpost"), ("ctf-generated-07", "CTF-Generated-7")])
def test_a_level_is_found_in_any_case(given, name):
    assert find_map(given) == name


def test_a_map_file_keeps_the_bases_and_the_teams_starts():
    level = load_level(FLAG_RANGE)
    again = level_from_data(level_as_data(level))
    assert (again.flag_bases, again.starts_of(BLUE)) == (level.flag_bases, level.starts_of(BLUE))
    assert [level.points[start].location[0] for start in again.starts_of(BLUE)] == [2300, 2300]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("flags: {red: [-2000, 0, 0]}", "blue"),
        ("flags: {red: [-2000, 0, 0], blue: [-1990, 0, 0]}", "apart"),
        ("flags: {red: [-2000, 0, 0], blue: [9000, 0, 0]}", "inside rock"),
    ],
)
def test_a_blueprints_impossible_flags_are_refused(flags, message, tmp_path):
    lines = [flags if line.startswith("flags:") else line for line in Path(FLAG_RANGE).read_text().splitlines()]
    (tmp_path / "wrong.yaml").write_text("\n".join(lines))
    with pytest.raises(MapError, match=message):
        load_level(str(tmp_path / "wrong.yaml"))


@pytest.mark.slow
@pytest.mark.parametrize("name", ["CTF-1on1-Joust", "CTF-BP2-Concentrate", "CTF-Citadel"])
def test_on_a_real_level_every_start_reaches_both_bases_and_the_script_captures_for_both_colours(shared, name):
    path = str(shared / "flag-maps" / name)
    assert np.isfinite(routes(load_level(path))).all()
    result = neatbots.evaluate("ctf-script", "ctf-idle", map=path, matches=2, teamwork=False, progress=False)
    assert all(row["team_score"] > 0 for row in result.rows)


def test_the_list_of_maps_counts_both_halves_of_a_symmetric_level():
    (listed,) = [one for one in neatbots.list_maps().maps if one.name == "CTF-Outpost"]
    assert (listed.starts, listed.items) == (12, len(load_level("CTF-Outpost").items))
