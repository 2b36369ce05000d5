"""A run keeps its level: when it is resumed anywhere, and in each command that plays its bot."""

import json
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

import neatbots
from gamebots_client.errors import Refused
from neatbots.arenas.simulator import playable_map
from neatbots.cli.app import app
from neatbots.errors import BadInput
from neatbots.evaluation.home_arena import arena_and_map
from neatbots.recordings.replays.replay import load_replay
from neatbots.runs.home_map import home_map
from neatbots.runs.run_folder import RunFolder
from neatbots.training import levels
from tests.neatbots.training.test_continuity import ROOM, contents
from tests.support.rig import FIXTURES
from tests.support.staged import StagedArena

TINY = {"population.size": 4, "session.seconds": 1, "validation.every": 0}


class Server(StagedArena):
    """It is on the first of its maps."""

    simulated = False

    def __init__(self, *maps):
        super().__init__(lambda match: {"frags": [0] * len(match.seats)})
        self.maps = maps

    def find_map(self, name):
        if name and name not in self.maps:
            raise Refused(f"it has no map {name!r}")
        return name or self.maps[0]

    def health(self):
        return []

    def close(self):
        pass


@pytest.fixture
def train(tmp_path, monkeypatch):
    """Trains up to a generation, on a server or else in the simulator, and returns the maps that were played."""

    def train(generations, server=None, preset="reflex", **settings):
        arena = server or Server()
        if server is None:
            arena.simulated, arena.find_map = True, playable_map
        monkeypatch.setattr(levels, "open_arena", lambda *_, **__: arena)
        settings = TINY | {"generations": generations} | settings
        neatbots.train(tmp_path / "run", preset=preset, settings=settings, servers=["host"] if server else [])
        return {Path(match.map).name for match in arena.matches}

    return train


def as_released(run):
    """Make it a run with no record of its start, whose settings name no map."""
    (run / "start.json").unlink()
    text = (run / "config.yaml").read_text()
    (run / "config.yaml").write_text(text.replace(f"map: {RunFolder(run).read_config().map}\n", "map: null\n", 1))
    record = json.loads((run / "provenance.json").read_text())
    record["settings"]["map"] = None
    (run / "provenance.json").write_text(json.dumps(record))


@pytest.mark.slow
@pytest.mark.parametrize("released", [False, True])
@pytest.mark.parametrize("level", ["DM-Cloister", "DM-Foundry"])
def test_a_run_begun_on_a_server_stays_on_that_level_in_the_simulator_and_on_other_servers(
    train, tmp_path, level, released
):
    assert train(1, Server(level), generated_levels=2) == {level}
    if released:
        as_released(tmp_path / "run")
    assert train(3, generated_levels=2) == {level}
    assert train(4, Server("DM-Box", level), generated_levels=2) == {level}
    assert home_map(neatbots.load_bot(tmp_path / "run")) == level


def test_a_run_on_a_level_that_only_its_server_has_is_refused_elsewhere_and_unharmed(train, tmp_path):
    train(1, Server("DM-Rankin"))
    before = contents(tmp_path)
    for elsewhere in (None, Server("DM-Deck17")):
        with pytest.raises(BadInput, match=r"keeps the levels that it began on.*`start_from=.*DM-Rankin"):
            train(2, elsewhere)
    assert contents(tmp_path) == before
    with pytest.raises(BadInput, match=r"trained on DM-Rankin.*`map=`"):
        neatbots.evaluate(tmp_path / "run")


def test_a_run_begun_in_the_simulator_keeps_its_levels_on_a_server(train, tmp_path):
    assert train(1, generated_levels=1) == {"DM-Foundry"}
    (generated,) = RunFolder(tmp_path / "run").read_config().generated_maps()
    with pytest.raises(BadInput, match=generated):
        train(2, Server("DM-Box", "DM-Foundry"), generated_levels=1)
    assert train(4, Server("DM-Box", "DM-Foundry", generated), generated_levels=1) == {"DM-Foundry", generated}


def test_a_tested_champion_is_kept_when_the_run_moves_to_a_server_that_has_no_tests(train, tmp_path):
    train(1, **{"validation.every": 1})
    tested = (tmp_path / "run" / "champion.json").read_bytes()
    train(3, Server("DM-Foundry"), **{"validation.every": 1})
    assert [file.read_bytes() for file in (tmp_path / "run").glob("champion-*.json")] == [tested]


def test_the_first_version_of_the_record_of_a_start_is_read(train, tmp_path):
    train(1)
    shutil.copy(FIXTURES / "start-v1.json", tmp_path / "run" / "start.json")
    assert RunFolder(tmp_path / "run").read_config().map == "DM-Box"


def test_a_source_that_a_run_did_not_start_from_is_refused(train, tmp_path):
    train(1)
    with pytest.raises(BadInput, match="started from random genomes, and not from reflex-champion"):
        neatbots.train(tmp_path / "run", preset="reflex", settings=TINY, start_from="reflex-champion")


@pytest.fixture
def den(train, tmp_path):
    """A run on the user's own map."""
    (tmp_path / "den.yaml").write_text(ROOM)
    train(1, map=str(tmp_path / "den.yaml"))
    return tmp_path / "run"


@pytest.mark.parametrize("name", ["run", "run@1", "run/champion.json"])
def test_a_runs_bot_plays_its_level_as_it_was_in_training(den, tmp_path, name):
    bot = neatbots.load_bot(tmp_path / name)
    assert home_map(bot) == str(tmp_path / "den.yaml")
    (tmp_path / "den.yaml").write_text(ROOM.replace("300", "400"))
    assert Path(home_map(bot)).read_text() == ROOM
    shutil.rmtree(den / "inputs")
    with pytest.raises(BadInput, match=r"trained on den\.yaml"):
        home_map(bot)


@pytest.mark.slow
def test_a_report_on_a_run_whose_map_and_copy_are_gone_is_refused(den, tmp_path):
    (tmp_path / "den.yaml").unlink()
    shutil.rmtree(den / "inputs")
    assert "trained on den.yaml" in str(CliRunner().invoke(app, ["report", str(den)]).exception)
    assert not (den / "report.html").exists()


def test_a_bot_file_plays_the_built_in_level_of_its_tests_and_the_yardsticks_stay_put(train, tmp_path):
    train(1, map="DM-Box", **{"validation.map": "DM-Caldera"})
    alone = shutil.copy(tmp_path / "run" / "champion.json", tmp_path / "alone.json")
    assert home_map(neatbots.load_bot(alone)) == "DM-Caldera"
    assert home_map(neatbots.load_bot(alone), "gather") is None
    assert home_map(neatbots.load_bot("dodge-champion")) is None


def test_a_bot_file_names_the_level_that_it_cannot_play(den, tmp_path, caplog):
    alone = shutil.copy(den / "champion.json", tmp_path / "wanderer.json")
    assert home_map(neatbots.load_bot(alone)) is None
    assert "wanderer was trained on den.yaml" in caplog.text


def test_a_server_plays_the_runs_level_if_it_has_it_and_otherwise_says_so(den, caplog):
    bot = neatbots.load_bot(den)
    for maps, played in ((["DM-Box", "DM-Den"], "DM-Den"), (["DM-Box"], None)):
        with arena_and_map(lambda _, maps=maps: Server(*maps), ["host"], bot, None, "deathmatch") as (_, name):
            assert name == played
    assert "the server lacks DM-Den" in caplog.text


@pytest.mark.slow
def test_eval_and_watch_play_the_runs_level(den, tmp_path):
    result = CliRunner().invoke(app, ["eval", str(den), "--matches=1", "--seconds=1", "--workers=1", "--json"])
    assert json.loads(result.stdout)["trial"]["map"] == "den.yaml"
    CliRunner().invoke(app, ["watch", str(den), "--seconds=1", "--save", str(tmp_path / "seen")])
    assert load_replay(tmp_path / "seen.replay.json.gz").level.name == "DM-Den"
