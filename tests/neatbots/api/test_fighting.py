"""`neatbots.fight`, and through it the life of any served page."""

import signal
import socket
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest

import neatbots
from neatbots.errors import BadInput, NeatbotsError
from neatbots.pages import serving
from neatbots.recordings.replays.replay import load_replay
from tests.support.fighting import client_of, fetch, wait_for


def fight(bots="random", **options):
    return neatbots.fight(bots, **{"map": "DM-Box", "port": 0} | options)


def play_a_moment(client):
    client.play("Ann").next("frame", lambda message: message["frame"]["time"] > 0.3)


def first_frame(page):
    with client_of(page.address) as client:
        client.say(type="hello")
        return client.next("frame")["frame"]


@pytest.mark.slow
def test_a_page_ends_after_its_last_match_with_the_results_and_the_files(tmp_path):
    heard = []
    page = fight(seconds=1, matches=1, save=tmp_path / "me", on_match=heard.append, on_saved=heard.append)
    with page, client_of(page.address) as ann:
        ann.play("Ann")
        result = page.wait(60)
    assert heard == [*result.matches, result.saved] and not page.is_open
    assert {row["name"]: (row["match"], row["is_person"]) for row in result.rows} == {
        "random": (1, False),
        "Ann": (1, True),
    }
    assert result.saved.replays == [tmp_path / "me.replay.json.gz"]
    assert result.saved.recordings == [tmp_path / "me.recording.json.gz"]
    assert result.provenance["settings"]["save"] == "me" and "on_match" not in result.provenance["settings"]


def test_closing_from_any_thread_saves_the_match_that_is_under_way_and_frees_the_port(tmp_path):
    def run():
        page = fight(save=tmp_path / "me")
        with client_of(page.address) as ann:
            play_a_moment(ann)
            page.close()
            assert ann.next("bye")["reason"] == "The server has stopped."
        return page

    with ThreadPoolExecutor(1) as pool:
        page = pool.submit(run).result(60)
    assert page.result.matches == [] and load_replay(page.result.saved.replays[0]).frames[-1].time > 0.3
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", urlsplit(page.address).port))


def test_a_wait_that_times_out_leaves_the_page_open():
    with fight() as page:
        with pytest.raises(TimeoutError):
            page.wait(0.01)
        assert page.is_open and first_frame(page)["names"] == ["random"]


def test_ctrl_c_during_the_wait_is_raised_once_the_match_is_saved(tmp_path):
    with fight(save=tmp_path / "me") as page, client_of(page.address) as ann:
        play_a_moment(ann)
        threading.Timer(0.1, signal.raise_signal, [signal.SIGINT]).start()
        with pytest.raises(KeyboardInterrupt):
            page.wait(60)
        assert not page.is_open and (tmp_path / "me.replay.json.gz").exists()


@pytest.mark.slow
def test_a_callback_that_fails_stops_the_page_and_loses_no_match(tmp_path):
    page = fight(seconds=1, save=tmp_path / "me", on_match=lambda match: 1 / 0)
    with page, client_of(page.address) as ann:
        ann.play("Ann")
        wait_for(lambda: not page.is_open)  # Nobody has to wait for the page, for it to be saved.
        assert (tmp_path / "me.recording.json.gz").exists()
        with pytest.raises(ZeroDivisionError):
            page.wait()


def test_a_callback_may_close_the_page(tmp_path):
    page = fight(save=tmp_path / "me", on_saved=lambda saved: page.close())
    with page, client_of(page.address) as ann:
        play_a_moment(ann)
    assert page.result.saved.replays


@pytest.mark.slow
def test_a_stuck_game_is_saved_all_the_same(tmp_path, monkeypatch):
    monkeypatch.setattr(serving, "STOP_SECONDS", 0.1)
    released = threading.Event()
    page = fight(seconds=1, save=tmp_path / "me", on_match=lambda match: released.wait(60))
    with client_of(page.address) as ann:
        try:
            ann.play("Ann")
            wait_for(lambda: page.result.matches)
            page.close()
            assert (tmp_path / "me.replay.json.gz").exists()
        finally:
            released.set()


def test_what_cannot_be_saved_is_kept_elsewhere_and_closing_says_where(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    (tmp_path / "me.replay.json.gz").mkdir()
    page = fight(save=tmp_path / "me")
    with pytest.raises(NeatbotsError, match="neatbots-unsaved") as failure, page, client_of(page.address) as ann:
        play_a_moment(ann)
    (rescued,) = tmp_path.glob("*/me.replay.json.gz")
    assert str(rescued) in str(failure.value)


@pytest.mark.parametrize(
    ("bots", "options", "teams"),
    [
        ("hunter", {}, [0] * 3 + [1] * 4),
        ("hunter", {"count": 1}, [1]),
        (["hunter", "random"], {}, [0, 1, 1]),
        ("hunter", {"count": 2, "allies": 0}, [1, 1]),
    ],
)
def test_rival_teams_are_even_once_a_person_joins_unless_told_otherwise(bots, options, teams):
    with fight(bots, mode="team", **options) as page:
        assert first_frame(page)["contest"]["teams"] == teams


def test_the_page_and_the_saved_replay_are_told_the_mode(tmp_path):
    with fight("gather-idle", map=None, save=tmp_path / "me") as page, client_of(page.address) as ann:
        mode = fetch(page.address, "level.json")["facts"]["mode"]
        play_a_moment(ann)
    assert (mode["name"], mode["hasEnergy"], mode["hasWeapons"], ann.slot) == ("gather", True, False, 4)
    assert load_replay(page.result.saved.replays[0]).provenance["settings"]["mode"] == "gather"


@pytest.mark.slow
def test_a_blind_match_gives_true_names_and_a_changed_bot_another_one(tmp_path):
    page = fight(blind=True, votes=tmp_path / "votes.json", difficulty=0.5, seconds=1, matches=1)
    with page, client_of(page.address) as ann:
        ann.play("Ann")
        rows = page.wait(60).rows
    assert {row["true_name"] for row in rows} == {"random (difficulty 0.5)", "Ann"}
    assert not {row["name"] for row in rows} & {"random", "Ann"}


@pytest.mark.parametrize(
    ("bots", "options", "cause"),
    [
        ([], {}, "at least one bot"),
        ("random", {"count": 0}, "`count=`"),
        (["random", "hunter"], {"count": 16}, "32 bots"),
        ("random", {"mode": "team", "count": 17}, "33 bots"),
        ("random", {"blind": True, "count": 31, "people": 2}, "33 players"),
        ("random", {"people": 2}, "`people=`"),
        ("random", {"allies": 1}, "`allies=` is for `mode=team or ctf`"),
        ("random", {"mode": "team", "blind": True}, "`blind=`"),
        ("random", {"role": "collector"}, "`role=`"),
        ("gather-idle", {"map": None, "role": "hunter"}, "collector or protector"),
        ("gather-idle", {"map": None, "frags": 3}, "`frags=`"),
        (["gather-idle"] * 2, {"map": None}, "one bot"),
        ("random", {"save": "folder/"}, "`save=`"),
    ],
)
def test_bad_input_is_refused_by_name(bots, options, cause):
    with pytest.raises(BadInput, match=cause):
        fight(bots, **options)
