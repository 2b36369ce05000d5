"""`launch`, and the commands that start the game themselves, against a program that stands in for it."""

import json
import os
import re
import shlex
import signal
import subprocess
import sys
import threading
import time
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from gamebots_client.net.address import Address
from gamebots_client.net.passwords import with_password
from neatbots.arenas.launching import game_server
from neatbots.arenas.launching.game_server import RELOAD_AGE, GameServer, LaunchSettings, reload_if_old
from neatbots.arenas.launching.installation import find_installation
from neatbots.arenas.launching.process import ServerProcess
from neatbots.errors import BadInput
from tests.support.rig import PROGRAM, Served, neatbots
from tests.support.written_levels import a_room

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the stand-in is installed as on Linux")
PORT = 23000


@pytest.fixture
def game(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.delenv("NEATBOTS_PASSWORD", raising=False)
    folder = tmp_path / "Unreal Tournament 2004"
    for name in ("System/GameBots2004.u", "System/GameBots2004.ini", "Maps/DM-Cloister.ut2", "Maps/DM-Box.ut2"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    # It is a script that starts another process, which has to be ended too.
    command = shlex.join([sys.executable, str(Path(__file__).with_name("stand_in.py"))])
    (folder / "System/UCC").write_text(f'#!/bin/sh\n{command} "$@"\n')
    (folder / "System/UCC").chmod(0o755)
    return folder


def starts(game):
    return [*map(json.loads, (game / "System/starts.jsonl").read_text().splitlines())]


def is_running(start):
    status = Path(f"/proc/{start['pid']}/status")
    try:
        return "zombie" not in status.read_text()
    except OSError:
        return False


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@contextmanager
def launching(game, *words, count=1):
    command = [*PROGRAM, "launch", str(game), "--port", str(PORT), "--count", str(count), *words]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process, [re.search(r"--server (\S+),", process.stdout.readline())[1] for _ in range(count)]
        finally:
            process.kill()


@pytest.mark.slow
def test_servers_start_with_a_password_that_other_commands_find_and_end_on_ctrl_c(game):
    (game / "System/shifts").touch()
    with launching(game, "--map", "cloister", count=2) as (process, addresses):
        assert addresses == [f"127.0.0.1:{PORT + 3}", f"127.0.0.1:{PORT + 13}"]
        first, second = (start["arguments"] for start in starts(game))
        limits = r"MaxPlayers=32\?GoalScore=0\?TimeLimit=0"
        url = rf"DM-Cloister\?game=GameBots2004.BotDeathMatch\?{limits}\?.*\?Password=(\w{{24}})"
        assert (first[0], first[4:], first[2] != second[2]) == ("server", ["-nohomedir"], True)
        password = re.fullmatch(url, first[1])[1]
        assert "in 3 game seconds" in neatbots("play", "hunter", "--server", addresses[0], "--seconds", 3).stdout
        assert with_password(Address("another-machine", PORT + 3)).password == ""
        assert {note.stat().st_mode & 0o777 for note in game.parent.glob("state/**/*.password")} == {0o600}
        process.send_signal(signal.SIGINT)
        assert password not in "".join(process.communicate(timeout=60))
        assert process.returncode == 130
    assert ([*map(is_running, starts(game))], list(game.parent.glob("state/**/*.password"))) == ([False, False], [])
    assert ((game / "System/GameBots2004.ini").read_text(), list(game.glob("System/*neatbots*"))) == ("", [])


@pytest.mark.slow
def test_a_killed_launch_leaves_no_server_and_no_password_that_counts(game):
    with launching(game) as (_, addresses):
        assert with_password(Address.parse(addresses[0])).password
    wait_for(lambda: not is_running(starts(game)[0]))
    assert with_password(Address.parse(addresses[0])).password == ""


def launched(game, *words):
    """The line that `launch` prints, and the arguments, URL options and ini that the game got."""
    command = [*PROGRAM, "launch", str(game), "--port", str(PORT), *words]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        line = process.stdout.readline().rstrip()
        process.terminate()
        process.communicate(timeout=60)
    (start,) = starts(game)
    options = dict(pair.split("=") for pair in start["arguments"][1].split("?")[1:])
    return line, start["arguments"], options, start["ini"].splitlines()


@pytest.mark.slow
def test_a_server_is_private_and_its_open_line_has_a_password_that_opens_only_the_game(game):
    (game / "System/Default.ini").write_text("[IpDrv.MasterServerUplink]\nDoUplink=True\n")
    line, _, options, ini = launched(game, "--game-speed", "3")
    assert line.endswith(f"open 127.0.0.1:{PORT + 4777}?Password={options['GamePassword']}")
    assert (len(options["GamePassword"]), options["Password"] in line) == (12, False)
    assert {"DoUplink=False", "SendStats=False", "NetServerMaxTickRate=66"} <= set(ini)


@pytest.mark.slow
def test_a_public_server_has_the_games_own_settings_but_still_guards_its_control_port(game):
    (game / "System/UT2004.ini").write_text("[IpDrv.MasterServerUplink]\nDoUplink=True\n")
    line, _, options, ini = launched(game, "--public")
    assert line.endswith(f"open 127.0.0.1:{PORT + 4777}")
    assert ("GamePassword" in options, "Password" in options, ini[1:]) == (False, True, ["DoUplink=True"])


@pytest.mark.slow
@pytest.mark.parametrize(("words", "is_local"), [((), True), (("--network",), False)])
def test_without_a_password_for_bots_it_stays_on_this_machine_unless_asked(game, words, is_local):
    _, arguments, options, _ = launched(game, "--no-password", *words)
    assert ("Password" in options, "GamePassword" in options) == (False, True)
    assert ("-multihome=127.0.0.1" in arguments) == is_local


@pytest.mark.slow
@pytest.mark.parametrize("code", ["\x1b[0m", "\x1b[1;32m", "\x1bzzz"])
def test_the_ports_are_read_through_colour_codes(tmp_path, code):
    log = f"{code}BotServerPort:\x1b[1m3004 {code}ControlServerPort:3005\x1b[0m\nSTART \x1b[0mMATCH"
    command = [sys.executable, "-c", f"import time; print({log!r}, flush=True); time.sleep(60)"]
    heard = []
    process = ServerProcess(command, tmp_path, [], heard.append)
    process.wait_until_ready(20, threading.Event())
    process.stop()
    assert heard == [(3004, 3005, 0)]


@pytest.mark.slow
def test_a_server_that_dies_is_started_again_as_it_was_until_it_keeps_dying(game, monkeypatch):
    monkeypatch.setattr(game_server, "RESTART_PAUSES", (0.0, 0.0))
    with closing(GameServer(find_installation(game), LaunchSettings(port=PORT))) as server:
        os.kill(starts(game)[0]["pid"], signal.SIGKILL)
        wait_for(lambda: len(starts(game)) == 2)
        first, second = starts(game)
        assert (first["arguments"], server.failure) == (second["arguments"], None)
        (game / "System/broken").touch()
        os.kill(second["pid"], signal.SIGKILL)
        wait_for(lambda: server.failure)
        assert "keeps dying" in str(server.failure)


@pytest.mark.slow
def test_a_server_that_cannot_start_is_reported_with_its_log_but_not_its_password(game):
    (game / "System/broken").touch()
    said = neatbots("launch", game, "--port", PORT, expect=1).stderr
    assert ("ended with status 1" in said, "class size mismatch" in said, "?GamePassword=...?Password=..." in said) == (
        True,
    ) * 3


def test_a_password_that_would_break_the_url_is_refused(game, monkeypatch):
    monkeypatch.setenv("NEATBOTS_PASSWORD", "a?GoalScore=1")
    assert "takes only A to Z" in neatbots("launch", game, expect=2).stderr


@pytest.mark.slow
def test_train_and_play_start_the_game_themselves_and_end_it(game, tmp_path):
    small = ("population.size=2", "session={seconds: 3, opponents: [], weapon_stay: true}")
    settings = [word for setting in small for word in ("--set", setting)]
    done = neatbots("train", "--server", game, "--generations", 1, "--map", "DM-Cloister", *settings, cwd=tmp_path)
    assert "has it off" not in done.stderr
    neatbots(
        "play", "runs/default-dm-cloister-on-server", "--server", game, "--map", "box", "--seconds", 2, cwd=tmp_path
    )
    trained, played = starts(game)
    assert ("?WeaponStay=True" in trained["arguments"][1], played["arguments"][1][:7]) == (True, "DM-Box?")
    assert "DoUplink=False" in trained["ini"]
    assert (
        re.search(r"\?Password=(\w+)", done.stderr)[1] == re.search(r"GamePassword=(\w+)", trained["arguments"][1])[1]
    )
    assert not any(map(is_running, starts(game)))


@pytest.mark.slow
def test_training_for_the_games_folder_starts_its_server_and_reads_its_level(game, tmp_path):
    a_room().save(game / "Maps" / "DM-Room.ut2")
    small = ["--generations", 1, "--set", "population.size=6", "--set", "session.seconds=3"]
    done = neatbots("train", "--for-server", game, "--map", "DM-Room", *small, cwd=tmp_path)
    assert "It is read from the game's level file." in done.stderr
    assert f"play runs/default-for-dm-room --server {shlex.quote(str(game))} --map DM-Room" in done.stdout
    assert not any(map(is_running, starts(game)))


@pytest.mark.parametrize(("age", "loads"), [(RELOAD_AGE - 60, 1), (RELOAD_AGE, 2)])
def test_a_level_whose_clock_has_grown_coarse_is_loaded_again(age, loads):
    served = Served()
    served.server.host.game["time"] = age
    served.network.run(reload_if_old(served.network, served.address))
    served.network.run_for(1)
    assert served.server.loads == loads


@pytest.mark.slow
def test_capture_the_flag_starts_on_one_of_its_own_maps_with_the_translocator_off(game):
    (game / "Maps/CTF-Outpost.ut2").touch()
    with closing(GameServer(find_installation(game), LaunchSettings(port=PORT, mode="ctf"))):
        url = starts(game)[0]["arguments"][1]
    assert url.startswith("CTF-Outpost?game=GameBots2004.BotCTFGame?") and "?Translocator=False" in url


@pytest.mark.parametrize(
    ("name", "mode", "message"),
    [(None, "ctf", "no map for capture the flag"), ("DM-Box", "ctf", "for capture the flag; choose its game")],
)
def test_a_map_of_another_game_is_refused(game, name, mode, message):
    with pytest.raises(BadInput, match=message):
        find_installation(game).find_map(name, mode)
