"""The page of `watch`, in headless Chromium."""

from contextlib import contextmanager
from dataclasses import replace

import pytest

from gamebots_client.net import reactor_thread
from gamebots_sim.state.effects import EffectKind
from neatbots.pages.viewer import Viewer
from neatbots.recordings.replays.filming import fresh_match, record_match
from neatbots.recordings.replays.replay import Replay, load_replay
from neatbots.runs.bot_lookup import find_bot
from tests.support.browser import page_at
from tests.support.fighting import HOSTILE, in_reactor
from tests.support.rig import FIXTURES

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def replay():
    bot = replace(find_bot("reflex-champion"), name=HOSTILE)
    return record_match(fresh_match(bot, find_bot("hunter"), 3, "cloister", 40, 0))[0]


@contextmanager
def showing(source, is_connected=None, size=(800, 400), draws=False):
    server = Viewer(reactor_thread.get_reactor(), source, is_connected).server
    in_reactor(lambda: server.listen(0))
    try:
        with page_at(server.address, *size, draws=draws) as page:
            page.wait_for_selector("#scoreboard td")
            yield page
            assert (page.errors, page.abroad) == ([], [])
    finally:
        in_reactor(server.close)


def test_it_pauses_scrubs_and_follows_a_bot_whose_name_stays_text(replay):
    with showing(lambda: replay, draws=True) as page:
        page.click("#playing")
        page.select_option("#follow", "0")
        page.locator("#signals").get_by_text("forward").first.wait_for()
        page.fill("#time", "39")
        pose = replay.frames[156].poses[0]
        page.locator("#scoreboard tr", has_text=f"{HOSTILE}{pose['score']}{pose['deaths']}").wait_for()
        assert pose["score"] > 0 and page.locator("img").count() == 0
        pictures = set()
        for camera in ("free", "chase", "first"):
            page.select_option("#camera", camera)
            pictures.add(page.locator("#view").screenshot())
        assert len(pictures) == 3 and page.is_visible("#crosshair")


def test_each_kill_has_a_line_and_a_mark_that_lead_to_it(replay):
    deaths = [frame.poses["deaths"].sum() for frame in replay.frames]
    with showing(lambda: replay) as page:
        page.click("#playing")
        assert page.locator("#kills button").count() == page.locator("#marks i").count() == deaths[-1]
        page.locator("#kills button").last.click()
        moment = replay.frames[deaths.index(deaths[-1])].time
        page.wait_for_function(
            "moment => Math.abs(document.getElementById('time').value - moment) < 0.3", arg=moment - 2
        )
        assert page.input_value("#camera") == "chase"


def test_a_released_replay_plays():
    replay = load_replay(FIXTURES / "box-v1.replay.json.gz")
    with showing(lambda: replay) as page:
        page.locator("#clock", has_text="0:01 /").wait_for()
        assert page.inner_text("#title") == "DM-Box"


def test_a_live_view_keeps_up_and_follows_a_change_of_map(replay):
    sources = [Replay(replay.level, frames=replay.frames[:4])]
    with showing(lambda: sources[-1], lambda: True) as page:
        sources[0].frames += replay.frames[4:]
        page.locator("#clock", has_text="0:39 / 0:40").wait_for()
        sources.append(load_replay(FIXTURES / "box-v1.replay.json.gz"))
        page.locator("#title", has_text="DM-Box, live").wait_for()


def test_a_live_view_says_when_its_server_is_lost_and_comes_back(replay):
    connected = [True]
    with showing(lambda: replay, lambda: connected[-1]) as page:
        connected.append(False)
        page.locator("#lost", has_text="not answering").wait_for()
        assert page.inner_text("#title") == "DM-Cloister"
        connected.append(True)
        page.locator("#title", has_text="DM-Cloister, live").wait_for()
        assert not page.is_visible("#lost")


def test_a_kill_by_a_player_who_has_since_left_leads_to_that_player(replay):
    killer = next(
        int(one["slot"]) for frame in replay.frames for one in frame.effects if one["kind"] == EffectKind.KILL
    )
    name = replay.frames[0].names[killer]
    gone = [one if slot != killer else "" for slot, one in enumerate(replay.frames[0].names)]
    frames = [*replay.frames[:-12], *(frame._replace(names=gone) for frame in replay.frames[-12:])]
    source = replace(replay, frames=frames)
    with showing(lambda: source, lambda: True) as page:
        page.locator("#clock", has_text="0:39 / 0:40").wait_for()
        assert name not in page.inner_text("#follow")
        page.click("#playing")
        page.locator("#kills button").first.click()
        page.locator("#scoreboard .marked", has_text=name).wait_for()
        assert page.input_value("#follow") == str(killer)


def test_space_pauses_after_a_click_on_a_kill_and_the_end_holds_the_final_score(replay):
    with showing(lambda: replay) as page:
        page.locator("#kills button").first.click()
        moment = float(page.input_value("#time"))
        page.fill("#time", "20")
        page.locator("#kills button").first.focus()
        page.keyboard.press("Space")
        page.locator("#playing", has_text="Play").wait_for()
        assert moment < 19 and float(page.input_value("#time")) >= 20
        page.fill("#time", "39.5")
        page.keyboard.press("Space")
        page.locator("#clock", has_text="0:40 / 0:40").wait_for()
        page.locator("#playing", has_text="Play").wait_for()
        page.click("#playing")
        page.locator("#clock", has_text="0:01 / 0:40").wait_for()


NOTE_CAMERAS = """async () => {
  const { Cameras } = await import("./cameras.js");
  const camera = Cameras.prototype.camera;
  Cameras.prototype.camera = function (...given) { return (window.shown = camera.apply(this, given)); };
}"""


def test_the_cameras_keys_move_it_whatever_has_the_focus_and_a_touchpad_zooms_in_proportion(replay):
    named = replace(replay, frames=[frame._replace(names=["dot", *frame.names[1:]]) for frame in replay.frames])
    with showing(lambda: named) as page:
        page.evaluate(NOTE_CAMERAS)
        page.wait_for_function("() => window.shown")
        page.focus("#follow")
        x, _, height = page.evaluate("shown.eye")
        page.keyboard.down("d")
        page.wait_for_function("x => shown.eye[0] > x + 50", arg=x)
        page.keyboard.up("d")
        assert page.input_value("#follow") == "-1"
        page.evaluate(
            "for (let step = 0; step < 40; step++) view.dispatchEvent(new WheelEvent('wheel', { deltaY: 5 }))"
        )
        page.wait_for_function("height => shown.eye[2] > height", arg=height)
        assert 1.2 < page.evaluate("shown.eye[2]") / height < 1.35  # Two notches of a wheel make 1.32.


def test_in_a_narrow_window_the_scene_has_the_whole_width(replay):
    with showing(lambda: replay, size=(390, 700)) as page:
        box = page.locator("#view").bounding_box()
        assert box["width"] > 370 and box["height"] > 250
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
