"""The end of a life and of a match on the page of `fight`, and a page that leaves and comes back."""

import math

import pytest

from neatbots.pages import sockets
from neatbots.runs.bot_lookup import find_bot
from tests.neatbots.pages.fight.test_teams import gathering
from tests.support.browser import Pilot, page_at, pages_at
from tests.support.fighting import a_game, in_reactor
from tests.support.slow_link import slow_link

pytestmark = pytest.mark.slow
SMALL = 480, 300
CAMERA = "async () => (await import('./fight.js')).game.match.view.camera"


def is_on_screen(page, selector):
    box, size = page.locator(selector).bounding_box(), page.viewport_size
    middle = [box["x"] + box["width"] / 2, box["y"] + box["height"] / 2]
    fits = box["x"] >= 0 and box["x"] + box["width"] <= size["width"] + 1
    return fits and page.locator(selector).evaluate(
        "(one, at) => one.contains(document.elementFromPoint(...at))", middle
    )


def test_after_a_death_the_camera_shows_the_killer():
    with a_game() as game, page_at(game.address, *SMALL, draws=True) as page:
        killer = game.add_dummy("Bob", -1000, 0, 0)
        me = Pilot(page).join("Ann")
        game.place(pawn := game.pawn("Ann"), -800, 0)
        me.face(pawn, 0)
        killer.command.primary = True
        me.sees("#killer", "Killed by Bob")
        killer.command.primary = False
        game.place(killer, 1500, -500)

        def faces_the_killer():
            camera = page.evaluate(CAMERA)
            x, y = 1500 - camera["eye"][0], -500 - camera["eye"][1]
            return math.hypot(x, y) < 250 and abs(math.remainder(math.atan2(y, x) - camera["yaw"], math.tau)) < 0.05

        me.wait(faces_the_killer)
        me.wait(lambda: me.has_ahead("red"))


def test_in_a_small_window_the_list_of_kills_leaves_the_clock_and_the_score_clear():
    with a_game() as game, page_at(game.address, 640, 400) as page:
        killer = game.add_dummy("humanlike-champion 1", -1000, 0, 0)
        game.add_dummy("humanlike-champion 2", -800, 0, 0)
        me = Pilot(page).join("Ann")
        game.place(game.pawn("Ann"), -1500, 500)
        killer.command.primary = True
        me.sees("#kills", "humanlike-champion 2")
        kills, plate = (page.locator(part).bounding_box() for part in ("#kills", "header .plate"))
        assert kills["y"] >= plate["y"] + plate["height"]


def test_in_a_small_window_a_full_list_of_weapons_leaves_the_crosshair_clear():
    with a_game() as game, page_at(game.address, *SMALL) as page:
        me = Pilot(page).join("Ann")
        game.pawn("Ann").arms["owned"][:] = 1
        me.wait(lambda: page.locator("#weapons li").count() >= 10)
        assert page.locator("#weapons").bounding_box()["y"] > 0.6 * SMALL[1]
        assert page.locator("#weapons .chosen span").is_visible()


def test_the_results_have_accuracy_weapons_and_a_personal_best_and_outlast_a_last_shot():
    with a_game(frags=1) as game, page_at(game.address, *SMALL) as page:
        game.add_dummy("Bob", -850, 0, math.pi / 2)
        me = Pilot(page).join("Ann")
        game.place(pawn := game.pawn("Ann"), -1000, 0)
        me.face(pawn, 0)
        # The page clicks by itself, so that the click comes at once however busy this machine is.
        page.evaluate("""() => new MutationObserver((_, observer) => {
          observer.disconnect();
          setTimeout(() => { rematch.click(); window.hasClicked = true; });
        }).observe(results, { attributes: true })""")
        with me.firing():
            me.sees("#verdict", "You win")
        page.wait_for_function("() => window.hasClicked")
        page.wait_for_selector("#rematch:enabled")
        assert game.local_game.status().phase == "over"
        weapon, kills, damage, shots, accuracy = page.locator("#own-weapons tr").last.locator("td").all_inner_texts()
        assert (weapon, kills) == ("assault rifle", "1") and 100 <= int(damage) < 115 and int(shots) > 9
        assert 50 < int(accuracy.rstrip("%")) <= 100 and accuracy in page.inner_text("#final .marked")
        me.sees("#best", "The score to beat is 1.")

        for score, line in ((3, "A new personal best on DM-Range: 3, up from 1."), (2, "Your best on DM-Range is 3.")):
            me.join(button="#rematch")
            me.wait(lambda: game.pawn("Ann")).score = score
            me.sees("#best", line)
        assert page.errors == []


def test_a_tie_of_two_others_names_them():
    with a_game(frags=2) as game, page_at(game.address, *SMALL) as page:
        others = [game.add_dummy(name, 0, y, 0) for name, y in (("Bob", -400), ("Cat", 400))]
        me = Pilot(page).join("Ann")
        in_reactor(lambda: [setattr(pawn, "score", 2) for pawn in others])
        me.sees("#verdict", "Bob and Cat share first place")


@pytest.mark.parametrize("is_blind", [False, True])
def test_a_rematch_asks_everybody_and_waits(tmp_path, is_blind):
    blind = {"bots": [find_bot("random").seat()], "votes": tmp_path / "votes.json", "people": 2} if is_blind else {}
    with a_game(frags=2, **blind) as game, pages_at(game.address, 2, *SMALL) as (one, other):
        ann, bob = Pilot(one).join("Ann", "#hud"), Pilot(other).join("Bob")
        first = game.local_game.host
        first.members[0].pawn.score = 2
        bob.join(button="#rematch", shown="#asked").sees("#asked", "Waiting for Ann")
        ann.sees("#asked", "wants a rematch")
        assert game.local_game.host is first
        ann.join(button="#rematch")
        for me in (ann, bob):
            me.sees("#standing", f"score 0 of 2 · place 1 of {2 + is_blind}")
        assert game.local_game.host is not first and one.errors == other.errors == []


def test_a_closed_tab_comes_back_as_the_same_player_and_a_second_tab_is_another():
    with a_game() as game, page_at(game.address, *SMALL) as page:
        me = Pilot(page).join("Ann")
        game.pawn("Ann").score = 5
        again = page.context.new_page()
        page.close()
        Pilot(again).wait(lambda: game.names() == [])
        again.goto(game.address)
        me = Pilot(again).join()
        me.sees("#standing", "score 5 · place 1 of 1")
        second = again.context.new_page()
        second.goto(game.address)
        Pilot(second).join("Bob").sees("#standing", "score 0 · place 2 of 2")


def test_a_page_that_stalled_is_told_so(monkeypatch):
    monkeypatch.setattr(sockets, "PING_INTERVAL", 1.0)
    with a_game() as game, slow_link(game.address) as link, page_at(link.address, *SMALL) as page:
        me = Pilot(page).join("Ann")
        link.flowing.clear()
        me.wait(lambda: game.names() == [])
        page.wait_for_timeout(300)
        link.flowing.set()
        me.sees("#trouble-detail", "This page stopped responding")


def test_in_a_small_window_play_and_ones_own_row_among_32_can_be_reached():
    with a_game(frags=9) as game, page_at(game.address, 640, 400) as page:
        others = [game.add_dummy(f"player number {number}", 100 * number - 1500, -500, 0) for number in range(31)]
        page.click("#settings summary")
        assert is_on_screen(page, "#play")
        for pawn in others:
            pawn.score = 1
        me = Pilot(page).join("Ann")
        with me.holding("Tab"):
            me.sees("#scoreboard .marked", "Ann")
            assert 0 < page.locator("#scoreboard .marked").bounding_box()["y"] < 380
        others[0].score = 9
        me.sees("#final .marked", "Ann")
        assert is_on_screen(page, "#final .marked") and is_on_screen(page, "#rematch")


def test_in_a_small_window_every_column_of_a_blind_matchs_results_can_be_reached(tmp_path):
    bots = [find_bot("random").seat()] * 3
    with a_game(bots=bots, frags=2, votes=tmp_path / "votes.json") as game, page_at(game.address, 640, 400) as page:
        Pilot(page).join("Ann with a long name")
        game.local_game.host.members[0].pawn.score = 2
        page.wait_for_selector("#final .marked")
        for cell in ("#final .marked td:first-child", "#final .marked td:last-child"):
            page.locator(cell).scroll_into_view_if_needed()
            assert is_on_screen(page, cell)
        assert is_on_screen(page, "#rematch")


def test_a_collector_is_taught_its_job_is_credited_and_stays_dead_after_a_reload():
    with gathering("collector") as game, page_at(game.address, *SMALL) as page:
        me = Pilot(page)
        me.sees("#role-rules", "You are a collector")
        me.join("Ann").sees("#task-advice", "Follow the arrow to a green resource")
        pawn = game.pawn("Ann")
        game.place(pawn, 950, 400)
        me.face(pawn, math.pi / 2)
        me.sees("#markers div >> nth=0", "resource: ")
        game.place(pawn, 950, 740)
        me.wait(lambda: int(page.inner_text("#task-role").split()[1]) >= 3)

        def stand_by_an_enemy():
            game.place(pawn, *game.pawn("patroller 1").location[:2] + (60, 0))
            return not pawn.alive

        me.wait(stand_by_an_enemy)
        page.reload()
        me = Pilot(page).join()
        me.sees("#task-advice", "You are dead")
        assert game.pawn("Ann").slot == pawn.slot and not game.pawn("Ann").alive
        with me.holding("Tab"):
            me.sees("#scoreboard", "gathered")
            assert int(page.locator("#scoreboard .marked td").last.inner_text()) >= 3
        assert page.errors == []
