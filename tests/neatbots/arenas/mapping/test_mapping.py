import gzip
import json
import shutil
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from benchmarks.fidelity.item_reachability import arrivals
from benchmarks.fidelity.line_of_sight import sight_score
from gamebots_client.errors import ConnectionLost
from gamebots_sim.errors import MapError
from gamebots_sim.maps.loading import builtin_maps, load_level
from gamebots_sim.maps.map_file import level_as_data, read_map_file
from gamebots_sim.maps.real_level import load_exported
from gamebots_sim.maps.sight_lines import lines_clear
from neatbots.arenas.mapping import files
from neatbots.arenas.mapping.scanner import Scanner, read_outline
from neatbots.cli.app import app
from neatbots.errors import BadInput
from tests.support.rig import FIXTURES, Served


def agreement(level, other):
    """On the line of sight between every two nav points."""
    places = level.graph.arrays.points["location"]
    ends = [places[side] for side in np.triu_indices(len(places), 1)]
    return (lines_clear(level, *ends) == lines_clear(other, *ends)).mean()


@pytest.fixture
def exported(tmp_path):
    """The stem of DM-Cloister's files, as Pogamut's tools would export them."""
    level, stem = load_level("cloister"), str(tmp_path / "DM-Cloister")
    corners = ((level.triangles.reshape(-1, 3) - (10, 20, 30)) / 4)[:, [0, 2, 1]]
    faces = [f"f {n + 1} {n + 2} {n + 3}" for n in range(0, len(corners), 3)]
    names = [point.id.partition(".")[2] for point in level.points]
    nav = {
        "nav_points": [
            {"id": name, "kind": name.rstrip("0123456789"), "location": point.location}
            for name, point in zip(names, level.points)
        ],
        "items": [{"nav_point": names[level.items[0].point], "actor_class": "xWeaponBase", "weapon": "ShockRifle"}],
    }
    mesh = "v -540 -540 12\nv -540 240 12\nv 540 240 12\nv 540 -540 12\np 0 1 2 3\n"
    texts = {
        ".obj": "\n".join([*[f"v {a} {b} {c}" for a, b, c in corners], *faces]),
        ".scale": "4",
        ".centre": "10 20 30",
    }
    for ending, text in (texts | {".nav.json": json.dumps(nav), ".navmesh": mesh}).items():
        (tmp_path / f"DM-Cloister{ending}").write_text(text + "\n")
    return tmp_path / stem


@pytest.mark.parametrize("name", builtin_maps())
def test_a_map_file_holds_a_level_whole(tmp_path, name):
    files.save_map(tmp_path / "saved.map", load_level(name))
    level = load_level(str(tmp_path / "saved.map"))
    assert level_as_data(level) == level_as_data(load_level(name))
    assert np.array_equal(level.triangles, load_level(name).triangles)


def test_a_map_file_in_format_1_opens_whole():
    level = read_map_file(FIXTURES / "range-v1.map")
    counts = [len(part) for part in (level.items, level.lifts, level.pads, level.teleporters, level.volumes)]
    assert (level.name, counts, arrivals(level, 1).all()) == ("DM-Range", [4, 1, 1, 2, 1], True)


@given(st.data())
def test_a_map_file_that_is_cut_or_altered_is_read_or_refused_by_name(tmp_path, data):
    packed = (FIXTURES / "range-v1.map").read_bytes()
    content = json.loads(gzip.decompress(packed))
    content[data.draw(st.sampled_from(sorted(content)))] = data.draw(
        st.sampled_from([None, [], 2, "x", [[0, 99999]], [[0, 1, 99999]]])
    )
    (tmp_path / "x.map").write_bytes(
        data.draw(st.sampled_from([gzip.compress(json.dumps(content).encode()), packed[: len(packed) // 2]]))
    )
    try:
        assert read_map_file(tmp_path / "x.map").geometry.faces.size > 0
    except MapError as error:
        assert "x.map" in str(error)


def test_exported_triangles_give_the_level_exactly_and_links_that_a_body_can_travel(exported):
    level = load_exported(exported)
    assert (agreement(load_level("cloister"), level), level.items[0].pickup, arrivals(level).all()) == (1, 3, True)


def test_a_server_can_stand_in_for_the_nav_file(exported):
    served = Served(maps=("DM-Cloister",))
    exported.with_suffix(".nav.json").unlink()
    level = load_exported(exported, served.network.run(read_outline(served.network, served.address)))
    assert (set(level.links), level.items, level.guesses) == (
        set(load_level("cloister").links),
        load_level("cloister").items,
        [],
    )


@pytest.mark.parametrize(
    ("ending", "change", "complaint"),
    [
        (".obj", lambda text: text[:3000].rpartition("\n")[0], "no polygons; it may be truncated"),
        (".obj", lambda text: text[:-5], "cut short"),
        (".centre", lambda text: "5000 0 0", "truncated, or do not come from the same level"),
        (".scale", lambda text: "", "should hold 1 number"),
        (".nav.json", lambda text: text[:500], "not a valid nav graph"),
    ],
)
def test_truncated_or_mismatched_exports_are_explained(exported, ending, change, complaint):
    file = exported.with_suffix(ending)
    file.write_text(change(file.read_text()))
    with pytest.raises(MapError, match=complaint):
        load_exported(exported)


def test_a_navmesh_of_another_level_is_refused(exported):
    exported.with_suffix(".navmesh").write_text("v 0 0 0\nv 0 99 0\nv 99 0 0\np 0 1 2\n")
    with pytest.raises(MapError, match="truncated, or comes from another level"):
        load_exported(exported, prefer_navmesh=True)


def test_a_navmesh_level_is_playable_and_near_a_real_servers_line_of_sight(shared, tmp_path):
    for ending in (".navmesh", ".nav.json"):  # Only the level's own files are copied, and not the examiner.
        shutil.copy(shared / "maps" / f"DM-1on1-Crash{ending}", tmp_path)
    level = load_exported(tmp_path / "DM-1on1-Crash")
    sight = sight_score(shared / "maps" / "DM-1on1-Crash.visibility.json", partial(lines_clear, level))
    assert sight.balanced_accuracy > 0.85
    assert arrivals(level, 1).mean() >= 0.9


@pytest.mark.slow
def test_a_scan_is_paced_resumes_without_asking_twice_and_gives_a_playable_level(tmp_path):
    served = Served(maps=("DM-Cloister",))
    first = Scanner(served.network, served.address, {}, rate=1000)
    served.network.callLater(3, served.server.change_map, "DM-Cloister")
    with pytest.raises(ConnectionLost):
        served.network.run(first.scan())
    assert 2500 < len(first.replies) <= 3050
    files.save_replies(tmp_path / "progress.json", first.level_name, first.replies)
    served.network.run_for(1)
    second, asked = (
        Scanner(served.network, served.address, files.read_replies(tmp_path / "progress.json"), rate=1e6),
        [],
    )
    served.network.split = lambda data: asked.append(data.count(b"TRACE {")) or [data]
    level = served.network.run(second.scan())
    assert sum(asked) == len(second.replies) - len(first.replies)
    assert (agreement(load_level("cloister"), level) > 0.97, arrivals(level, 1).all(), "scanned" in level.method) == (
        True,
        True,
        True,
    )


def test_the_commands_import_and_draw_a_map_and_overwrite_nothing_else(exported, tmp_path):
    invoke = partial(CliRunner().invoke, app, catch_exceptions=False)
    assert "imported exactly" in invoke(["map", "import", f"{exported}.obj", "--out", str(tmp_path / "my.map")]).output
    assert (
        "Everything can be reached"
        in invoke(["map", "show", str(tmp_path / "my.map"), "--out", str(tmp_path / "my.png")]).output
    )
    assert (tmp_path / "my.png").read_bytes().startswith(b"\x89PNG")
    with pytest.raises(BadInput, match="is not a map file"):
        invoke(["map", "import", str(exported), "--out", f"{exported}.obj"])


@pytest.mark.parametrize("name", ["DM-Box", pytest.param("generated-5", marks=pytest.mark.slow)])
def test_a_scans_expected_length_is_near_the_truth_from_its_first_trace(name):
    served = Served(maps=(name,))
    scanner, expected = Scanner(served.network, served.address, {}, 10**6), []
    scanner.on_progress = lambda done, total: expected.append(total)
    served.network.run(scanner.scan())
    assert expected[-1] == len(scanner.replies)
    assert 0.6 < min(expected) / expected[-1] <= max(expected) / expected[-1] < 1.7
