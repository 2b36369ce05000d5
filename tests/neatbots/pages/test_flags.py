"""Capture the flag in replays, in the live view, and on the pages."""

import gzip
import json

import pytest

import neatbots
from gamebots_client.play.flags import FlagState
from gamebots_sim.state.effects import FLAG_EFFECTS, EffectKind
from neatbots.errors import BadInput
from neatbots.recordings.replays.filming import fresh_match, record_match
from neatbots.recordings.replays.live import LiveFeed
from neatbots.recordings.replays.replay import load_replay, save_replay
from neatbots.runs.bot_lookup import find_bot
from tests.neatbots.pages.test_watch_page import showing
from tests.support.browser import Pilot, page_at
from tests.support.fighting import HOSTILE, a_game
from tests.support.rig import FLAG_RANGE, Served


@pytest.fixture(scope="module")
def replay():
    return record_match(fresh_match(find_bot("ctf-script"), find_bot("ctf-idle"), 1, FLAG_RANGE, 30, 0, "ctf", 1))[0]


def flag_events(frames):
    effects = [effect for frame in frames for effect in frame.effects]
    return [(EffectKind(one["kind"]).name, one["slot"], one["what"]) for one in effects if one["kind"] in FLAG_EFFECTS]


def test_a_replay_keeps_the_flags_their_events_and_its_game(replay, tmp_path):
    file = tmp_path / "match.replay.json.gz"
    save_replay(file, replay)
    again = load_replay(file)
    assert again.mode == "ctf" and [one.game_status for one in again.frames] == [
        one.game_status for one in replay.frames
    ]
    assert flag_events(again.frames)[:2] == [("FLAG_TAKEN", 0, 1), ("FLAG_CAPTURED", 0, 1)]
    table = neatbots.load_match(file).events
    events = [(event, what) for event, what in zip(table["event"], table["what"]) if event.startswith("flag")]
    assert events[:2] == [("flag_taken", "blue"), ("flag_captured", "blue")]


def test_a_replay_whose_flag_is_held_by_no_seat_is_refused(replay, tmp_path):
    file = tmp_path / "match.replay.json.gz"
    save_replay(file, replay)
    content = json.loads(gzip.decompress(file.read_bytes()))
    content["frames"][3]["contest"]["flags"][0]["holder"] = 9
    file.write_bytes(gzip.compress(json.dumps(content).encode()))
    with pytest.raises(BadInput, match="holder should be one of the seats"):
        load_replay(file)


def test_the_live_view_has_the_flags_and_infers_their_events():
    served = Served(maps=(FLAG_RANGE,), mode="ctf")
    feed = LiveFeed(served.network, served.address, [served.server.host.level])
    served.network.run(feed.connect())
    runner = served.bot(1700, init="{Team 0}")
    runner.say("MOVE {FirstLocation 2000,0,44}", wait=1.5)
    assert feed.replay.frames[-1].game_status.flags[1][:2] == (FlagState.HELD, 0)
    runner.say("MOVE {FirstLocation -2000,0,44}", wait=11)
    assert flag_events(feed.replay.frames) == [("FLAG_TAKEN", 0, 1), ("FLAG_CAPTURED", 0, 1)]


@pytest.mark.slow
def test_the_viewer_lists_a_capture_and_jumps_to_its_carrier(replay):
    with showing(lambda: replay) as page:
        page.click("#playing")
        page.locator("#kills button", has_text="captured the blue flag").first.click()
        page.locator("#flags li", has_text="Blue base").get_by_text("ctf-script has it").wait_for()
        assert page.is_visible("#flag-rules")


@pytest.mark.slow
def test_a_person_is_taught_the_rules_shown_the_way_and_told_of_a_capture():
    with a_game(FLAG_RANGE, frags=1, mode="ctf") as game, page_at(game.address, 640, 400) as page:
        page.wait_for_selector("#flag-rules")
        me = Pilot(page).join(HOSTILE)
        pawn = me.wait(lambda: game.pawn(HOSTILE))
        game.place(pawn, 0, 0)
        me.face(pawn, 0)
        me.sees("#flag-advice", "Take the enemy's flag")
        me.sees("#flags li:last-child", "40 m")
        turns = page.eval_on_selector_all("#flags .arrow", "arrows => arrows.map(one => parseFloat(one.style.rotate))")
        assert [abs(turn) for turn in turns] == pytest.approx([3.14, 0], abs=0.05)
        game.place(pawn, 2000, 0)
        me.sees("#flag-news", "You have the flag!")
        me.sees("#kills", f"{HOSTILE} took the blue flag")
        me.sees("#flag-advice", "Run to your base")
        game.place(pawn, -2000, 0)
        me.sees("#verdict", "Your team wins")
        assert (page.errors, page.locator("img").count()) == ([], 0)
