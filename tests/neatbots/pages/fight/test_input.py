"""The keyboard, the mouse and the touchpad on the page of `fight`."""

import pytest

from tests.support.browser import Pilot, page_at
from tests.support.fighting import a_game

pytestmark = pytest.mark.slow
SIZE = 640, 400
AZERTY = "navigator.keyboard.getLayoutMap = async () => new Map([['KeyW', 'z'], ['KeyA', 'q'], ['Digit1', '&']])"
WOULD_ASK = "() => !dispatchEvent(new Event('beforeunload', { cancelable: true }))"
NOTE_LOCKS = """() => {
  const lock = Element.prototype.requestPointerLock;
  window.asked = [];
  Element.prototype.requestPointerLock = function (options) {
    asked.push(options ?? null);
    return options ? Promise.reject(new DOMException("", "NotSupportedError")) : lock.call(this);
  };
}"""
SCROLL = """async (deltas) => {
  const { input } = (await import("./fight.js")).game;
  let steps = 0;
  input.listener.cycle = () => steps++;
  await new Promise((wake) => setTimeout(wake, 300));
  for (const event of deltas.map((deltaY) => new WheelEvent("wheel", { deltaY }))) dispatchEvent(event);
  return steps;
}"""


@pytest.fixture
def opened():
    with a_game() as game, page_at(game.address, *SIZE) as page:
        yield game, page
        assert page.errors == []


def test_a_stray_click_cancels_the_choice_of_a_key_and_a_meant_one_counts(opened):
    _, page = opened
    page.click("#settings summary")
    page.dblclick("#key-jump")
    page.keyboard.press("Escape")
    page.click("#key-forward")
    page.click("#settings label >> nth=0", position={"x": 2, "y": 2})
    page.click("#key-walk")
    page.click("#mouse-target", button="middle")
    page.reload()
    page.wait_for_selector("#key-fire", state="attached")
    keys = [page.text_content(f"#key-{action}") for action in ("fire", "jump", "forward", "walk")]
    assert keys == ["Left click", "Space", "W", "Middle click"]


def test_keys_have_their_own_labels_on_a_french_keyboard(opened):
    _, page = opened
    page.add_init_script(AZERTY)
    page.reload()
    Pilot(page).sees("#menu dl dt >> nth=0", "ZQSD")
    assert page.text_content("#key-weapon0") == "1"


def test_enter_in_the_name_plays_and_crouching_on_ctrl_guards_the_tab(opened):
    game, page = opened
    page.wait_for_selector("#play:enabled")
    page.fill("#name", "Ann")
    page.keyboard.press("Enter")
    page.wait_for_selector("#standing")
    assert game.names() == ["Ann"] and not page.evaluate(WOULD_ASK)
    page.evaluate("document.exitPointerLock()")
    page.click("#settings summary")
    page.click("#key-crouch")
    page.keyboard.press("ControlLeft")
    assert page.text_content("#key-crouch") == "Ctrl" and page.evaluate(WOULD_ASK)


def test_raw_mouse_movement_is_asked_for_and_a_system_without_it_can_still_play(opened):
    _, page = opened
    page.evaluate(NOTE_LOCKS)
    Pilot(page).join("Ann")
    assert page.evaluate("asked") == [{"unadjustedMovement": True}, None]


def test_a_touchpads_stroke_changes_weapon_once_and_each_notch_of_a_wheel_does(opened):
    _, page = opened
    Pilot(page).join("Ann")
    assert page.evaluate(SCROLL, [2, 6, 14, 25, 30, 28, 22, 15, 9, 5, 3, 1]) == 1
    assert page.evaluate(SCROLL, [100, 100, 100]) == 3
