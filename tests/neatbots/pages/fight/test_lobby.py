"""The lobby of `fight`: what it offers, who chooses, and the matches that it starts."""

import json
import shutil
import threading
from pathlib import Path

import pytest

import neatbots
from gamebots_client.kernels.progress import CompileCounter
from neatbots.api import fighting
from neatbots.pages.fight import offers
from tests.support.browser import Pilot, page_at, pages_at
from tests.support.fighting import client_of, fetch
from tests.support.rig import FIXTURES, RANGE

SMALL = 640, 400
pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def greeted(client, name):
    client.say(type="hello")
    client.say(type="name", name=name)
    return client.next("room")


def wait_until_prepared(page, **choice):
    """A page lets go of the mouse while the server compiles, so a match started sooner would wait in the menu."""

    def is_prepared():
        lobby = page.evaluate("import('./fight.js').then(({ game }) => game.room.lobby)")
        return lobby["isPrepared"] and choice.items() <= lobby["choice"].items()

    Pilot(page).wait(is_prepared, 300)


def test_the_first_offer_is_a_match_against_shipped_bots_with_auto_difficulty():
    with neatbots.fight(port=0) as served, page_at(served.address, *SMALL) as page:
        me = Pilot(page)
        me.sees("#levels [aria-pressed=true]", "DM-Cloister")
        me.wait(lambda: page.evaluate("[...document.images].every((image) => image.naturalWidth > 0)"))
        assert page.locator("#levels img").count() == 5
        assert page.locator("#opponents [aria-pressed=true] b").all_inner_texts() == [*offers.FIGHTERS[:2]]
        wait_until_prepared(page)
        page.fill("#name", "Ann")
        me.join(button="#start").sees("#standing", "of 4")
        me.sees("#difficulty", "auto difficulty")
        with me.holding("Tab"):
            me.sees("#scoreboard", "humanlike-champion 2")
        assert (page.errors, page.abroad) == ([], [])


def test_everything_can_be_changed_between_matches():
    with neatbots.fight("hunter", map="DM-Box", seconds=2, port=0) as served, page_at(served.address, *SMALL) as page:
        me = Pilot(page).join("Ann", shown="#results")
        page.click("#change")
        me.sees("#levels [aria-pressed=true]", "DM-Box")
        page.get_by_role("button", name="Capture the flag").click()
        page.get_by_role("button", name="CTF-Ramparts").click()
        for bot in ("ctf-rush", "ctf-champion"):
            page.locator("#opponents button", has_text=bot).click()
        page.select_option("#count", label="2")
        page.select_option("#strength", label="Full strength")
        wait_until_prepared(page, difficulty=len(offers.DIFFICULTIES) - 1)
        page.click("#start")
        me.wait(lambda: len(served.result.matches) == 2)
        assert page.errors == []
    first, second = served.result.matches
    assert (first.map, first.mode, second.map, second.mode) == ("DM-Box", "deathmatch", "CTF-Ramparts", "ctf")
    teams = sorted((player.team, player.name.split()[0]) for player in second.players)
    assert teams == [("blue", "ctf-rush"), ("blue", "ctf-rush"), ("red", "Ann"), ("red", "ctf-rush")]
    assert second.difficulty is None


def test_the_lobby_is_up_while_the_game_compiles_and_shows_how_far_that_is(monkeypatch):
    may_finish = threading.Event()
    monkeypatch.setattr(fighting, "compile_fight", lambda settings: may_finish.wait(120))
    monkeypatch.setattr(
        CompileCounter, "count", property(lambda _: 0 if may_finish.is_set() else 300, lambda *_: None), raising=False
    )
    monkeypatch.setattr("neatbots.pages.fight.lobby.FIRST_COMPILE", 1000)
    with neatbots.fight(port=0) as served, page_at(served.address, *SMALL) as page:
        Pilot(page).sees("#compile-note", "Compiling the game: 30%")
        assert page.is_disabled("#start") and page.is_enabled("#strength")
        may_finish.set()
        page.wait_for_selector("#start:enabled")
        assert not page.is_visible("#compiling")


def test_one_person_hosts_and_the_match_waits_for_both():
    with neatbots.fight(count=1, port=0) as served, pages_at("data:,", 2, *SMALL) as (one, other):
        ann, bob = Pilot(one), Pilot(other)
        for page, name in ((one, "Ann"), (other, "Bob")):
            page.goto(served.address)
            page.wait_for_selector("#levels button")
            page.fill("#name", name)
            page.locator("#name").blur()
        bob.sees("#hosting", "Ann is choosing the match.")
        assert other.is_disabled("#strength")
        one.get_by_role("button", name="DM-Caldera").click()
        bob.sees("#levels [aria-pressed=true]", "DM-Caldera")
        wait_until_prepared(one)
        ann.join(button="#start", shown="#lobby-note").sees("#lobby-note", "Waiting for Bob.")
        bob.join(button="#start").sees("#standing", "of 3")
        ann.sees("#standing", "of 3")
        assert one.errors == other.errors == []


def test_a_users_own_runs_and_files_are_offered_without_their_paths(tmp_path):
    shutil.copytree(FIXTURES / "default-v1", "runs/mine")
    Path("runs/broken").mkdir()
    Path("runs/broken/champion.json").write_text("{")
    with neatbots.fight(map=RANGE, port=0) as served:
        catalogue = fetch(served.address, "catalogue.json")
    deathmatch = catalogue["games"][0]
    assert [bot["name"] for bot in deathmatch["opponents"] if bot["isOwn"]] == ["mine"]
    assert deathmatch["levels"][deathmatch["usual"]["level"]]["name"] == "DM-Range.yaml"
    assert "/" not in json.dumps(catalogue) and "mine" not in json.dumps(catalogue["games"][2:])


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"level": 99}, "does not offer"),
        ({"game": 4}, "does not offer"),
        ({"opponents": [6]}, "does not offer"),
        ({"opponents": [0, 1], "count": 1}, "does not offer"),
        ({"level": -1}, "does not know"),
        ({"level": "DM-Box.yaml"}, "does not know"),
        ({"map": "DM-Box"}, "does not know"),
    ],
)
def test_a_page_can_choose_only_what_the_server_lists(change, reason, monkeypatch):
    monkeypatch.setattr(fighting, "compile_fight", lambda settings: None)
    with neatbots.fight(port=0) as served, client_of(served.address) as ann:
        ann.say(type="choose", choice=greeted(ann, "Ann")["lobby"]["choice"] | change)
        assert reason in ann.next("bye")["reason"]


def test_a_guest_cannot_choose_until_the_host_has_left(monkeypatch):
    monkeypatch.setattr(fighting, "compile_fight", lambda settings: None)
    with neatbots.fight(port=0) as served, client_of(served.address) as ann, client_of(served.address) as bob:
        usual = greeted(ann, "Ann")["lobby"]["choice"]
        assert not greeted(bob, "Bob")["isHost"]
        bob.say(type="choose", choice=usual | {"level": 1})
        bob.say(type="ready", at_once=True)
        room = ann.next("room", lambda room: room["readyCount"] == 1)
        assert room["lobby"]["choice"] == usual and room["lobby"]["isOpen"]
        ann.socket.close()
        bob.next("room", lambda room: room["isHost"])
