"""Charts show the right numbers, keep names as text, fit their legends, and leave Matplotlib's settings alone."""

from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest

from evolution.rewiring import Names
from gamebots_client.level.catalogue import WEAPON_NAMES
from gamebots_sim.maps.loading import load_level
from gamebots_sim.snapshot import POSE
from neatbots.reports.charts.chart import save_chart
from neatbots.reports.charts.curves import learning_curve
from neatbots.reports.charts.network import dependence_chart, network_chart
from neatbots.reports.charts.play import heat_map, weapons_chart
from neatbots.runs.stamps import stamp

MADE_BY = stamp({}, [])
AWKWARD = r"_<b>&amp; $\oops$ 名前"


def run(hours, *values):
    return [{"generation": n, "game_seconds": 3600 * hours, "x": x} for n, x in enumerate(values, 1)]


def curves(*names):
    return learning_curve({name: [run(1, 0, 1)] for name in names}, "x", "y")


def texts_of(svg, tag="text"):
    return [element.text for element in ElementTree.fromstring(svg).iterfind(f".//{{*}}{tag}")]


def network(links, inputs=("a",)):
    nodes = [[key, 0.0, "identity", "sum"] for key in (0, 1000, 1001)]
    return network_chart({"kind": "neat", "recurrent": True, "nodes": nodes, "links": links}, Names(inputs, ["out"]))


def test_a_curve_by_game_time_has_a_band_between_seeds_that_played_unequally_long():
    (axes,) = learning_curve({"a": [run(1, 0, 2, 4, 6), run(2, 10, 30)]}, "x", "y", by_time=True).axes
    (line,), (band,) = axes.lines, axes.collections
    assert line.get_xydata().tolist() == [[1, 0], [2, 6], [3, 12], [4, 18]] and axes.get_xlabel() == "game hours"
    assert {(3, 4), (3, 20)} <= set(map(tuple, band.get_paths()[0].vertices.tolist()))
    assert line.get_label() == "a (2 seeds)"


def test_a_curve_s_axis_reaches_zero():
    (axes,) = learning_curve({"a": [run(1, 100, 101)]}, "x", "y").axes
    assert axes.get_ylim()[0] <= 0


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "draw",
    [
        curves,
        lambda name: network([[-1, 0, 1.0, 1]], [name]),
        lambda name: dependence_chart(np.ones((1, 1)), Names([name], ["b"])),
    ],
    ids=["legend", "network", "dependence"],
)
def test_a_name_is_shown_as_it_is_but_for_its_control_characters(draw):
    assert f"{AWKWARD}?" in texts_of(draw(f"{AWKWARD}\x1b").as_svg())


@pytest.mark.parametrize(
    "names", [[f"run {n}" for n in range(20)], ["setting=value, " * 12, "b"]], ids=["many", "long"]
)
def test_a_legend_fits_under_the_axes_and_does_not_squeeze_them(names):
    usual, chart = curves("a"), curves(*names)
    usual.draw_without_rendering()
    chart.draw_without_rendering()
    legend = chart.legends[0].get_window_extent()
    assert 0 <= legend.x0 < legend.x1 <= chart.bbox.x1 and 0 <= legend.y0 < legend.y1 <= chart.axes[0].bbox.y0
    assert chart.axes[0].bbox.height == pytest.approx(usual.axes[0].bbox.height, rel=0.1)


def test_a_user_s_settings_neither_change_a_chart_nor_are_changed(tmp_path):
    save_chart(curves("a"), tmp_path / "plain.svg", "title", MADE_BY)
    with matplotlib.rc_context({"text.usetex": True, "font.size": 30, "savefig.facecolor": "black"}):
        before = matplotlib.rcParams.copy()
        save_chart(curves("a"), tmp_path / "styled.svg", "title", MADE_BY)
        assert [key for key in before if key != "backend" and before[key] != matplotlib.rcParams[key]] == []
    assert (tmp_path / "styled.svg").read_bytes() == (tmp_path / "plain.svg").read_bytes()


def test_a_pdf_has_no_date_and_no_type_3_font(tmp_path):
    save_chart(curves("a"), tmp_path / "a.pdf", "title", MADE_BY)
    content = (tmp_path / "a.pdf").read_bytes()
    assert b"/CreationDate" not in content and b"/Type3" not in content and b"/FontFile2" in content


def test_two_charts_in_a_page_share_no_ids():
    chart = curves("a")
    one, other = ({part.get("id") for part in ElementTree.fromstring(chart.as_svg(name)).iter()} for name in "xy")
    assert len(one) > 1 and one & other == {None}


def test_each_enabled_link_has_its_weight_as_a_tooltip():
    chart = network([[-1, 1000, 0.5, 1], [1000, 0, -2.0, 1], [-1, 0, 9.0, 0]])
    assert texts_of(chart.as_svg(), "title") == ["a to node 1000: +0.50", "node 1000 to out: -2.00"]


def test_hidden_nodes_are_drawn_in_the_order_in_which_signals_reach_them():
    chart = network([[-1, 1001, 1.0, 1], [1001, 1000, 1.0, 1], [1000, 1000, 1.0, 1], [1000, 0, 1.0, 1]])
    columns = {text.get_text(): text.xy[0] for text in chart.axes[0].texts}
    assert columns == {"a": 0, "node 1001": 1, "node 1000": 2, "out": 3}


def test_a_network_with_no_links_still_shows_its_outputs():
    assert texts_of(network([]).as_svg()) == ["out"]


def test_a_heat_map_puts_the_weight_of_its_places_where_they_are():
    chart = heat_map(load_level("DM-Box"), np.array([[300.0, -200.0, 0.0]] * 3), 0.25, "seconds")
    mesh = chart.axes[0].collections[-1]
    ((row, column),) = np.argwhere(mesh.get_array().filled(0))
    corners = mesh.get_coordinates()
    assert mesh.get_array()[row, column] == 0.75
    assert (corners[row, column] <= (300, -200)).all() and (corners[row + 1, column + 1] > (300, -200)).all()


def test_weapon_use_is_a_share_of_the_time_alive():
    poses = np.zeros(5, POSE)
    poses["weapon"] = WEAPON_NAMES.index("minigun")
    poses["alive"][:4] = True
    poses["firing"][3:] = True
    firing, holding = weapons_chart(poses).axes[0].patches
    assert (firing.get_width(), holding.get_x(), holding.get_width()) == (0.25, 0.25, 0.75)
