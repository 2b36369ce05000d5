"""Training for a server in the simulator, and what every command says before it plays on one."""

import logging
import os
import signal
import subprocess
import time

import pytest
from typer.testing import CliRunner

import neatbots
from neatbots import progress
from neatbots.api import server_check
from neatbots.arenas.durations import Workload, in_words
from neatbots.cli.app import app
from neatbots.errors import BadInput, NeatbotsError
from neatbots.estimates import Estimate
from neatbots.runs.paths import resolve_config
from neatbots.training import on_server
from neatbots.training.planning import RunRequest, plan_training
from tests.support.rig import PROGRAM
from tests.support.written_levels import a_room, write_works

TINY = {"population.size": 6, "session.seconds": 3, "validation.matches": 1, "validation.seconds": 3}
TINY_FLAGS = ["--generations", "2", "--workers", "1", *[f"--set={key}={value}" for key, value in TINY.items()]]
UNUSED = "127.0.0.1:9"  # Nothing here gets as far as connecting to it.


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch, caplog):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(server_check, "MATCH_SECONDS", 4.0)
    monkeypatch.setattr(server_check, "SERVER_MATCHES", 2)
    caplog.set_level(logging.INFO)


def train(server, **arguments):
    return neatbots.train(for_server=server, **{"generations": 2, "settings": TINY, "progress": False} | arguments)


@pytest.mark.slow
def test_a_servers_level_is_read_from_the_game_and_its_rules_are_measured(tmp_path, caplog):
    file = write_works(tmp_path / "game")
    (tmp_path / "own.yaml").write_text("variation: {run_speed: 0.7}\n")
    with neatbots.mock_server(file, weapon_stay=True) as address:
        result = train(address, game=tmp_path / "game", config="own.yaml")
        assert "Step 4 of 4" in caplog.text
        caplog.clear()
        again = train(address, run=result.run, config="own.yaml")
    assert str(result.run) == os.path.join("runs", "own-for-dm-works")
    assert (result.config.session.weapon_stay, result.config.variation.run_speed) == (True, (0.7, 0.7))
    assert neatbots.show_map(result.config.map).origin == ("read from the game's level file",)
    assert (result.server_check.map, len(result.server_check.in_simulator.rows)) == ("DM-Works", 40)
    assert caplog.text.count("already") == 2
    assert again.server_check.rows == result.server_check.rows  # A server's matches never repeat, so these were kept.


@pytest.mark.slow
def test_a_level_is_scanned_if_the_games_file_is_another_version_and_the_server_is_put_back(tmp_path, caplog):
    a_room().save(tmp_path / "game" / "Maps" / "DM-Box.ut2")
    with neatbots.mock_server(maps=["DM-Cloister", "DM-Box"]) as address:
        result = train(address, game=tmp_path / "game", map="dm-box")
        assert neatbots.evaluate("hunter", servers=address, matches=1, seconds=1).map == "DM-Cloister"
        with pytest.raises(BadInput, match="is trained for DM-Box, and not for DM-Cloister"):
            train(address, run=result.run, map="DM-Cloister")
    assert "is not the server's DM-Box" in caplog.text
    assert neatbots.show_map(result.config.map).origin[0].startswith("scanned from a server")


def test_a_wrong_setting_or_game_is_refused_before_anything_is_measured(tmp_path):
    with pytest.raises(BadInput, match="sesion"):
        train(UNUSED, settings={"sesion.seconds": 3})
    with pytest.raises(BadInput, match="only the last few"):
        train(UNUSED, servers="mock")
    with neatbots.mock_server(mode="team") as address, pytest.raises(BadInput, match="Give `mode=team`"):
        train(address)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("on_the_server", "agrees"),
    [(Estimate(1.5, 1.1, 1.9), True), (Estimate(1.5, 1.2, 1.8), False), (Estimate(1), True)],
)
def test_a_figure_agrees_if_its_intervals_overlap(on_the_server, agrees):
    assert server_check.ComparedFigure("frags", Estimate(2, 1.85, 2.15), on_the_server).agrees == agrees


@pytest.mark.slow
def test_the_command_says_plainly_that_a_server_disagrees_after_playing_again(tmp_path, monkeypatch):
    file = write_works(tmp_path / "game")
    monkeypatch.setattr(server_check.ComparedFigure, "agrees", property(lambda figure: figure.name != "deaths"))
    done = CliRunner().invoke(app, ["train", "--for-server", "mock", "--map", str(file), *TINY_FLAGS])
    assert "server, 4 matches" in done.stdout
    assert "DISAGREE on: deaths." in done.stdout
    assert f"neatbots play {os.path.join('runs', 'default-for-dm-works')} --server mock" in done.stdout


@pytest.mark.slow
def test_killed_in_each_step_the_command_goes_on(tmp_path):
    run = tmp_path / "runs" / "default-for-dm-cloister"
    signs = [
        lambda: (run / "server").exists(),
        lambda: (run / "server" / "DM-Cloister.map.scan.json").exists(),
        lambda: (run / "generations" / "000001.json.gz").exists(),
        lambda: any((run / "server" / "matches").glob("*.json*")),
    ]
    with neatbots.mock_server("DM-Cloister") as address:
        command = [*PROGRAM, "train", "--for-server", str(address), *TINY_FLAGS, "--generations", "30"]
        for has_begun in signs:
            with subprocess.Popen(command, stderr=subprocess.DEVNULL, stdout=subprocess.DEVNULL) as process:
                while not has_begun():
                    assert process.poll() is None
                    time.sleep(0.02)
                process.send_signal(getattr(signal, "SIGKILL", signal.SIGTERM))
        done = subprocess.run(command, capture_output=True, text=True, timeout=280)
    assert done.returncode == 0, done.stderr
    assert done.stderr.count("already") == 3
    assert "frag ratio" in done.stdout


@pytest.mark.parametrize(
    ("seconds", "words"),
    [
        (20, "under a minute"),
        (70, "about a minute"),
        (330, "about 6 minutes"),
        (9000, "about 2.5 hours"),
        (9e5, "about 10 days"),
    ],
)
def test_a_duration_is_given_in_round_figures(seconds, words):
    assert in_words(seconds) == words


@pytest.mark.parametrize(
    ("preset", "settings", "done", "servers", "expected"),
    [
        ("default", {}, 0, 1, (6000, 6000 * (45 / 1.1 + 10))),
        (
            "default",
            {"generations": 100, "session.game_speed": 2, "session.reset": "restart"},
            99,
            3,
            (100, 34 * (45 / 2.2 + 1)),
        ),
        ("thesis", {"generations": 10}, 4, 4, (6, 6 * (288 / 1.1 + 10))),
        ("thesis", {"generations": 10}, 10, 1, (0, 0)),
    ],
)
def test_a_runs_time_on_servers_is_that_of_its_matches_and_resets(preset, settings, done, servers, expected):
    workload = on_server.workload_of(resolve_config(preset=preset, settings=settings), done, servers)
    assert workload == pytest.approx(Workload(*expected))


def test_days_of_training_are_announced_with_the_quick_way_and_can_be_declined(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(progress, "ask", lambda question: False)
    with pytest.raises(NeatbotsError, match="nothing was started"):
        neatbots.train(servers=UNUSED)
    assert "6,000 matches on the server takes about 3.5 days" in caplog.text and "`for_server=SERVER`" in caplog.text
    with pytest.raises(NeatbotsError, match="nothing was started"):
        neatbots.evaluate("hunter", servers=UNUSED, matches=1000)
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
def test_a_run_on_a_server_has_its_own_folder_and_counts_its_matches(caplog):
    counts = []
    with neatbots.mock_server("DM-Box") as address:
        result = neatbots.train(
            servers=address,
            generations=2,
            settings=TINY,
            on_progress=lambda monitor: counts.append(monitor.matches[:9]),
        )
    assert (result.run.name, counts) == ("default-on-server", ["match 0/4", "match 2/4", "match 4/4"])
    assert "Playing 4 matches on the server, in real time" in caplog.text


def test_a_branch_on_a_server_gets_a_budget_for_real_time_unless_it_is_given_one():
    neatbots.train("source", generations=1, settings=TINY | {"population.size": 30})

    def budget(**arguments):
        config = plan_training(RunRequest(source="source", **{"settings": []} | arguments))[1]
        return config.population.size, config.generations

    assert budget() == (30, 1)
    assert budget(servers=[UNUSED]) == (18, 10)
    assert budget(servers=[UNUSED], generations=3, settings=[("population.size", 24)]) == (24, 3)
