"""`neatbots.export` takes any bot or a replay, and `neatbots.load_match` gives tables."""

import shutil

import pandas
import pytest

import neatbots
from gamebots_client.scripting import ScriptedBot
from neatbots.errors import BadInput
from neatbots.runs.run_folder import RunFolder
from tests.support.rig import FIXTURES

RUN, REPLAY = FIXTURES / "run-v1", FIXTURES / "box-v1.replay.json.gz"


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "given", [str, lambda run: run / "champion.json", neatbots.load_bot], ids=["run", "file", "bot"]
)
def test_a_run_s_champion_is_exported_with_the_run_s_settings_however_it_is_given(given):
    result, config = neatbots.export(given(RUN)), RunFolder(RUN).read_config()
    assert sorted(result.files) == sorted(result.folder.iterdir()) and result.folder.name == "run-v1-export"
    assert f"pop_size = {config.population.size}\n" in (result.folder / "neat.ini").read_text()
    assert result.provenance["seeds"] == [config.seed] and result.provenance["settings"]["subject"] == "run-v1"


def test_a_drawing_can_be_a_pdf_in_a_folder_of_one_s_choice(tmp_path):
    result = neatbots.export("dodge-champion", out=tmp_path / "a" / "b", figure_format="pdf")
    assert (tmp_path / "a" / "b" / "network.pdf").read_bytes().startswith(b"%PDF")
    assert pandas.DataFrame(result.rows)["file"].tolist() == result.as_data()["files"]


def test_a_replay_is_exported_as_the_tables_that_load_match_gives(tmp_path):
    result = neatbots.export(shutil.copy(REPLAY, tmp_path / "my match.replay.json.gz"))
    assert repr(result) == "<ExportedFiles in my_match-export: events.csv, trajectories.csv>"
    match = neatbots.load_match(REPLAY)
    saved, loaded = pandas.read_csv(result.files[1]), pandas.DataFrame(match.trajectories)
    assert saved["x"].tolist() == pytest.approx(loaded["x"].tolist()) and len(loaded) > 0
    assert len(repr(match)) < 80


class Idle(ScriptedBot):
    def think(self):
        pass


@pytest.mark.parametrize(
    ("subject", "options", "said"),
    [
        ("hunter", {}, "hunter is a script"),
        (Idle, {}, "is a script"),
        ("nobody", {}, "there is no bot 'nobody'"),
        (7, {}, "not as int"),
        ("gone.replay.json.gz", {}, "gone.replay.json.gz"),
        (REPLAY, {"figure_format": "svg"}, "`figure_format=` is for a network's drawing"),
        (REPLAY, {"out": REPLAY}, "is a file, and `out=` takes a folder"),
    ],
)
def test_what_cannot_be_exported_is_refused_and_leaves_no_folder(tmp_path, subject, options, said):
    with pytest.raises(BadInput, match=said):
        neatbots.export(subject, **options)
    assert not list(tmp_path.iterdir())


def test_a_file_that_is_no_replay_is_named():
    with pytest.raises(BadInput, match=r"champion\.json is not a neatbots replay"):
        neatbots.load_match(RUN / "champion.json")
