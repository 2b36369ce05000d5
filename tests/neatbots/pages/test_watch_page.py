"""The page of `watch`, in headless Chromium."""

from contextlib import contextmanager
from dataclasses import replace

import pytest

from gamebots_client.net import reactor_thread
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
def showing(source, live=False):
    server = Viewer(reactor_thread.get_reactor(), source, live=live).server
    in_reactor(lambda: server.listen(0))
    try:
        with page_at(server.address, 800, 400) as page:
            page.wait_for_selector("#scoreboard td")
            yield page
            assert (page.errors, page.abroad) == ([], [])
    finally:
        in_reactor(server.close)


def test_it_pauses_scrubs_and_follows_a_bot_whose_name_stays_text(replay):
    with showing(lambda: replay) as page:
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
    with showing(lambda: sources[-1], live=True) as page:
        sources[0].frames += replay.frames[4:]
        page.locator("#clock", has_text="0:39 / 0:40").wait_for()
        sources.append(load_replay(FIXTURES / "box-v1.replay.json.gz"))
        page.locator("#title", has_text="DM-Box, live").wait_for()
