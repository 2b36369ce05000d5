"""The map functions, from Python."""

import json

import pytest

import neatbots
from gamebots_sim.maps.loading import builtin_maps, load_level
from neatbots.errors import BadInput


def test_the_list_has_each_maps_own_figures():
    rows = {row["name"]: row for row in neatbots.list_maps().rows}
    assert rows["DM-Box"]["items"] == len(load_level("box").items)
    assert {"DG-1", "DM-Generated-N"} < rows.keys()


def test_a_blueprint_that_was_edited_is_read_again(tmp_path):
    blueprint = tmp_path / "mine.yaml"
    for name in ("DM-Mine", "DM-Renamed"):
        blueprint.write_text(builtin_maps()["DM-Box"].read_text().replace("DM-Box", name))
        summary = neatbots.import_map(blueprint, out=tmp_path / "mine.map")
        assert summary.map == name
    assert len(load_level(str(summary.file)).points) == json.loads(json.dumps(summary.as_data()))["nav_points"]


def test_a_picture_and_a_navmesh_take_the_maps_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert neatbots.show_map("box").file.samefile("DM-Box.png")
    written = neatbots.export_map("box")
    assert written.polygons == (tmp_path / "DM-Box.navmesh").read_text().count("\np ") > 0


@pytest.mark.slow
@pytest.mark.gamebots_server("box")
def test_a_scan_finds_the_servers_level_and_leaves_only_the_map_file(gamebots_server, tmp_path):
    summary = neatbots.scan_map(gamebots_server, out=tmp_path / "box.map", rate=10**6)
    assert (summary.map, summary.nav_points) == ("DM-Box", len(load_level("box").points))
    assert list(tmp_path.iterdir()) == [summary.file]


@pytest.mark.parametrize(
    ("function", "options", "cause"),
    [
        ("show_map", {"out": "box.txt"}, "`out=` must end in .png"),
        ("export_map", {"out": "box.txt"}, "`out=` must end in .navmesh"),
        ("import_map", {"out": "box.map", "server": "mock"}, "`server=` gives nav points to exported files"),
        ("import_map", {"out": "box.map", "record": "traffic.jsonl"}, "`record=` saves the traffic with a server"),
    ],
)
def test_an_argument_that_cannot_be_used_is_refused_before_anything_is_written(
    function, options, cause, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(BadInput, match=cause):
        getattr(neatbots, function)("box", **options)
    assert not list(tmp_path.iterdir())
