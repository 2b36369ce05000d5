import ast
from dataclasses import replace
from pathlib import Path

import pytest

import server_controller
from gamebots_client.errors import Refused, ServerFull, TimedOut, Unreachable
from gamebots_client.net.address import Address
from gamebots_client.play.match import Match, Seat
from neatbots.players.composite import CompositePlayer
from server_controller import ServerController
from tests.support.rig import RANGE, Served

HUNTER = Seat({"type": "hunter"}, skill=5)
MATCH = Match("cloister", 1, 20, (HUNTER,) * 3)


def serve(**settings):
    return Served(maps=("DM-Cloister", RANGE), **settings)


def control(served, address=None, **options):
    return ServerController(served.network, address or served.address, CompositePlayer, **options)


@pytest.mark.parametrize(("reset", "loads"), [("changemap", 3), ("restart", 1)])
def test_each_session_resets_the_game_and_lasts_its_game_seconds(reset, loads):
    served = serve()
    controller = control(served, reset=reset)
    for _ in range(2):
        tallies = served.network.run(controller.play(MATCH)).tallies
        assert tallies["seconds"] == pytest.approx([20] * 3, abs=1.5)
        assert 0 < tallies["frags"].sum() == tallies["deaths"].sum() - tallies["suicides"].sum()
    assert served.server.loads == loads


def test_another_map_is_loaded_even_when_restarts_are_asked_for():
    served = serve()
    served.network.run(control(served, reset="restart").play(replace(MATCH, map="some/path/dm-range", seconds=1)))
    assert served.server.host.level.name == "DM-Range"


def test_native_bots_are_added_scored_and_removed():
    served = serve()
    native = Seat({"type": "native", "skill": 7}, "Foe", native=True)
    match = replace(MATCH, seconds=60, seats=(native, Seat({"type": "random"})))
    foe, ours = served.network.run(control(served).play(match)).tallies
    assert foe["score"] > 0
    assert foe["score"] == pytest.approx(ours["deaths"], abs=1)
    served.network.run_for(0.1)
    assert served.server.host.members == {}


def test_closing_leaves_no_connection_and_no_timer():
    served = serve()
    controller = control(served)
    served.network.run(controller.open(MATCH))
    served.network.run(controller.close())
    served.network.advance(0)
    assert served.server.connections == []
    served.server.stop()
    assert (served.network.getDelayedCalls(), served.network.ends) == ([], [])


def test_a_seats_player_can_be_replaced_during_a_session():
    served = serve()
    session = served.network.run(control(served).open(replace(MATCH, seats=(Seat({"type": "random"}),))))
    served.network.run(session.advance(1))
    session.replace(0, {"type": "hunter"}, 1)
    served.network.run(session.advance(19))
    assert session.result().tallies["weapon_pickups"] >= 3


@pytest.mark.parametrize(("password", "complaint"), [("", "wants a password"), ("guess", "refused the password")])
def test_a_missing_or_wrong_password_is_named(password, complaint):
    served = serve(password="secret")
    with pytest.raises(Refused, match=complaint):
        served.network.run(control(served, replace(served.address, password=password)).connect())


def test_the_right_password_opens_both_ports():
    served = serve(password="secret")
    assert served.network.run(control(served).play(replace(MATCH, seconds=2))).tallies["distance"].min() > 0


def test_what_cannot_work_is_explained():
    served = serve(max_bots=2)
    run = served.network.run
    with pytest.raises(Unreachable, match=r"control port 127\.0\.0\.1:4001"):
        run(control(served, Address.parse("127.0.0.1:4000")).connect())
    with pytest.raises(Refused, match="should be the control port, but is the bot port"):
        run(control(served, Address.parse("127.0.0.1:2999")).connect())
    with pytest.raises(Refused, match="has no map 'DM-Cloyster'; did you mean 'DM-Cloister'"):
        run(control(served).play(replace(MATCH, map="DM-Cloyster")))
    with pytest.raises(ServerFull, match="MaxPlayers=32"):
        run(control(served).play(MATCH))


def test_a_paused_game_ends_the_wait_with_a_message():
    served = serve()
    session = served.network.run(control(served).open(MATCH))
    served.control().say("PAUSE {PauseAll True}")
    with pytest.raises(TimedOut, match="no batch for 30 s"):
        served.network.run(session.advance(20))


@pytest.mark.parametrize("text", ["", "host:", "host:port", "host:0", "host:70000", "a b", "host:1,2,3,4"])
def test_a_wrong_address_is_refused(text):
    with pytest.raises(ValueError, match="HOST:PORT"):
        Address.parse(text)


def test_the_controller_imports_only_the_client():
    """import-linter holds the packages to their layers, but cannot take a lone module as a root."""
    tree = ast.parse(Path(server_controller.__file__).read_text())
    modules = [node.module for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)]
    modules += [alias.name for node in ast.walk(tree) if isinstance(node, ast.Import) for alias in node.names]
    assert not {name.partition(".")[0] for name in modules} & {
        "neatbots",
        "gamebots_sim",
        "sensors",
        "motors",
        "evolution",
    }
