"""`neatbots.mock_server`, as a user's test meets it."""

import itertools
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace

import psutil
import pytest

import neatbots
from gamebots_client.errors import PasswordNeeded, Refused
from gamebots_client.net import reactor_thread
from gamebots_client.net.address import Address
from gamebots_client.net.bot_group import BotGroup
from gamebots_client.protocol.messages import split_message
from gamebots_client.scripting import ScriptedBot
from gamebots_sim.errors import MapError
from neatbots.errors import BadInput
from tests.support import rig


class BrokenOpponent(ScriptedBot):
    def think(self):
        raise ZeroDivisionError


class Idler(ScriptedBot):
    def think(self):
        pass


class PlainClient:
    """A user's blocking socket."""

    def __init__(self, stream):
        self._stream = stream

    def ask(self, command, last):
        """Returns the attributes of each line that comes, by its word, up to the word `last`."""
        self._stream.write(f"{command}\r\n".encode())
        self._stream.flush()
        heard = {}
        while last not in heard:
            word, attributes = split_message(self._stream.readline().decode().strip())
            heard.setdefault(word, []).append(attributes)
        return heard

    def time_of_next_batch(self, command=""):
        return float(self.ask(command, "END")["END"][0]["Time"])


@contextmanager
def connected(address, port=None):
    with socket.create_connection((address.host, port or address.port), 20) as line, line.makefile("rwb") as stream:
        yield PlainClient(stream)


def players_on(address):
    with connected(address) as client:
        return [(player["Name"], player["Team"]) for player in client.ask("READY", "EHS").get("PLR", [])]


def test_a_blocking_socket_is_greeted_on_each_port_of_loopback():
    with neatbots.mock_server("box") as address:
        assert address.host == "127.0.0.1" and Address.parse(str(address)) == address
        ports = address.port, address.control_port, address.observer_port
        for port, greeting in zip(ports, ("HELLO_BOT", "HELLO_CONTROL_SERVER", "HELLO_OBSERVER")):
            with connected(address, port) as client:
                assert client.ask("READY", "NFO").keys() >= {greeting}


def test_it_leaves_no_socket_or_timer_even_with_a_client_still_in_the_game():
    def timers():
        return set(reactor_thread.call(reactor_thread.get_reactor().getDelayedCalls))

    before = timers()
    server = neatbots.mock_server("box")
    address = server.address
    with connected(address) as client:
        client.time_of_next_batch("INIT")
        server.close()
        ports = {address.port, address.control_port, address.observer_port}
        assert not ports & {one.laddr.port for one in psutil.Process().net_connections() if one.laddr}
        assert timers() <= before
    server.close()


def test_the_game_waits_for_a_client_and_then_keeps_real_time_unless_batches_are_answered():
    with neatbots.mock_server("box") as address, connected(address) as client:
        time.sleep(0.3)
        first = client.time_of_next_batch("INIT")
        assert first < 0.2
        began = time.monotonic()
        assert client.time_of_next_batch() == pytest.approx(first + 0.25)
        assert time.monotonic() - began < 0.9  # In lockstep it would wait a second for an answer.
        began = time.monotonic()
        assert [client.time_of_next_batch("PING") for _ in range(80)][-1] >= first + 20
        assert time.monotonic() - began < 10


def test_a_bot_that_never_answers_is_not_rushed_by_one_that_does():
    with neatbots.mock_server("box") as address, connected(address) as silent:
        silent.time_of_next_batch("INIT")
        began = time.monotonic()
        neatbots.play("hunter", address, seconds=0.5)
        assert time.monotonic() - began > 0.4


def test_with_a_speed_the_clock_runs_by_itself():
    with neatbots.mock_server("box", speed=20) as address, connected(address) as client:
        time.sleep(0.3)
        assert client.time_of_next_batch("INIT") > 1


def test_one_seed_gives_one_game_and_another_seed_another():
    def game(seed):
        with neatbots.mock_server("box", against="hunter", seed=seed) as address:
            return neatbots.play("hunter", address, seconds=10).rows

    assert game(1) == game(1) != game(2)


@pytest.mark.parametrize(("slow_batch", "seconds"), [(1, 0.3), (5, 1.1)])
def test_a_hold_up_in_our_own_client_does_not_change_the_game(monkeypatch, slow_batch, seconds):
    def game():
        with neatbots.mock_server("box", against="hunter", seed=1) as address:
            return neatbots.play("hunter", address, seconds=10).rows

    def answer_slowly(group):
        if next(batches) == slow_batch:
            time.sleep(seconds)
        answer(group)

    prompt = game()
    answer = BotGroup._answer
    batches = itertools.count(1)
    monkeypatch.setattr(BotGroup, "_answer", answer_slowly)
    assert game() == prompt


def test_several_serve_at_once_to_several_threads():
    def maps_of(name):
        with neatbots.mock_server(name) as address, connected(address) as client:
            assert neatbots.play("random", address, seconds=2).seconds >= 2
            return client.ask("READY", "NFO")["NFO"][0]["Level"]

    with ThreadPoolExecutor() as threads:
        assert list(threads.map(maps_of, ["box", "cloister", "box"])) == ["DM-Box", "DM-Cloister", "DM-Box"]


@pytest.mark.parametrize(
    ("options", "players"),
    [
        ({}, []),
        ({"opponents": 1}, [("hunter", "255")]),
        ({"against": "random", "opponents": 0}, []),
        (
            {"against": ["random", "native3"], "opponents": 3},
            [("random 1", "255"), ("native3", "255"), ("random 2", "255")],
        ),
        ({"against": "hunter", "mode": "team"}, [("hunter", "1")]),
    ],
)
def test_the_opponents_are_there_before_anyone_connects(options, players):
    with neatbots.mock_server("box", **options) as address:
        assert players_on(address) == players


def test_the_opponents_fight():
    with neatbots.mock_server("box", opponents=2) as address:
        assert neatbots.play("random", address, seconds=30).players[0].deaths > 0


def test_an_arena_plays_on_it_across_a_map_change_and_the_opponents_stay():
    with neatbots.mock_server(maps=["box", "cloister"], against="random", password="s3cret") as address:
        neatbots.evaluate("hunter", map="cloister", servers=address, opponents=1, matches=1, seconds=2)
        with connected(address) as client:
            heard = client.ask("PASSWORD {Password s3cret}", "EHS")
    assert heard["NFO"][0]["Level"] == "DM-Box" and [player["Name"] for player in heard["PLR"]] == ["random"]


def test_an_opponents_error_stops_neither_the_game_nor_the_cleaning_up_and_is_raised_at_the_end():
    server = neatbots.mock_server("box", against=BrokenOpponent)
    assert neatbots.play("hunter", server.address, seconds=2).seconds >= 2
    with pytest.raises(ZeroDivisionError):
        server.close()


def test_a_hand_written_bots_own_play_takes_the_address():
    with neatbots.mock_server("box", password="s3cret") as address:
        assert Idler.play(address, seconds=3)["seconds"] > 2


def test_the_address_carries_the_password_and_never_shows_it(monkeypatch):
    monkeypatch.delenv("NEATBOTS_PASSWORD", raising=False)
    with neatbots.mock_server("box", password="s3cret") as address:
        result = neatbots.play("hunter", address, seconds=1)
        assert "s3cret" not in f"{address} {address!r} {result.provenance}"
        with pytest.raises(PasswordNeeded):
            neatbots.play("hunter", str(address), seconds=1)
        with pytest.raises(Refused, match="refused the password"):
            neatbots.play("hunter", replace(address, password="other"), seconds=1)


@pytest.mark.parametrize(
    ("options", "told"),
    [
        ({}, {"Level": "DM-Foundry", "WeaponStay": "False", "FragLimit": "0"}),
        ({"stock": True}, {"FragLimit": "25"}),
        ({"stock": True, "mode": "team"}, {"GoalTeamScore": "60", "WeaponStay": "True"}),
        ({"mode": "team", "weapon_stay": False}, {"Gametype": "BotTeamGame", "WeaponStay": "False"}),
    ],
)
def test_the_rules_reach_the_game(options, told):
    with neatbots.mock_server(**options) as address, connected(address) as client:
        assert client.ask("READY", "NFO")["NFO"][0].items() >= told.items()


@pytest.mark.parametrize(
    ("options", "error", "cause"),
    [
        ({"map": "nowhere"}, MapError, "there is no map 'nowhere'"),
        ({"map": "box", "maps": ["cloister"]}, BadInput, "not both"),
        ({"mode": "gather"}, BadInput, "no server has Defend and Gather"),
        ({"speed": 0}, BadInput, "`speed=` should be greater"),
        ({"against": "nobody"}, BadInput, "there is no bot 'nobody'"),
        ({"opponents": 32}, BadInput, "`opponents=`"),
        ({"friendly_fire": 0.5}, BadInput, "is for `mode=team or ctf`"),
        ({"stock": True, "max_players": 4}, BadInput, "does not go with `stock=True`"),
        ({"password": "a}b"}, BadInput, "`password=` should have no spaces or braces"),
        ({"port": 3000}, TypeError, "port"),
    ],
)
def test_a_bad_argument_is_refused_by_name(options, error, cause):
    with pytest.raises(error, match=cause):
        neatbots.mock_server(**options)


@pytest.mark.slow
def test_another_program_plays_on_it():
    with neatbots.mock_server("box") as address:
        assert "in 30 game seconds" in rig.neatbots("play", "hunter", "--server", address, "--seconds", 30).stdout


@pytest.mark.slow
def test_a_script_needs_no_main_guard_and_exits_without_closing_it(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import neatbots\nprint(neatbots.play('hunter', neatbots.mock_server().address, seconds=1).seconds)"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=200)
    assert (done.returncode, float(done.stdout)) == (0, 1)
