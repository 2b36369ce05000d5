"""`play`, `serve` and `doctor`, from Python."""

import _thread
import socket
from contextlib import ExitStack
from urllib.request import ProxyHandler, build_opener

import pytest
import yaml

import neatbots
from gamebots_client.errors import GameBotsError, Refused
from gamebots_client.scripting import ScriptedBot
from neatbots.arenas.server import reach
from neatbots.errors import BadInput, NeatbotsError

pytestmark = pytest.mark.gamebots_server("box")


class Failing(ScriptedBot):
    def think(self):
        pytest.fail("it thought")


class Interrupting(ScriptedBot):
    """Presses Ctrl-C in its third decision."""

    decisions = 0

    def think(self):
        self.decisions += 1
        if self.decisions == 3:
            _thread.interrupt_main()


@pytest.mark.gamebots_server(against="random")
def test_play_gives_each_copys_tallies(gamebots_server):
    result = neatbots.play("hunter", gamebots_server, seconds=20, count=2)
    assert [player.name for player in result.players] == ["hunter-1", "hunter-2"]
    assert result.seconds == pytest.approx(20, abs=0.3) and result.difficulty is None
    for player, row in zip(result.players, result.as_data()["players"]):
        assert player.frags == row["frags"] and player.distance == row["distance"] > 1000
        assert player.accuracy == row["hitting_ticks"] / row["firing_ticks"]


def test_a_difficulty_that_follows_the_score_is_reported(gamebots_server):
    assert neatbots.play("hunter", gamebots_server, seconds=1, difficulty="auto").difficulty == 0.5


def test_a_test_that_fails_inside_a_bot_fails_at_once(gamebots_server):
    with pytest.raises(pytest.fail.Exception, match="it thought"):
        neatbots.play(Failing, gamebots_server, seconds=5)


def test_ctrl_c_is_the_usual_end_of_endless_play(gamebots_server):
    assert neatbots.play(Interrupting, gamebots_server).seconds > 0


def test_ctrl_c_breaks_off_timed_play_and_the_tallies_are_still_handed_over(gamebots_server):
    results = []
    with pytest.raises(KeyboardInterrupt):
        neatbots.play(Interrupting, gamebots_server, seconds=1e5, on_leave=results.append)
    assert results[0].seconds > 0


@pytest.mark.parametrize(
    ("options", "error", "cause"),
    [
        ({"map": "cloister"}, BadInput, "takes no `map=`"),
        ({"team": "blue"}, Refused, "runs deathmatch, and not team deathmatch"),
        ({"seconds": float("nan")}, BadInput, "`seconds=`"),
        ({"count": 0}, BadInput, "`count=`"),
    ],
)
def test_play_refuses_what_it_cannot_do(gamebots_server, options, error, cause):
    with pytest.raises(error, match=cause):
        neatbots.play("hunter", gamebots_server, **{"seconds": 1} | options)


def test_a_served_page_answers_until_the_server_is_closed():
    fetch = build_opener(ProxyHandler({})).open
    server = neatbots.serve(maps="box", port=0, page=True, page_port=0)
    with server, fetch(f"{server.page.address}level.json") as answer:
        assert b"DM-Box" in answer.read()
    with pytest.raises(OSError):
        fetch(server.page.address)


def test_serve_names_a_port_that_is_taken():
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(GameBotsError, match="another `port=`"):
        neatbots.serve(maps="box", port=taken.getsockname()[1])


def test_doctor_reports_as_it_goes_and_saves_what_it_measured(gamebots_server, tmp_path):
    told = []
    diagnosis = neatbots.doctor(gamebots_server, out=tmp_path / "measured.yaml", on_finding=told.append)
    assert diagnosis.findings == tuple(told) and not diagnosis.failed
    assert diagnosis.measured == pytest.approx(diagnosis.expected, rel=0.1)
    assert yaml.safe_load(diagnosis.file.read_text())["variation"]["run_speed"] == pytest.approx(1, abs=0.01)


def test_doctor_will_not_replace_another_file(gamebots_server, tmp_path):
    (tmp_path / "mine.yaml").write_text("seed: 1")
    with pytest.raises(BadInput, match="not an earlier measurement"):
        neatbots.doctor(gamebots_server, out=tmp_path / "mine.yaml")


@pytest.mark.slow
def test_a_mock_in_a_child_process_hands_back_why_it_did_not_start(tmp_path):
    (tmp_path / "broken.yaml").write_text("version: 1")
    with ExitStack() as cleanup, pytest.raises(NeatbotsError, match=r"did not start: .*broken\.yaml.*name"):
        reach("mock", [tmp_path / "broken.yaml"], cleanup)
