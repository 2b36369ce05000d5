"""Commands keep what a user already has, and say plainly why a path cannot be used."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from neatbots import load_bot
from neatbots.errors import BadInput
from neatbots.files.writing import write_keeping
from tests.support.rig import FIXTURES, neatbots


@pytest.mark.slow
def test_a_replay_or_a_picture_of_the_same_name_is_kept(tmp_path):
    for file, words in (
        ("k.replay.json.gz", ["watch", "hunter", "--map=box", "--seconds=1", "--save=k"]),
        ("DM-Box.png", ["map", "show", "box"]),
    ):
        (tmp_path / file).write_text("mine")
        assert (kept := file.replace(".", "-1.", 1)) in neatbots(*words, cwd=tmp_path).stderr
        assert (tmp_path / kept).read_text() == "mine"
        assert (tmp_path / file).stat().st_size > 100


def test_each_different_earlier_file_gets_its_own_name(tmp_path):
    for text in (b"one", b"one", b"two", b"three"):
        write_keeping(tmp_path / "it.csv", text)
    assert {file.name: file.read_bytes() for file in tmp_path.iterdir()} == {
        "it-1.csv": b"one",
        "it-2.csv": b"two",
        "it.csv": b"three",
    }


@pytest.mark.parametrize(
    ("name", "plays", "advice"), [("coach", "coach", "./coach"), ("hunter3", "hunter", "./hunter3")]
)
def test_a_run_named_like_a_scripted_bot_is_told_apart(tmp_path, monkeypatch, caplog, name, plays, advice):
    shutil.copytree(FIXTURES / "run-v1", tmp_path / name)
    monkeypatch.chdir(tmp_path)
    assert load_bot(name).player["type"] == plays
    assert advice in caplog.text
    assert load_bot(f"./{name}").player["type"] == "network"


@pytest.mark.parametrize(("name", "cause"), [("~nobody77/bot", "there is no bot"), ("x" * 400, "too long")])
def test_a_path_that_cannot_exist_is_bad_input(name, cause):
    with pytest.raises(BadInput, match=cause):
        load_bot(name)


def test_a_folder_that_cannot_be_read_is_bad_input(tmp_path, monkeypatch):
    real = Path.stat

    def denied(path, **options):
        if path.parent == tmp_path:
            raise PermissionError(13, "Permission denied", str(path))
        return real(path, **options)

    monkeypatch.setattr(Path, "stat", denied)
    monkeypatch.setattr(Path, "exists", lambda path: bool(path.stat()))
    with pytest.raises(BadInput, match="Permission denied"):
        load_bot(tmp_path)


def test_any_command_names_the_cause_of_a_path_that_it_cannot_use(tmp_path):
    assert "too long" in neatbots("init", "x" * 400, cwd=tmp_path, expect=2).stderr


@pytest.mark.slow
def test_a_users_file_that_hides_a_package_is_named_and_does_not_stop_the_mock_server(tmp_path):
    (tmp_path / "motors.py").write_text("")
    (tmp_path / "mine.py").write_text("import neatbots\n")
    said = subprocess.run([sys.executable, "mine.py"], cwd=tmp_path, capture_output=True, text=True).stderr
    assert "motors.py hides the package" in said
    assert (
        "frags"
        in neatbots("eval", "hunter", "--map=box", "--server=mock", "--matches=1", "--seconds=1", cwd=tmp_path).stdout
    )


def test_a_script_without_a_main_guard_gets_one_error_that_names_it(tmp_path):
    (tmp_path / "mine.py").write_text(
        "from neatbots.arenas.workers import WorkerPool\nlist(WorkerPool(2).map(abs, [1]))\n"
    )
    said = subprocess.run([sys.executable, "mine.py"], cwd=tmp_path, capture_output=True, text=True).stderr
    assert (said.count("Traceback"), '__name__ == "__main__"' in said, "memory" in said) == (1, True, False)
