"""The page of `fight` in headless Chromium, played by key and mouse events. The server says what came of them."""

import math

import pytest

import neatbots
from gamebots_client.level.catalogue import WEAPON_NAMES
from tests.support.browser import Pilot, page_at, pages_at
from tests.support.fighting import HOSTILE, a_game

pytestmark = pytest.mark.slow
SMALL = 480, 300  # Software draws every pixel, and would hold the page up if there were many.


def test_a_match_is_played_from_the_first_screen_to_the_rematch():
    with a_game(frags=2) as game, page_at(game.address, *SMALL) as page:
        dummy = game.add_dummy(HOSTILE, 0, -400, -math.pi / 2)
        assert "Tap a direction twice to dodge" in page.text_content("#menu")
        me = Pilot(page).join("Ann")
        pawn = me.wait(lambda: game.pawn("Ann"))
        game.place(pawn, -400, -800)
        me.face(pawn, 0)

        page.keyboard.press("Space")
        me.wait(lambda: pawn.location[2] > 70)
        me.wait(lambda: pawn.grounded)
        with me.holding("w"):
            me.wait(lambda: pawn.arms.owned[WEAPON_NAMES.index("flak_cannon")])
        me.sees("#weapon", "flak cannon")
        page.keyboard.press("2")
        me.sees("#weapon", "assault rifle")
        page.mouse.wheel(0, -100)
        me.sees("#weapon", "flak cannon")

        game.place(pawn, 0, -650)
        me.face(pawn, math.pi / 2)
        with me.firing():
            me.wait(lambda: pawn.score == 1)
        me.sees("#kills", f"flak cannon ▸{HOSTILE}")
        with me.holding("Tab"):
            me.sees("#scoreboard .marked", "Ann10")

        me.wait(lambda: dummy.alive)
        game.place(dummy, pawn.location[0] - 200 * math.cos(dummy.yaw), pawn.location[1] - 200 * math.sin(dummy.yaw))
        dummy.command.primary = True
        me.sees("#killer", f"Killed by {HOSTILE}")
        dummy.command.primary = False
        with me.firing():
            me.wait(lambda: pawn.alive)
        me.sees("#health", "100")

        game.place(pawn, -1000, 0)
        game.place(dummy, -800, 0)
        me.face(pawn, 0)
        with me.firing():
            me.sees("#verdict", "You win")
        assert page.locator("#final tr").count() == 3 and page.locator("img").count() == 0
        page.click("#rematch")
        me.sees("#standing", "score 0 of 2 · place 1 of 1")
        assert (page.errors, page.abroad) == ([], [])


def test_two_pages_see_each_other_and_one_comes_back_with_its_score():
    with a_game() as game, pages_at(game.address, 2, *SMALL, draws=True) as (one, other):
        ann, bob = Pilot(one).join("Ann"), Pilot(other).join(HOSTILE)
        for me, name in ((ann, HOSTILE), (bob, "Ann")):
            with me.holding("Tab"):
                me.sees("#scoreboard", name)
        pawn, friend = game.pawn("Ann"), game.pawn(HOSTILE)
        game.place(pawn, -1000, 0)
        ann.face(pawn, 0)
        game.place(friend, -2500, 500)
        ann.wait(lambda: not ann.has_ahead("blue"))
        game.place(friend, -880, 0)
        ann.wait(lambda: ann.has_ahead("blue"))

        friend.score = 4
        other.reload()
        ann.sees("#standing", "place 1 of 1")
        Pilot(other).join().sees("#standing", "score 4 · place 1 of 2")
        ann.sees("#standing", "place 2 of 2")
        assert one.errors == other.errors == []


def test_settings_are_used_and_remembered_and_letting_go_of_the_mouse_pauses():
    with a_game() as game, page_at(game.address, *SMALL) as page:
        page.click("#settings summary")
        page.click("#key-forward")
        page.keyboard.press("i")
        page.check("#invert")
        page.fill("#sensitivity", "2")
        page.fill("#fov", "110")
        page.reload()
        me = Pilot(page).join("Ann")
        assert page.input_value("#fov") == "110" and page.text_content("kbd[data-action=forward]") == "I"
        pawn = me.wait(lambda: game.pawn("Ann"))
        me.move(1, 0)
        me.move(0, 50)
        me.wait(lambda: pawn.pitch == pytest.approx(math.radians(2 * 0.11 * 50), abs=0.01))
        with me.holding("i"):
            me.wait(lambda: pawn.velocity.any())
        page.evaluate("document.exitPointerLock()")
        me.sees("#title", "Paused")
        assert game.local_game.status().phase == "paused"


def test_the_page_asks_for_the_code_and_says_when_the_server_has_gone():
    with a_game(code="ABCD2345") as game, page_at(game.address.partition("#")[0], *SMALL) as page:
        (me := Pilot(page)).sees("#trouble-title", "Enter the code")
        page.fill("#code", "abcd2345")
        page.click("#retry")
        me.join("Ann")
        game.close()
        me.sees("#trouble-detail", "The server has stopped.")


def test_without_webgl_the_page_says_so():
    with a_game() as game, page_at(game.address, *SMALL, flags=["--disable-3d-apis"]) as page:
        assert page.inner_text("#trouble-title") == "This page needs WebGL 2" and not page.errors


# Chromium can deadlock if it renders sound offline while it is still loading its data for HRTF panning. Live sound is
# only silent until then, so this plays a tone until it is heard, and keeps the panner so that the data stays loaded.
LOAD_PANNING = """async () => {
  const audio = new AudioContext({ sampleRate: 44100 });
  const [tone, meter] = [new OscillatorNode(audio), new AnalyserNode(audio)];
  window.panner = new PannerNode(audio, { panningModel: "HRTF" });
  tone.connect(window.panner).connect(meter);
  tone.start();
  const samples = new Float32Array(meter.fftSize);
  for (let tries = 0; tries < 3000 && !samples.some(Boolean); tries++) {
    await new Promise((wake) => setTimeout(wake, 20));
    meter.getFloatTimeDomainData(samples);
  }
  return samples.some(Boolean);
}"""
LISTEN = """async ([yaw, place]) => {
  const audio = new OfflineAudioContext(2, 44100, 44100);
  window.AudioContext = function () { return Object.assign(audio, { resume() {} }); };
  const sounds = new (await import("./sounds.js")).Sounds();
  sounds.wake();
  sounds.volume = 0.2;
  sounds.playEffects({}, [{ kind: "blast", place }], { eye: [0, 0, 0], yaw });
  const heard = await audio.startRendering();
  // The head shades only high tones, so this sums the squares of the changes between samples.
  const treble = (samples) => samples.slice(1).reduce((sum, one, at) => sum + (one - samples[at]) ** 2, 0);
  return [0, 1].map((ear) => treble(heard.getChannelData(ear)));
}"""


def test_a_sound_is_louder_in_the_nearer_ear_and_fades_with_distance():
    with a_game() as game, page_at(game.address, *SMALL, flags=["--disable-3d-apis"]) as page:
        assert page.evaluate(LOAD_PANNING)
        left, right = page.evaluate(LISTEN, [0, [0, 300, 0]])
        turned_left, turned_right = page.evaluate(LISTEN, [math.pi, [0, 300, 0]])
        _, far = page.evaluate(LISTEN, [0, [0, 3000, 0]])
    assert right > 2 * left and turned_left > 2 * turned_right and 0 < far < right / 20


def test_the_picture_follows_the_size_of_the_window():
    with a_game() as game, page_at(game.address, *SMALL) as page:
        for width, height in (SMALL, (400, 320)):
            page.set_viewport_size({"width": width, "height": height})
            page.wait_for_selector(f"#view[width='{width}'][height='{height}']", state="attached")
        assert not page.errors


def test_the_results_of_the_last_match_stay_when_the_server_stops():
    served = neatbots.fight("random", map="DM-Box", seconds=2, matches=1, port=0)
    with served, page_at(served.address, 480, 300) as page:
        Pilot(page).join("Ann", shown="#results")
        served.wait(60)
        page.wait_for_timeout(300)
        assert page.is_visible("#final") and not page.is_visible("#trouble") and not page.is_visible("#rematch")
