"""A user's server is left as it was found, however the matches on it end."""

import re
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from twisted.internet.defer import CancelledError, Deferred

from gamebots_client.errors import GameBotsError, Refused
from gamebots_client.net.address import Address
from gamebots_client.net.server_changes import NO_LIMIT, MatchLimits
from gamebots_client.play.match import Match, Seat
from gamebots_sim.mock_server.settings import STOCK
from neatbots.arenas.limit_notes import LimitNoteFiles
from neatbots.cli.signals import REPEAT_SECONDS
from neatbots.players.composite import CompositePlayer
from server_controller import ServerController
from tests.neatbots.arenas.launching.test_launch import wait_for
from tests.support.rig import PROGRAM, RANGE, Served

MATCH = Match("DM-Cloister", 1, 2, (Seat({"type": "random"}),))


@pytest.fixture(autouse=True)
def state_folder(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_state_path", lambda *_, **__: tmp_path / "state")


def stock_server(**settings):
    return Served(maps=(RANGE, "DM-Cloister"), **STOCK | {"tick": 0.025} | settings)


def controller_of(served, **options):
    notes = LimitNoteFiles(served.address)
    return ServerController(served.network, served.address, CompositePlayer, notes=notes, **options)


def state_of(served):
    """What a user would see, once any map has had time to load."""
    served.network.run_for(10)
    server = served.server
    players = [member.name for member in server.host.members.values()]
    pause = (server.paused, server.bots_paused)
    return dict(server.ini), server.host.level.name, server.game_speed, pause, players, server.has_ended


@pytest.mark.slow
@pytest.mark.parametrize("reset", ["changemap", "restart"])
@pytest.mark.parametrize(
    ("mode", "goal_score", "time_limit"),
    [("deathmatch", 25, 120), ("deathmatch", 0, 15), ("deathmatch", 7, 0), ("team", 60, 3)],
)
def test_limits_map_and_speed_are_put_back(tmp_path, reset, mode, goal_score, time_limit):
    served = stock_server(mode=mode, goal_score=goal_score, time_limit=time_limit)
    served.server._played = 70  # A team game tells only the time that is left.
    before = state_of(served)
    controller = controller_of(served, reset=reset, game_speed=2)
    served.network.run(controller.play(replace(MATCH, mode=mode)))
    assert (NO_LIMIT in served.server.ini.values(), served.server.game_speed) == (True, 2)
    served.network.run(controller.close())
    assert served.wire().state == "open"  # The next command need not wait for the map.
    assert state_of(served) == before
    assert list(tmp_path.glob("state/*/*")) == []


@pytest.mark.slow
@pytest.mark.parametrize("map_name", ["DM-Range", "DM-Cloister"])
@pytest.mark.parametrize("pause", ["PauseAll", "PauseBots"])
def test_a_paused_server_is_paused_again(map_name, pause):
    served = stock_server()
    served.control().say(f"PAUSE {{{pause} True}}")
    before = state_of(served)
    controller = controller_of(served, game_speed=2)
    served.network.run(controller.play(replace(MATCH, map=map_name)))
    served.network.run(controller.close())
    assert state_of(served) == before


def test_a_match_longer_than_the_time_limit_does_not_end_the_game_when_the_limit_returns():
    served = stock_server(time_limit=1)
    controller = controller_of(served, reset="restart")
    served.network.run(controller.play(replace(MATCH, map="DM-Range")))
    served.server._played = 90
    served.network.run(controller.close())
    assert (state_of(served)[-1], served.wire().state) == (False, "open")


@pytest.mark.slow
@pytest.mark.parametrize("seconds", [0.015, 0.07, 0.095, 0.105, 2, 7, 9.5, 10.2])
def test_an_interrupt_at_any_moment_puts_everything_back(seconds):
    served = stock_server()
    served.network.latency = 0.01
    before = state_of(served)
    controller = controller_of(served)
    native = Seat({"type": "native", "skill": 3}, native=True)
    playing = Deferred.fromCoroutine(controller.play(replace(MATCH, seconds=60, seats=(*MATCH.seats, native))))
    playing.addErrback(lambda _: None)
    served.network.run_for(seconds)
    playing.cancel()
    served.network.run(controller.close())
    assert state_of(served) == before


def test_an_interrupt_while_the_bots_are_leaving_is_not_swallowed():
    served = stock_server()
    session = served.network.run(controller_of(served, reset="restart").open(MATCH))
    served.network.latency = 1
    outcomes = []
    Deferred.fromCoroutine(session.close()).addBoth(outcomes.append).cancel()
    assert outcomes[0].type is CancelledError


def test_a_lost_control_connection_leaves_neither_limits_nor_native_bots():
    served = stock_server()
    before = state_of(served)
    controller = controller_of(served, reset="restart")
    native = Seat({"type": "native", "skill": 3}, native=True)
    served.network.callLater(1, lambda: served.server.controls()[0].drop())
    with pytest.raises(GameBotsError):
        served.network.run(controller.play(replace(MATCH, map="DM-Range", seats=(*MATCH.seats, native))))
    served.network.run(controller.close())
    assert state_of(served) == before


def test_a_match_that_is_refused_changes_nothing():
    served = stock_server()
    with pytest.raises(Refused):
        served.network.run(controller_of(served).play(replace(MATCH, map="DM-Nowhere")))
    assert (served.server.ini["goal_score"], served.server.loads) == (25, 1)


@pytest.mark.parametrize(("set_since", "goal_score"), [("PING", 25), ("CONFGAME {GoalScore 40}", 40)])
def test_the_next_run_puts_back_the_limits_that_a_killed_one_left(set_since, goal_score):
    served = stock_server()
    served.network.run(controller_of(served).play(MATCH))
    served.control().say(set_since)
    controller = controller_of(served)
    served.network.run(controller.play(MATCH))
    served.network.run(controller.close())
    assert (served.server.ini["goal_score"], served.server.ini["time_limit"]) == (goal_score, 120)


def test_a_server_that_has_gone_is_given_up_with_its_limits_named_and_noted(caplog):
    served = stock_server()
    controller = controller_of(served)
    served.network.run(controller.play(MATCH))
    served.server.stop()
    served.network.run(controller.close())
    assert "It should end a match at 25 frags or 120 minutes" in caplog.text
    assert LimitNoteFiles(Address("localhost")).read("deathmatch") == (25, 120)


@given(st.integers(0, 10**6), st.integers(0, 10**6), st.integers(0, 30))
def test_a_note_comes_back_exactly_and_a_cut_one_counts_as_none(goal_score, minutes, kept):
    notes = LimitNoteFiles(Address())
    notes.write("team", MatchLimits(goal_score, minutes))
    assert (notes.read("team"), notes.read("deathmatch")) == ((goal_score, minutes), (0, 0))
    if goal_score or minutes:
        notes.path("team").write_bytes(notes.path("team").read_bytes()[:kept])
        assert notes.read("team") == (0, 0)


def read_until(stream, text):
    lines = []
    while text not in "".join(lines):
        lines.append(stream.readline())
        assert lines[-1], "".join(lines)
    return "".join(lines)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="it sends signals, and moves the state folder as on Linux")
def test_two_ctrl_cs_exit_cleanly_and_a_closed_terminal_puts_the_limits_back(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True, "cwd": tmp_path}
    serve = [*PROGRAM, "serve", "--stock", "--port", "0", "--map", "DM-Box", "--speed", "2"]
    with subprocess.Popen(serve, **pipes) as server:
        try:
            address = re.search(r"--server (\S+)", read_until(server.stdout, "--server"))[1]
            evaluate = [*PROGRAM, "eval", "hunter", "--server", address, "--matches", "1", "--seconds", "200"]
            with subprocess.Popen(evaluate, **pipes) as client:
                read_until(client.stdout, "ends a match at 25 frags or 120 minutes")
                wait_until_loading(Address.parse(address))
                client.send_signal(signal.SIGINT)
                read_until(client.stdout, "Waiting for")
                time.sleep(REPEAT_SECONDS)
                client.send_signal(signal.SIGINT)
                assert ("Traceback" in client.stdout.read(), client.wait()) == (False, 130)
            assert len(list(tmp_path.glob("neatbots/limits/*"))) == 1
            with subprocess.Popen(evaluate, **pipes) as client:
                wait_for_greeting(Address.parse(address))
                wait_until_loading(Address.parse(address))
                client.send_signal(signal.SIGHUP)
                assert ("Traceback" in client.stdout.read(), client.wait()) == (False, 130)
            assert "{FragLimit 25} {TimeLimit 120}" in wait_for_greeting(Address.parse(address))
        finally:
            server.kill()


def game_info(address):
    """The server's NFO line, or an empty text while it is loading a map."""
    with suppress(OSError), socket.create_connection((address.host, address.control_port)) as connection:
        connection.sendall(b"READY\r\n")
        with connection.makefile() as lines:
            return next((line for line in lines if line.startswith("NFO")), "")
    return ""


def wait_until_loading(address):
    wait_for(lambda: not game_info(address))


def wait_for_greeting(address):
    wait_for(lambda: game_info(address))
    return game_info(address)
