"""Numbers that are plainly in other units are refused by name, in configurations and in blueprints."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gamebots_client.documents.angles import are_radians
from gamebots_sim.errors import MapError
from gamebots_sim.maps.loading import load_level, read_blueprint
from neatbots.errors import BadInput
from tests.support.configs import load_config


@given(st.lists(st.integers(-720, 720).map(lambda halves: halves / 2)))
def test_whole_and_half_degrees_are_never_taken_for_radians(angles):
    assert not are_radians(angles)


@pytest.mark.parametrize("degrees", [30, 45, -60, 90, 135, 180, 270])
@pytest.mark.parametrize("decimals", [2, 6])
def test_usual_angles_in_radians_are_noticed(degrees, decimals):
    assert are_radians([0, round(math.radians(degrees), decimals)])


@pytest.mark.parametrize(
    ("setting", "named"),
    [
        ("sensors+={rear_rays: {yaws: [-2.36, 2.36]}}", "'rear_rays', option 'yaws': .* radians"),
        ("sensors+={rear_rays: {yaws: [16384]}}", "option 'yaws.0'"),
        ("sensors+={smoothed: {of: {rear_rays: {length: 10}}}}", "option 'length': .* a metre is"),
        ("sensors+={enemy_arcs: {bleed: 1820}}", "option 'bleed': .* give degrees"),
        ("session.seconds=2 min", r"session\.seconds: .*'2 min'"),
        ("variation.order_delay=60", r"variation\.order_delay"),
        ("neat.mutate_rate=25%", r"neat\.mutate_rate"),
    ],
)
def test_a_setting_in_other_units_is_refused_by_name(setting, named):
    with pytest.raises(BadInput, match=named):
        load_config(settings=[setting])


@pytest.mark.parametrize(
    ("yaw", "named"),
    [
        (16384, r"line 4: starts\.0\.3: .* rotator units; in degrees it is 90"),
        (1.5708, "1.5708, look like radians"),
    ],
)
def test_a_blueprint_in_other_units_is_refused_by_name(tmp_path, yaw, named):
    (file := tmp_path / "den.yaml").write_text(
        f"version: 1\nname: DM-Den\nrooms: {{den: {{x: [0, 900], y: [0, 900], z: [0, 300]}}}}\n"
        f"starts: [[100, 100, 0, {yaw}]]\n"
    )
    with pytest.raises(MapError, match=named):
        read_blueprint(file)


def test_geometry_with_no_nav_points_says_where_they_come_from(tmp_path):
    (tmp_path / "DM-Slab.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 3\n")
    with pytest.raises(MapError, match=r"no nav points.*DM-Slab\.nav\.json.*`server=HOST"):
        load_level(str(tmp_path / "DM-Slab.obj"))
