"""A map that cannot be played says so, and OBJ files load as the format allows."""

import json

import numpy as np
import pytest

from gamebots_sim.errors import MapError
from gamebots_sim.geometry.tree import build_geometry
from gamebots_sim.maps.loading import builtin_maps, load_level
from gamebots_sim.maps.playability import cut_off_warning
from neatbots.arenas.simulator import SimArena

HALL = "version: 1\nname: DM-It\nrooms:\n  hall: {x: [0, 1000], y: [0, 1000], z: [0, 400]}\n"
START = "starts: [[200, 200, 0, 0]]\n"
CORNERS = "v -5 0 -5\nv 5 0 -5\nv 5 0 5\nv -5 0 5\n"
POINT = {"id": "a", "kind": "PlayerStart", "location": [0, 0, 47]}


@pytest.fixture
def built(tmp_path):
    def build(text):
        (tmp_path / "it.yaml").write_text(text)
        return load_level(str(tmp_path / "it.yaml"))

    return build


@pytest.fixture
def imported(tmp_path):
    def load(obj=CORNERS + "f 1 2 3 4", scale="100", centre="0 0 0", **nav):
        texts = {"obj": obj, "scale": scale, "centre": centre, "nav.json": json.dumps({"nav_points": [POINT]} | nav)}
        for ending, text in texts.items():
            (tmp_path / f"it.{ending}").write_text(text)
        return load_level(str(tmp_path / "it"), fresh=True)

    return load


@pytest.mark.parametrize(
    ("text", "named"),
    [
        (HALL + START + START, "line 6: 'starts' is already set on line 5"),
        (HALL + "starts:\n  - [1, 2, 0]", "line 6: starts.0: the yaw is missing"),
        (HALL + "strats: []", "line 5: strats: there is no such key; did you mean 'starts'"),
        (HALL + START + "items: {helth: [[1, 1, 0]]}", "line 6: .*did you mean 'health'"),
        (HALL.replace("400", "5") + START, r"no player can stand at the start at \[200, 200, 0\]"),
        (HALL + START + "teleporters: [[[500, 500, 0, 0], [-300, 0, 0, 0]]]", "no player can stand at the teleporter"),
        (HALL + START + "pads: [{at: [500, 500, 0], to: [500, 500, 900]}]", "no player can stand at the pad's target"),
        (HALL + START + "blocks: {all: {x: [0, 1000], y: [0, 1000], z: [0, 400]}}", "solid throughout"),
        (HALL + f"starts: {[[200, 200, 0, 0]] * 65}", "at most 64"),
        (HALL + START + f"items: {{health: {[[200, 200, 0]] * 513}}}", "513 items; the simulator allows at most 512"),
        (
            HALL
            + "".join(f"  f{n}: {{x: [-9000, 9000], y: [-9000, 9000], z: [{n}000, {n}500]}}\n" for n in (1, 2))
            + START,
            "over 4096 nav points",
        ),
    ],
    ids=range(11),
)
def test_a_blueprint_that_cannot_be_played_is_refused_with_the_cause(built, text, named):
    with pytest.raises(MapError, match=named):
        built(text)


def test_a_map_in_two_halves_says_so_before_it_is_played(built, tmp_path, caplog):
    built(HALL + "  vault: {x: [2000, 3000], y: [0, 1000], z: [0, 400]}\nstarts: [[200, 200, 0, 0], [2200, 200, 0, 0]]")
    SimArena(1).find_map(str(tmp_path / "it.yaml"))
    assert "50% of DM-It is cut off from the rest, with 1 of its 2 starts: [2200, 200, 0]" in caplog.text
    assert not any(cut_off_warning(load_level(name)) for name in builtin_maps())


def test_a_map_that_is_edited_stays_as_it_was_until_the_next_run_or_evaluation_begins(built, tmp_path):
    assert [len(built(HALL + f"starts: {[[200, 200, 0, 0]] * count}").yaws) for count in (1, 2)] == [1, 1]
    assert len(load_level(SimArena(1).find_map(str(tmp_path / "it.yaml"))).yaws) == 2


@pytest.mark.parametrize(
    "obj",
    [
        CORNERS.replace("\n", " 0.2 0.4 0.6\n") + "f 1 2 3 4",
        CORNERS.replace("\n", " 1.0\n") + "f 1//1 2//1 3//1 4//1",
        CORNERS + "f -4/1/1 -3/2/1 -2/3/1 -1/4/1\nv 9 9 9",
        "mtllib a.mtl\no floor\n"
        + CORNERS.replace(" ", "\t")
        + "vn 0 1 0\ns off\nl 1 2\nf 1 2 \\\n 3 4 # The floor.\n",
    ],
)
def test_obj_files_as_tools_write_them_give_the_same_triangles(imported, obj):
    assert np.array_equal(imported().triangles, imported(obj).triangles)


def test_a_polygon_with_a_notch_keeps_its_notch(imported):
    ell = "".join(f"v {x} 0 {y}\n" for x, y in ((5, 1), (1, 1), (1, 5), (-5, 5), (-5, -5), (5, -5)))
    a, b, c = imported(ell + "f 1 2 3 4 5 6").triangles.transpose(1, 0, 2)
    assert np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2 == 1000**2 - 400**2


@pytest.mark.parametrize(
    ("files", "named"),
    [
        ({"obj": "v 1,5 0,0 2,5"}, r"it\.obj, line 1, .*decimal comma"),
        ({"centre": "0,5 0 0"}, r"it\.centre .*decimal comma"),
        ({"scale": "0.0"}, r"it\.scale gives a scale of 0"),
        ({"scale": "30000"}, "reaches 150000 UU from the origin"),
        ({"obj": CORNERS + "f 1 1 2"}, "triangles have no size"),
        ({"nav_points": [POINT | {"location": [0, 2e6, 0]}]}, r"nav_points\.0\.location\.1"),
        (
            {"nav_points": [POINT | {"id": str(number)} for number in range(65)]},
            "65 starts; the simulator allows at most 64",
        ),
    ],
)
def test_an_export_that_cannot_be_played_is_refused_with_the_cause(imported, files, named):
    with pytest.raises(MapError, match=named):
        imported(**files)


def test_an_item_of_an_unknown_class_is_named(imported):
    assert "RailgunPickup" in " ".join(imported(items=[{"nav_point": "a", "actor_class": "RailgunPickup"}]).guesses)


def test_one_stray_vertex_does_not_multiply_the_cells():
    triangles = np.concatenate([load_level("box").triangles, [[[0, 0, 0], [0, 9, 0], [99_999] * 3]]])
    assert build_geometry(triangles).shortcuts.size <= 20_000


def test_teleporters_of_an_export_work_and_points_of_an_unknown_kind_are_named(imported):
    kinds = ("Teleporter", "Teleporter", "PlayerStrat")
    points = [{"id": str(n), "kind": kind, "location": [150 * n - 400, 300, 47]} for n, kind in enumerate(kinds)]
    level = imported(nav_points=[POINT, *points], links=[{"from": "0", "to": "1"}])
    assert [(one.point, one.exit) for one in level.teleporters] == [(1, 2)]
    assert "'PlayerStrat'" in " ".join(level.guesses)
