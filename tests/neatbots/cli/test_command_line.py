"""The program as users run it: in its own process, and over real sockets on loopback."""

import json
import os
import re
import signal
import socket
import subprocess
import time
from contextlib import contextmanager

import pytest

from gamebots_client.net import reactor_thread
from gamebots_sim.mock_server.server import MockServer
from gamebots_sim.mock_server.settings import MockSettings
from neatbots.cli import terminal
from neatbots.players.composite import CompositePlayer
from neatbots.runs.run_folder import RunFolder
from tests.neatbots.training.test_trainer import SMALL, files
from tests.support.fighting import in_reactor
from tests.support.rig import PROGRAM, neatbots

SETTINGS = [word for setting in SMALL for word in ("--set", setting)]
THESIS = ["--preset", "thesis", "--set", "session.seconds=4", "--generations", 2]


@contextmanager
def started(*words):
    with subprocess.Popen(
        [*PROGRAM, *map(str, words)], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_for(condition, process):
    deadline = time.monotonic() + 240
    while not condition():
        assert process.poll() is None, process.stderr.read()
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.fixture(scope="module")
def server():
    with started("serve", "--port", 0, "--speed", 4) as process:
        yield re.search(r"--server (\S+)", process.stdout.readline())[1]


@pytest.fixture
def fast_ticking_server():
    """A mock that ticks often enough for game speed 2, which would otherwise be lowered."""
    settings = MockSettings(("DM-Foundry",), port=0, speed=4, tick=0.025)
    mock = MockServer(reactor_thread.get_reactor(), settings, CompositePlayer)
    in_reactor(mock.start)
    yield str(mock.address)
    in_reactor(mock.stop)


@contextmanager
def control_port(server):
    ports = [int(port) for port in server.partition(":")[2].split(",")]
    with socket.create_connection(("127.0.0.1", ports[1] if ports[1:] else ports[0] + 1), timeout=60) as connection:
        yield connection, connection.makefile(newline="\r\n", encoding="latin-1")


@pytest.mark.slow
def test_resume_after_kill_equals_uninterrupted_run(tmp_path):
    command = ["train", *SETTINGS, "--generations", 60, "--run"]
    neatbots(*command, tmp_path / "whole")
    for reached in (3, 25):
        with started(*command, tmp_path / "killed") as process:
            wait_for(lambda reached=reached: len(files(tmp_path / "killed")) >= reached, process)
        assert len(files(tmp_path / "killed")) < 60
    done = neatbots(*command, tmp_path / "killed")
    assert files(tmp_path / "killed") == files(tmp_path / "whole")
    assert "Resuming" in done.stderr
    assert re.search(r"times the mean opponent's frags.*Next:\s+neatbots fight", done.stdout, re.S)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no signals that a process can catch from another")
@pytest.mark.parametrize("sign", ["SIGINT", "SIGTERM"])
@pytest.mark.slow
def test_an_interrupt_stops_cleanly_and_a_second_process_is_refused(tmp_path, sign):
    with started("train", *SETTINGS, "--generations", 9999, "--run", tmp_path) as process:
        wait_for(lambda: files(tmp_path), process)
        if sign == "SIGINT":
            assert "another neatbots" in neatbots("train", "--run", tmp_path, expect=2).stderr
        process.send_signal(getattr(signal, sign))
        complaints = process.communicate(timeout=60)[1]
    assert (process.returncode, "Traceback" in complaints, "Stopped." in complaints) == (130, False, True)


@pytest.mark.slow
def test_the_thesis_trains_over_tcp_on_the_mock_and_goes_on_in_process(tmp_path):
    neatbots("train", *THESIS, "--server", "mock", "--run", tmp_path)
    neatbots("train", "--run", tmp_path, "--generations", 3)
    stats = RunFolder(tmp_path).read_stats()
    assert [row["game_seconds"] for row in stats] == [4, 4, 4]
    assert stats[0]["shots"] > 0
    assert "test_frag_ratio" not in stats[0]


@pytest.mark.slow
def test_the_thesis_trains_on_a_server_in_another_process_with_18_bots_and_a_map_change(tmp_path, server):
    with (
        control_port(server) as (_, lines),
        started("train", *THESIS, "--server", server, "--run", tmp_path) as process,
    ):
        assert any(line.startswith("MAPCHANGE {MapName DM-Foundry}") for line in lines)
        assert process.wait(240) == 0, process.stderr.read()
    genomes = RunFolder(tmp_path).read_generation(2).ranked()
    assert (len(genomes), sum(genome["scores"]["shots"] for genome in genomes) > 0) == (18, True)


@pytest.mark.slow
def test_rtneat_replaces_genomes_during_one_match_on_a_server(tmp_path):
    settings = ["--set", "population={size: 6, replace_every: 1, least_age: 2}", "--set", "session.seconds=10"]
    neatbots("train", "--preset", "rtneat", *settings, "--generations", 1, "--server", "mock", "--run", tmp_path)
    assert max(genome["id"] for genome in RunFolder(tmp_path).read_generation(1).ranked()) > 9


@pytest.mark.slow
def test_play_stays_across_a_map_change(server):
    with (
        control_port(server) as (connection, lines),
        started("play", "hunter", "--server", server, "--seconds", 12) as process,
    ):
        connection.sendall(b"ENDPLRS\r\n")
        assert any(line.startswith("JOIN") and "{Name hunter}" in line for line in lines)
        time.sleep(0.5)
        connection.sendall(b"CHANGEMAP {MapName DM-Cloister}\r\n")
        out, notes = process.communicate(timeout=120)
    assert (process.returncode, notes.count("Playing on"), "Playing on DM-Cloister" in notes) == (0, 2, True)
    assert "in 12 game seconds" in out


def test_eval_prints_one_json_object_with_the_promised_keys():
    data = json.loads(
        neatbots("eval", "hunter", "--against", "random", "--matches", 2, "--seconds", 30, "--json").stdout
    )
    for side in ("bot", "opponents"):
        assert all(isinstance(data[side][name], float) for name in ("frags", "deaths", "accuracy", "distance"))


@pytest.mark.slow
def test_bench_shows_the_speed_and_that_the_bots_played():
    data = json.loads(neatbots("bench", "--generations", 1, "--json").stdout)
    assert (data["game_seconds"], data["shots"] > 0, data["deaths"] > 0) == (288, True, True)
    stages = {"rays", "sight", "physics", "weapons", "sensors", "networks", "evolution", "saving"}
    assert stages < data["microseconds_per_bot_tick"].keys()


@pytest.mark.slow
def test_a_plugin_adds_a_sensor_and_a_term_and_its_bot_asks_for_it(tmp_path):
    (tmp_path / "mine.py").write_text(
        "from neatbots.fitness import fitness_term\n"
        "from sensors import Sensor\n"
        "class Height(Sensor, name='height'):\n"
        "    def signals(self): return ['height']\n"
        "    def reader(self, bank):\n"
        "        def read(percepts, rows, out): out[rows, 0] = percepts['location'][rows, 2] / 1000\n"
        "        return read\n"
        "@fitness_term\n"
        "def seven(result): return 7 + 0 * result.tallies['frags']\n"
    )
    mine = ["--set", "sensors=[height]", "--set", "fitness.seven=1000", "--set", "session.seconds=300", "--workers", 2]
    neatbots("train", *SETTINGS, *mine, "--generations", 1, "--run", "run", "--plugin", "mine.py", cwd=tmp_path)
    assert RunFolder(tmp_path / "run").read_stats()[0]["mean_fitness"] > 6000
    assert "trained with mine.py" in neatbots("eval", "run", cwd=tmp_path, expect=2).stderr


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (["train", "--preset", "theses"], "did you mean 'thesis'"),
        (["train", "--map", "nowhere"], "there is no map 'nowhere'"),
        (["train", "--set", "population.size=1"], "population.size: it should be greater than or equal to 2"),
        (["eval", "[red]\x1b[2Jghost"], r"there is no bot '[red]\x1b[2Jghost'"),
        (["eval", "mybot", "--plugin", "absent.py"], "absent.py does not exist"),
        (["play", "hunter", "--server", "host:port"], "HOST:PORT"),
        (["train", "--server", "host:port"], "HOST:PORT"),
    ],
)
@pytest.mark.slow
def test_bad_input_is_one_message_and_status_2(tmp_path, words, complaint):
    done = neatbots(*words, cwd=tmp_path, expect=2)
    assert (complaint in done.stderr, done.stderr.count("\n"), done.stdout) == (True, 1, "")


@pytest.mark.skipif(os.name == "nt", reason="Windows has no signals that a process can catch from another")
@pytest.mark.slow
def test_an_interrupt_removes_our_bots_and_restores_the_game_speed(tmp_path, fast_ticking_server):
    server = fast_ticking_server
    session = "session={seconds: 9999, reset: restart, game_speed: 2, opponents: native1}"
    words = ["train", "--set", session, "--server", server, "--run", tmp_path / "run", "--record", tmp_path / "traffic"]
    with control_port(server) as (connection, lines), started(*words) as process:
        connection.sendall(b"ENDPLRS\r\n")
        assert any(line.startswith("GAMERESTART {Finished") for line in lines)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
        connection.sendall(b"GETPLRS\r\n")
        assert any(line == "SPLR\r\n" for line in lines)
        assert next(lines) == "EPLR\r\n"
    # The speed is set for the trial of the tick rate, again for the match, and is then put back.
    assert re.findall(r"SETGAMESPEED \{Speed (\d)", (tmp_path / "traffic").read_text()) == ["2", "2", "1"]


def test_text_from_a_server_cannot_restyle_the_screen(capsys):
    terminal.say("[red]DM-\x1b[2J\x9b\r:smile:")
    terminal.table(["[b]map"], [["[/]\x07"]])
    assert capsys.readouterr().out.split()[::3] == ["[red]DM-?[2J??:smile:", "[/]?"]
