"""Who may come into a game, and what a client can and cannot do to it."""

import base64
import http.client
import json
import socket
from contextlib import ExitStack, closing, suppress
from urllib.parse import urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError
from twisted.internet.task import Clock
from websockets.exceptions import ConnectionClosed, InvalidStatus

from gamebots_client.net import reactor_thread
from gamebots_sim.host.controls import Key
from neatbots.pages import sockets
from neatbots.pages.fight import messages
from neatbots.pages.metering import Allowance
from neatbots.pages.site import PageServer
from tests.support.fighting import INPUT, a_game, client_of, in_reactor, wait_for


@pytest.fixture
def game():
    with a_game() as game:
        yield game


@pytest.fixture
def ann(game):
    with client_of(game.address) as client:
        yield client.play("Ann")


def status_of(address, path="/", **headers):
    with closing(http.client.HTTPConnection(urlsplit(address).netloc, timeout=30)) as connection:
        connection.request("GET", path, headers=headers)
        return connection.getresponse().status


def test_only_the_pages_own_files_are_served(game):
    paths = ["/", "/fight.js", "/level.json", "/watch.html", "/../site.py", "/%2e%2e/site.py", "/types.d.ts"]
    assert [status_of(game.address, path) for path in paths] == [200] * 3 + [404] * 4


@pytest.mark.parametrize(
    "headers", [{"Host": "other.example"}, {"Origin": "http://other.example"}, {"Origin": "null"}, {"Host": ""}]
)
def test_another_sites_page_is_refused(game, headers):
    assert [status_of(game.address, path, **headers) for path in ("/", "/level.json", "/socket")] == [403] * 3


def test_a_socket_is_opened_only_for_the_games_own_page(game):
    with pytest.raises(InvalidStatus, match="403"), client_of(game.address, origin="http://127.0.0.1:1"):
        pass
    with client_of(game.address, origin=game.address.rstrip("/")) as client:
        assert client.play("Ann").slot == 0


@pytest.mark.parametrize(
    ("host", "has_code"), [("127.0.0.1", 0), ("localhost", 0), ("::1", 0), ("0.0.0.0", 1), ("", 1)]
)
def test_there_is_a_code_anywhere_but_on_loopback(host, has_code):
    server = PageServer(Clock(), "fight.html", host)
    assert len(server.code) == 8 * has_code and server.admits("") != has_code


def test_without_the_code_nothing_of_the_game_is_given_out():
    with a_game(code="ABCD2345") as game:
        assert [status_of(game.address, f"/level.json?code={code}") for code in ("", "X", "abcd2345")] == [
            403,
            403,
            200,
        ]
        with client_of(game.address) as stranger:
            stranger.say(type="hello", code="ABCD234é")
            assert json.loads(stranger.socket.recv(30)) == {
                "type": "bye",
                "reason": "That is not this game's code.",
                "code": True,
            }
        with client_of(game.address) as guest:
            assert guest.play("Ann", code=" abcd2345 ").slot == 0


def test_a_busy_port_gives_way_to_the_next(game):
    port, server = urlsplit(game.address).port, PageServer(game.room.server.reactor, "fight.html")
    in_reactor(lambda: server.listen(port))
    in_reactor(server.close)
    assert port < urlsplit(server.address).port < port + 20


@pytest.mark.parametrize(
    ("message", "reason"),
    [
        ("{", "does not know"),
        ("[" * 1000, "does not know"),
        (json.dumps(INPUT | {"yaw": float("nan")}), "does not know"),
        (json.dumps(INPUT | {"weapon": 99}), "does not know"),
        (json.dumps(INPUT | {"keys": 2**9}), "does not know"),
        (json.dumps(INPUT | {"speed": 9}), "does not know"),
        ('{"type": "play", "name": "\\ud800"}', "does not know"),
        ('{"type": "hello"}', "out of turn"),
        (b"\0", "not text"),
        (" " * 2000, "too long"),
    ],
    ids=range(10),
)
def test_a_bad_message_drops_only_its_sender(game, ann, message, reason):
    with client_of(game.address) as bob:
        bob.play("Bob").socket.send(message)
        assert reason in bob.next("bye")["reason"]
    assert ann.is_answered(5) and game.names() == ["Ann"]


@pytest.mark.parametrize("flood", [[" " * 2**22], [json.dumps({"type": "pause"})] * 3000], ids=["huge", "many"])
def test_a_flood_drops_only_its_sender(game, ann, flood):
    with client_of(game.address) as bob:
        bob.play("Bob")
        with suppress(ConnectionClosed):
            for message in flood:
                bob.socket.send(message)
        wait_for(lambda: game.names() == ["Ann"])
    assert ann.is_answered(5)


def test_a_client_that_stops_reading_is_dropped(game, ann, monkeypatch):
    monkeypatch.setattr(sockets, "PING_INTERVAL", 0.2)
    place = urlsplit(game.address)
    with socket.create_connection((place.hostname, place.port)) as deaf:
        deaf.sendall(
            f"GET /socket HTTP/1.1\r\nHost: {place.netloc}\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
            f"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: {base64.b64encode(bytes(16)).decode()}\r\n\r\n".encode()
        )
        assert deaf.recv(12) == b"HTTP/1.1 101"
        for text in (b'{"type":"hello"}', b'{"type":"play","name":"Bob"}'):
            deaf.sendall(bytes([0x81, 0x80 + len(text), 0, 0, 0, 0]) + text)
        ann.next("frame", lambda message: "Bob" in message["frame"]["names"])
        wait_for(lambda: game.names() == ["Ann"])
    assert ann.is_answered(5)


def test_an_allowance_is_earned_by_the_second_and_saved_for_three():
    clock = Clock()
    allowance = Allowance(clock.seconds, 10)
    clock.advance(100)
    assert allowance.covers(30)
    clock.advance(1)
    assert allowance.covers(10) and not allowance.covers(1)


def test_the_game_waits_while_nobody_plays_but_not_for_one_of_two(game, ann):
    ann.say(type="pause")
    assert ann.next("status", lambda status: status["phase"] == "paused")
    stopped_at = game.local_game.host.time
    with client_of(game.address) as bob:
        bob.say(type="hello")
        assert bob.next("frame")["frame"]["time"] == pytest.approx(stopped_at, abs=1e-3)
        bob.say(type="play", name="ann")
        later = ann.next("frame", lambda message: message["frame"]["time"] > stopped_at + 0.2)
        assert later["frame"]["names"] == ["Ann", "ann 2"]


def test_a_page_is_not_told_the_health_of_others(ann):
    message = ann.next("frame")
    assert message["own"]["health"] == 100 and message["frame"]["poses"][0][7] == -1


def test_a_pause_lets_go_of_the_keys(game, ann):
    with client_of(game.address) as bob:
        bob.play("Bob").say(**INPUT | {"keys": int(Key.FORWARD)})
        wait_for(lambda: game.pawn("Bob").velocity.any())
        bob.say(type="pause")
        wait_for(lambda: not game.pawn("Bob").command.forward)


def test_one_who_comes_back_keeps_its_score_and_replaces_its_older_page(game, ann):
    with client_of(game.address) as bob:
        token, game.pawn("Bob").score = bob.play("Bob").token, 7
    wait_for(lambda: game.names() == ["Ann"])
    with client_of(game.address) as again, client_of(game.address) as third:
        again.play("Bob", token)
        assert game.pawn("Bob").score == 7
        third.play("Bob", token)
        assert "another page" in again.next("bye")["reason"] and game.names() == ["Ann", "Bob"]


def test_a_match_ends_at_its_frag_limit_and_a_rematch_starts_from_nothing():
    with a_game(frags=3) as game, client_of(game.address) as ann:
        ann.play("Ann").say(type="ready")
        ann.is_answered(2)
        game.pawn("Ann").score = 3
        first = ann.next("status", lambda status: status["phase"] == "over")["match"]
        ann.say(type="ready")
        assert ann.next("status")["match"] != first
        ann.say(type="play", name="Ann")
        assert ann.next("frame", lambda message: message["own"])["frame"]["poses"][0][8] == 0


def test_the_33rd_player_is_told_that_the_game_is_full(game):
    for number in range(31):
        game.add_dummy(str(number), 100 * number - 1500, -500, 0)
    with ExitStack() as stack:
        ann, bob = (stack.enter_context(client_of(game.address)) for _ in range(2))
        ann.play("Ann")
        bob.say(type="hello")
        bob.say(type="play")
        assert bob.next("bye")["reason"] == "The game is full." and ann.is_answered(3)


@given(st.text(max_size=60))
def test_any_name_becomes_a_short_line_of_text(name):
    clean = messages.cleaned(name)
    assert 0 < len(clean) <= 20 and clean.isprintable() and clean == clean.strip()


VALUES = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3)


@given(st.dictionaries(st.sampled_from(sorted(INPUT.keys() - {"type"})), VALUES, max_size=2))
def test_an_input_is_refused_or_has_only_finite_numbers(changes):
    with suppress(ValidationError):
        given = messages.MESSAGE.validate_json(json.dumps(INPUT | changes)).as_input()
        assert all(abs(value) < 2**31 for value in given) and -1 <= given.weapon < 12


def test_a_page_has_its_farewell_though_the_reactor_does_no_more_after_closing(game, ann):
    async def close():
        game.room.close()
        await game.room.server.wait_closed()
        return ann.next("bye")  # This blocks the reactor, so nothing more is sent, as if the process had ended.

    assert reactor_thread.run(close())["reason"] == "The server has stopped."
