"""The shell that every page shares keeps text as text, and keeps a user's own file."""

from neatbots.reports.charts.curves import learning_curve
from neatbots.reports.html_page import write_page
from neatbots.reports.section import Section
from neatbots.runs.stamps import stamp


def write(file, text="words", sections=()):
    write_page(file, "charts.html", text, text, stamp({"name": text}, []), sections=sections)
    return file.read_text(encoding="utf-8")


def test_markup_and_control_characters_in_a_name_never_reach_a_page(tmp_path):
    name = "<img src=x>\u202e{{ 1 }}"
    chart = learning_curve({name: [[{"generation": 1, "x": 0.0}]]}, "x", "y")
    page = write(tmp_path / "page.html", name, [Section(name, name, chart)])
    # They are the page's title, heading, words and two stamps, and the section's heading, words, legend and tooltip.
    assert page.count("&lt;img src=x&gt;?{{ 1 }}") == 9 and "<img" not in page and "\u202e" not in page


def test_a_user_s_file_is_kept_aside_and_an_earlier_page_is_replaced(tmp_path):
    (tmp_path / "page.html").write_text("<!doctype html>my notes")
    write(tmp_path / "page.html", "first")
    assert "second" in write(tmp_path / "page.html", "second")
    assert sorted(file.name for file in tmp_path.iterdir()) == ["page-1.html", "page.html"]
    assert (tmp_path / "page-1.html").read_text() == "<!doctype html>my notes"


def test_a_page_that_had_no_template_is_known_for_ours(tmp_path):
    opening = '<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">'
    (tmp_path / "page.html").write_text(f"{opening}<title>old</title>")
    write(tmp_path / "page.html")
    assert [file.name for file in tmp_path.iterdir()] == ["page.html"]
