import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gamebots_client.level.catalogue import PICKUPS
from gamebots_client.level.navgraph import PointKind, nearest_point, separation
from gamebots_client.play.match import Match, Seat
from gamebots_sim import probes
from gamebots_sim.errors import MapError
from gamebots_sim.maps.exports import read_navmesh
from gamebots_sim.maps.loading import builtin_maps, find_map, load_level
from gamebots_sim.maps.playability import unreachable_items
from gamebots_sim.session import SimSession
from neatbots.players.composite import CompositePlayer
from tests.support.rig import FIXTURES, Range


def trace(field, start, end):
    probe = np.zeros(1, probes.PROBE)[0]
    probe.start, probe.end = start, end
    probes.probe_line(field.game, field.host.geometry, probe, -1)
    return probe


@pytest.mark.parametrize("name", builtin_maps())
def test_every_item_and_start_of_a_built_in_map_can_be_reached(name):
    level = load_level(name)
    assert len(unreachable_items(level)) == 0
    assert level.graph.arrays.points["connected"][level.points_of(PointKind.START)].all()


def test_the_default_map_has_every_pickup_and_room_for_18():
    level = load_level("foundry")
    assert {item.pickup for item in level.items} == set(range(len(PICKUPS)))
    assert len(level.points_of(PointKind.START)) >= 18


def stays_inside(name):
    """Random bots with rocket launchers throw each other into every corner."""
    level = load_level(name)
    seats = (Seat({"type": "random"}, loadout=("rocket_launcher", "super_shield")),) * 16
    session = SimSession(level, [Match(name, 1, 200, seats)], CompositePlayer)
    lowest = min(point.location[2] for point in level.points) - 700
    for _ in range(200):
        session.advance(1)
        assert session.percepts["location"][:, 2].min() > lowest
    assert (session.result().tallies["distance"] > 10000).all()


@pytest.mark.parametrize("name", builtin_maps())
def test_no_body_falls_out_of_a_built_in_map_or_sticks_in_it(name):
    stays_inside(name)


@pytest.mark.parametrize("name", ["DM-TrainingDay", "DM-Asbestos"])
@pytest.mark.slow
def test_no_body_falls_out_of_a_real_level_or_sticks_in_it(shared, name):
    stays_inside(str(shared / "maps" / name))


def test_training_day_has_the_line_of_sight_measured_on_a_real_server(shared):
    field = Range(str(shared / "maps" / "DM-TrainingDay"))
    measured = json.loads((shared / "maps" / "DM-TrainingDay.visibility.json").read_text())
    points, up = np.array([point[:3] for point in measured["points"]]), (0, 0, 50)
    for one, row in enumerate(measured["rows"]):
        for other in range(one):
            hidden = (
                trace(field, points[one], points[other]).hit and trace(field, points[one] + up, points[other] + up).hit
            )
            assert hidden != bool(int(row, 16) >> other & 1)


def test_a_real_level_has_its_items_and_says_what_was_guessed(shared):
    training_day, asbestos = (load_level(str(shared / "maps" / name)) for name in ("dm-trainingday.obj", "DM-Asbestos"))
    assert (len(training_day.items), len(asbestos.items)) == (21, 76)
    assert "which item lies on which spot" in training_day.guesses[0]
    assert ("navmesh" in asbestos.method, "walls" in asbestos.guesses[0]) == (True, True)


POINT = st.tuples(st.floats(-3500, 3500), st.floats(-3000, 3000), st.floats(-400, 1000))


@given(POINT, POINT)
def test_the_grid_finds_what_testing_every_triangle_finds(start, end):
    field = Range("cloister")
    start, line = np.add(start, 0.013) / 2, np.subtract(end, start) / 2 + 0.007
    a, b, c = field.host.level.triangles.transpose(1, 0, 2)
    across = np.cross(line, c - a)
    with np.errstate(all="ignore"):  # This is Möller and Trumbore's test.
        size, lift = np.sum((b - a) * across, 1), np.cross(start - a, b - a)
        u, v, share = np.sum((start - a) * across, 1) / size, lift @ line / size, np.sum((c - a) * lift, 1) / size
        hits = share[(u >= 0) & (v >= 0) & (u + v <= 1) & (share > 0) & (share < 1)]
    assert trace(field, start, start + line).location == pytest.approx(start + line * hits.min(initial=1), abs=1e-3)


@given(POINT, st.integers(0, 40))
def test_the_nearest_nav_point_does_not_depend_on_the_guess(place, guess):
    graph = load_level("cloister").graph
    found = graph.points[nearest_point(graph.arrays, place, guess)]
    assert separation(place, found.location) == min(separation(place, point.location) for point in graph.points)


def test_a_map_is_found_in_any_case_and_a_wrong_name_lists_the_choices():
    assert find_map("dm-FOUNDRY") == find_map("foundry") == "DM-Foundry"
    with pytest.raises(MapError, match="DM-Caldera, DM-Cloister, DM-Foundry"):
        find_map("DM-Foundy")


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("health:", "helth:", "no pickup 'helth'"),
        ("[-2000, 0, 0, 0]", "[-2000, 0, 900, 0]", r"no player can stand at the start at \[-2000, 0, 900\]"),
        ("x: [-3000, 3000]", "x: [3000, -3000]", "rooms.hall.x"),
        ("rooms:", "rooms: [", "line 6: expected"),
    ],
)
def test_a_wrong_blueprint_is_explained(tmp_path, old, new, complaint):
    (tmp_path / "map.yaml").write_text((FIXTURES / "DM-Range.yaml").read_text().replace(old, new))
    with pytest.raises(MapError, match=complaint):
        load_level(str(tmp_path / "map.yaml"))


@given(st.text("vp 0123.-\nx", max_size=60))
def test_a_garbled_navmesh_is_read_whole_or_refused(tmp_path, text):
    (tmp_path / "x.navmesh").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\n" + text)
    try:
        vertices, triangles = read_navmesh(tmp_path / "x.navmesh")
    except MapError as error:
        assert "x.navmesh" in str(error)
    else:
        assert vertices[triangles].shape[1:] == (3, 3)
