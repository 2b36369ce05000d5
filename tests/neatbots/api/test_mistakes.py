"""What a newcomer is likely to try either works, or is refused with its cause."""

import errno
import inspect
import os

import pytest

import neatbots
from gamebots_client import PlayerError, ScriptedBot
from sensors import Sensor
from tests.support.classes import script
from tests.support.rig import FIXTURES

TINY = {"population.size": 4, "session.seconds": 2, "validation.every": 0, "map": "box"}


class Sentry(ScriptedBot, name="careless-sentry"):
    def __init__(self, degrees=0):
        self.degrees = degrees

    def think(self):
        self.shoot_at(self.enemy)


def test_any_bot_is_saved_and_an_earlier_file_is_kept(tmp_path):
    neatbots.save_bot("hunter", tmp_path / "bot.json")
    file = neatbots.save_bot(FIXTURES / "run-v1", tmp_path / "bot.json")
    assert neatbots.load_bot(file).player["type"] == "network"
    assert neatbots.load_bot(tmp_path / "bot-1.json").player["type"] == "hunter"


def test_a_bot_that_cannot_be_written_leaves_the_earlier_file_under_its_name(tmp_path, monkeypatch):
    def fill_the_disk(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    file = neatbots.save_bot("hunter", tmp_path / "bot.json")
    monkeypatch.setattr(os, "fsync", fill_the_disk)
    with pytest.raises(neatbots.NeatbotsError, match="No space left"):
        neatbots.save_bot("random", file)
    assert list(tmp_path.iterdir()) == [file]
    assert neatbots.load_bot(file).player["type"] == "hunter"


def test_a_hand_written_bot_is_saved_only_if_its_file_could_be_loaded(tmp_path):
    assert neatbots.load_bot(neatbots.save_bot(Sentry, tmp_path / "class.json")).player["type"] == "careless-sentry"
    with pytest.raises(neatbots.BadInput, match="holds no code"):
        neatbots.save_bot(Sentry(30), tmp_path / "object.json")
    with pytest.raises(neatbots.BadInput, match="holds no code"):
        neatbots.team({"a": "hunter", "b": Sentry(30)}, out=tmp_path / "team.json")
    assert [file.name for file in tmp_path.iterdir()] == ["class.json"]


def test_a_team_without_roles_is_refused():
    with pytest.raises(neatbots.BadInput, match="a bot for each role"):
        neatbots.team([Sentry, "hunter"])


def test_shooting_at_nobody_says_so():
    with pytest.raises(PlayerError, match="shoots at None"):
        neatbots.Situation(Sentry).think()


@pytest.mark.parametrize(
    ("names", "read", "cause"),
    [
        (["g"], lambda percepts, rows, out: percepts["health"][rows] / 100, "returns its signals"),
        (["g"], None, "must return the function"),
        ("abc", lambda percepts, rows, out: None, "must return a list of names"),
    ],
)
def test_a_sensor_that_would_give_the_network_nothing_is_refused(tmp_path, monkeypatch, names, read, cause):
    monkeypatch.setitem(Sensor.catalogue, "slip", None)

    class Slip(Sensor, name="slip"):
        def signals(self):
            return names

        def reader(self, bank):
            return read

    with pytest.raises((PlayerError, neatbots.BadInput), match=cause):
        neatbots.train(tmp_path, preset="reflex", settings=TINY | {"sensors+": [Slip]}, generations=1)


def test_what_train_returns_stands_for_its_run_and_its_counts_are_whole(tmp_path):
    result = neatbots.train(tmp_path, preset="reflex", settings=TINY, generations=1)
    run = neatbots.load_run(result)
    assert neatbots.load_bot(result) == run.champion
    assert run.generation(run.stats[-1]["champion_generation"]).generation == 1
    assert neatbots.load_bot(f"{tmp_path}@{run.stats[-1]['generation']}").origin == {"generation": 1}


def test_a_misspelt_argument_gets_a_suggestion():
    with pytest.raises(TypeError, match="did you mean 'generations'"):
        neatbots.train(generation=1)


def test_help_shows_plain_types():
    assert "Annotated" not in str(inspect.signature(neatbots.evaluate))


@pytest.mark.parametrize("name", ["hunter7", "reflex-champion"])
def test_a_plugins_bot_cannot_replace_a_yardstick(tmp_path, monkeypatch, name):
    monkeypatch.setattr(ScriptedBot, "catalogue", dict(ScriptedBot.catalogue))
    (plugin := tmp_path / "mine.py").write_text(script(name=name))
    with pytest.raises(neatbots.BadInput, match="a built-in bot's name"):
        neatbots.load_bot("hunter", plugins=plugin)


def test_a_saved_team_with_a_hand_written_member_can_be_saved_again(tmp_path):
    neatbots.team({"a": Sentry, "b": "hunter"}, out=tmp_path / "team.json")
    copy = neatbots.save_bot(tmp_path / "team.json", tmp_path / "copy.json")
    assert copy.read_bytes() == (tmp_path / "team.json").read_bytes()
