"""`neatbots.report` gives a page that works offline, and its charts as files and as figures."""

import re
import shutil
import subprocess
import sys

import pandas
import pytest
from matplotlib.figure import Figure

import neatbots
from neatbots.errors import BadInput
from neatbots.reports import report_matches
from tests.support.browser import page_at
from tests.support.rig import FIXTURES

NAME = "a&b$x$"
BRIEF = {"population.size": 6, "session.seconds": 10, "validation.matches": 1, "validation.seconds": 10}
LEARNING = [
    "against-fixed-opponents",
    "against-fixed-opponents-by-game-time",
    "mean-fitness",
    "mean-fitness-by-game-time",
]


@pytest.fixture(scope="module", autouse=True)
def short_matches():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(report_matches, "SECONDS", 30.0)
        yield


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reported")
    runs = [folder / f"{NAME}-seed{seed}" for seed in (0, 1)]
    for seed, path in enumerate(runs):
        settings = {**BRIEF, "generations": 3, "seed": seed, "map": "cloister", "session.genomes": 6}
        neatbots.train(path, preset="thesis", settings=settings)
    return neatbots.report(runs, map="cloister", figures=folder / "charts", figure_format="svg", progress=False)


@pytest.mark.slow
def test_a_report_gives_each_chart_as_a_figure_and_as_a_stamped_file(report):
    rest = ["fitness-by-term", "species", "where-it-goes", "where-it-dies", "weapon-use", "the-network"]
    assert list(report.figures) == [file.stem for file in report.files] == LEARNING + rest
    assert all(isinstance(figure, Figure) for figure in report.figures.values())
    assert all('"seeds": [0, 1]' in file.read_text(encoding="utf-8") for file in report.files)
    assert report.as_data() == {"page": str(report.page), "figures": [*map(str, report.files)]}
    assert report.page.parent.name == f"{NAME}-seed0" and len(repr(report)) < 500


@pytest.mark.slow
def test_a_report_s_rows_are_what_its_curves_show(report):
    means = pandas.DataFrame(report.rows).groupby("generation")["mean_fitness"].mean()
    (line,) = report.figures["mean-fitness"].axes[0].lines
    assert line.get_ydata() == pytest.approx(means.to_numpy()) and len(report.rows) == 6


@pytest.mark.slow
def test_the_page_has_its_charts_offline_and_fits_a_narrow_window(report):
    with page_at(report.page.as_uri(), 380, 700) as page:
        assert page.locator("section svg").count() == 10
        assert page.inner_text("h1") == f"{NAME}-seed0" and f"{NAME} (2 seeds)" in page.text_content("#mean-fitness")
        assert "move_forward" in page.text_content("#the-network")
        assert "5 copies of hunter" in page.inner_text("#against-fixed-opponents p")
        assert re.search(r"\S+ [+-]\d\.\d\d", page.locator("#the-network tr").nth(1).locator("td").inner_text())
        page.click("footer summary")
        assert "seeds 0, 1" in page.inner_text("footer") and "{" not in page.inner_text("footer")
        assert page.evaluate("document.documentElement.scrollWidth") == 380
        page.locator("iframe").scroll_into_view_if_needed()
        page.frame_locator("iframe").locator("#scoreboard td").first.wait_for()
        scene = page.frame_locator("iframe").locator("#view").bounding_box()
        assert min(scene["width"], scene["height"]) > 250
        assert page.errors == page.abroad == []


@pytest.mark.slow
def test_the_replay_follows_the_champion_with_its_signals_and_goes_to_a_kill(report):
    with page_at(report.page.as_uri(), 800, 500) as page:
        page.locator("iframe").scroll_into_view_if_needed()
        viewer = page.frame_locator("iframe")
        viewer.locator("#signals div", has_text="move_forward").wait_for()
        viewer.locator("#signals div", has_text="half0.50").wait_for()
        assert f"{NAME}-seed0" in viewer.locator("#scoreboard .marked").inner_text()
        viewer.locator("#playing").click()
        kill = viewer.locator("#kills button").last
        second = int(kill.locator("time").inner_text().removeprefix("0:"))
        kill.click()
        viewer.locator("#clock", has_text=f"0:{second - 2:02} /").wait_for()
        assert page.errors == page.abroad == []


@pytest.mark.slow
def test_the_wheel_scrolls_the_page_over_the_replay(report):
    with page_at(report.page.as_uri(), 800, 500) as page:
        page.locator("iframe").scroll_into_view_if_needed()
        page.frame_locator("iframe").locator("#signals div").first.wait_for()
        page.frame_locator("iframe").locator("#view").hover()
        top = page.evaluate("scrollY")
        page.mouse.wheel(0, -200)
        page.wait_for_function(f"scrollY < {top}")


@pytest.mark.slow
def test_the_report_of_an_nsga2_run_has_its_front_and_can_go_elsewhere(tmp_path):
    result = neatbots.report(FIXTURES / "ut2-v1", map="box", out=tmp_path / "it.html", progress=False)
    assert 'id="the-front"' in (tmp_path / "it.html").read_text(encoding="utf-8")
    assert "species" not in result.figures and result.files == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("preset", "rest"),
    [
        ("teams", ["the-teams-scores", "the-network"]),
        ("gather", ["energy", "the-network-of-the-collector", "the-network-of-the-protector"]),
    ],
)
def test_a_team_s_report_has_its_game_s_own_charts(tmp_path, preset, rest):
    neatbots.train(tmp_path / "run", preset=preset, settings={**BRIEF, "generations": 1, "session.matches": 1})
    figures = neatbots.report(tmp_path / "run", progress=False).figures
    assert list(figures) == [*LEARNING, "fitness-by-term", "species", "where-the-team-goes", *rest]
    assert figures["against-fixed-opponents"].axes[0].get_ylabel() == "won"


@pytest.mark.slow
def test_a_report_needs_no_pyplot_to_show_in_a_notebook(tmp_path):
    program = (
        "import sys, neatbots; figures = neatbots.report(sys.argv[1], map='box', progress=False).figures;"
        "assert figures['species']._repr_svg_().startswith('<svg') and 'matplotlib.pyplot' not in sys.modules"
    )
    copy = shutil.copytree(FIXTURES / "run-v1", tmp_path / "run")
    done = subprocess.run([sys.executable, "-c", program, copy], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, ""), done.stderr


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ({"runs": []}, "at least one run"),
        ({"runs": "nowhere"}, "nowhere is not a run folder"),
        ({"runs": "run@1"}, "takes a whole run"),
        ({"figure_format": "svg"}, "`figure_format=` is for the charts that `figures=` saves"),
        ({"figures": "charts", "figure_format": "gif"}, "`figure_format=` should be 'pdf' or 'svg'"),
        ({"figures": "run/config.yaml/charts"}, "config.yaml is a file, and `figures=` takes a folder"),
        ({"out": "nowhere/page.html"}, "there is no folder nowhere"),
    ],
)
def test_bad_input_is_refused_before_a_page_is_written(tmp_path, monkeypatch, arguments, said):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(FIXTURES / "run-v1", "run")
    with pytest.raises(BadInput, match=said):
        neatbots.report(**{"runs": "run", **arguments})
    assert not list(tmp_path.rglob("*.html"))
