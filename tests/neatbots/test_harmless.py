"""A name cannot restyle, reorder or break what shows it."""

import unicodedata
from xml.etree import ElementTree

from hypothesis import given
from hypothesis import strategies as st

from neatbots.files.tables import csv_bytes, latex_bytes
from neatbots.recordings.replays.frame_data import frame_as_data
from neatbots.recordings.replays.replay import load_replay
from neatbots.reports.charts.chart import save_chart
from neatbots.reports.charts.curves import learning_curve
from neatbots.runs.stamps import stamp
from neatbots.terminal_text import harmless
from tests.support.rig import FIXTURES

NAME, CLEANED = "a\x1b[2Jb\u202ec\udc80d\uffffe", "a?[2Jb?c?d?e"
BIDI_CONTROLS = ("LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI")


def chart():
    return learning_curve({NAME: [[{"generation": 1, "x": 0.0}, {"generation": 2, "x": 1.0}]]}, "x", NAME)


def test_every_character_that_is_left_is_valid_in_xml_and_controls_nothing():
    left = set(harmless("".join(map(chr, range(0x10000))))) - set("\t\n<&")
    assert set(ElementTree.fromstring(f"<a>{''.join(sorted(left))}</a>").text) == left
    assert not [one for one in left if unicodedata.category(one) == "Cc"]
    assert not [one for one in left if unicodedata.bidirectional(one) in BIDI_CONTROLS]


@given(st.text(st.characters(categories=["L", "M", "N", "P", "S"], include_characters=" \u200c\u200d")))
def test_writing_in_any_script_is_left_as_it_is(text):
    assert harmless(text) == text


def test_tables_have_the_cleaned_name_in_their_cells_headings_and_stamp():
    made_by = stamp({"title": NAME}, [])
    assert csv_bytes([{NAME: NAME}], made_by).decode("ascii").count(CLEANED) == 3
    assert latex_bytes([NAME], [[NAME]], made_by).decode("ascii").count(CLEANED) == 3


def test_a_figure_is_valid_and_has_the_cleaned_name(tmp_path):
    save_chart(chart(), tmp_path / "a.svg", NAME, stamp({}, []))
    texts = [text.strip() for text in ElementTree.parse(tmp_path / "a.svg").getroot().itertext()]
    assert texts.count(CLEANED) >= 3  # It is the title, an axis's label and a line's.


def test_the_viewer_is_sent_cleaned_names_and_logs():
    frame = load_replay(FIXTURES / "box-v1.replay.json.gz").frames[0]
    data = frame_as_data(frame._replace(names=[NAME], logs=((0, NAME),)))
    assert (data["names"], data["logs"]) == ([CLEANED], [[0, CLEANED]])
