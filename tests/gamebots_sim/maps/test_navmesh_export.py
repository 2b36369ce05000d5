"""The .navmesh of one of our maps, read as Pogamut reads it."""

from collections import defaultdict

import numpy as np
import pytest
from matplotlib.path import Path as Outline
from scipy.sparse import csgraph

from gamebots_client.level.navgraph import NavLink, PointKind
from gamebots_sim.maps.loading import builtin_maps, gather_levels, load_level
from gamebots_sim.maps.map_file import level_as_data, level_from_data
from gamebots_sim.maps.navmesh_export import SHIFT, navmesh_text
from gamebots_sim.maps.sight_lines import lines_clear
from tests.gamebots_sim.maps.link_tracer import LinkTracer, read_navmesh
from tests.support.rig import neatbots


def polygon_under(vertices, polygons, place):
    for number, polygon in enumerate(polygons):
        corners = vertices[polygon]
        near = corners[:, 2].min() - 20 < place[2] - 35 < corners[:, 2].max() + 20
        if near and Outline(corners[:, :2]).contains_point(np.add(place[:2], (0.13, 0.07))):
            return number


@pytest.mark.parametrize("name", builtin_maps())
def test_the_mesh_is_convex_wound_as_pogamuts_and_joins_every_start_and_item(name):
    level = load_level(name)
    vertices, polygons = read_navmesh(navmesh_text(level))
    sharing = defaultdict(list)
    for number, polygon in enumerate(polygons):
        edges = np.roll(vertices[polygon], -1, axis=0) - vertices[polygon]
        assert 3 <= len(polygon) <= 6
        assert (np.cross(edges, np.roll(edges, -1, axis=0))[:, 2] < 0).all()
        for pair in zip(polygon, np.roll(polygon, 1).tolist()):
            sharing[frozenset(pair)].append(number)
    assert max(map(len, sharing.values())) == 2
    ends = vertices[np.array([list(edge) for edge in sharing])] + (0, 0, 25)
    assert lines_clear(level, ends[:, 0], ends[:, 1]).all()
    touching = np.zeros((len(polygons),) * 2, bool)
    touching[tuple(np.array([pair for pair in sharing.values() if len(pair) == 2]).T)] = True
    island = csgraph.connected_components(touching)[1]
    places = [point.location for point in level.points if point.kind in (PointKind.START, PointKind.ITEM)]
    under = [polygon_under(vertices, polygons, place) for place in places]
    assert None not in under
    # Only a lift, a pad or a teleporter leads to DM-Caldera's upper floor, and to a ledge of DM-Foundry.
    assert len(set(island[under])) <= (2 if level.lifts or level.pads else 1)


@pytest.mark.slow
def test_the_mesh_floats_12_uu_over_the_floor_and_leaves_out_lava(tmp_path):
    neatbots("map", "export", "DM-Caldera", cwd=tmp_path)
    vertices, polygons = read_navmesh((tmp_path / "DM-Caldera.navmesh").read_text())
    assert set(vertices[polygons[polygon_under(vertices, polygons, (0, 0, 47))], 2]) == {12}
    assert polygon_under(vertices, polygons, (500, 500, -153)) is None
    assert (
        "must end in .navmesh" in neatbots("map", "export", "DM-Box", "--out", "x.map", cwd=tmp_path, expect=2).stderr
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", [*builtin_maps(), *gather_levels(), *[f"DM-Generated-{seed}" for seed in (1, 6, 9, 15)]]
)
def test_pogamut_follows_every_link_across_the_mesh_without_hanging(name):
    level = load_level(name)
    outcomes = LinkTracer(*read_navmesh(navmesh_text(level))).trace_links(level)
    assert "hangs" not in outcomes
    assert outcomes.count("arrives") > len(outcomes) / 2


def test_the_tracer_hangs_where_pogamut_did_on_a_mesh_of_round_numbers():
    vertices, polygons = read_navmesh(navmesh_text(load_level("DM-Caldera")))
    assert LinkTracer(vertices, polygons).trace((170, 0, 47), (850, 0, 47)) == "arrives"
    vertices[:, :2] = (vertices[:, :2] - SHIFT).round(1)
    assert LinkTracer(vertices, polygons).trace((170, 0, 47), (850, 0, 47)) == "hangs"


@pytest.mark.parametrize("direction", [(1, 0), (0, 1), (2, -3), (-3, 2)])
def test_a_link_that_lies_on_the_shifted_lattice_is_cleared_too(direction):
    level = level_from_data(level_as_data(load_level("DM-Box")))
    vertex = read_navmesh(navmesh_text(level))[0][4, :2]
    for number, reach in enumerate((-50, 50)):
        level.points[number] = level.points[number]._replace(location=(*vertex + np.multiply(direction, reach), 47))
    level.links = [NavLink(0, 1)]
    gaps = read_navmesh(navmesh_text(level))[0][:, :2] - vertex
    assert np.abs(gaps @ (-direction[1], direction[0])).min() > 0.005
