"""People in games with teams."""

import pytest
from twisted.internet.task import Clock

from gamebots_client.play.modes import BLUE
from gamebots_sim.maps.loading import load_level
from neatbots.pages.fight.match import FightSettings, LocalGame
from neatbots.pages.fight.saving import MatchSaver
from neatbots.players.games import GAMES
from neatbots.players.lineups import numbered
from neatbots.recordings.demonstrations.recording_file import load_recording
from neatbots.runs.bot_lookup import find_bot
from tests.support.browser import Pilot, page_at
from tests.support.configs import load_config
from tests.support.fighting import a_game, client_of, in_reactor, wait_for
from tests.support.rig import RANGE


def gathering(role, **options):
    idle = find_bot("gather-idle")
    return a_game(
        "DG-1", numbered(GAMES["gather"].line_up(idle, idle, 0, 0, "DG-1")), mode="gather", role=role, **options
    )


def test_a_person_takes_the_protectors_place_sees_no_far_enemy_and_hands_it_back():
    with gathering("protector") as game, client_of(game.address) as second:
        with client_of(game.address) as first:
            assert first.play("Ann").slot == 4
            frame = first.next("frame")["frame"]
            assert frame["contest"]["roles"][4:6] == ["protector", "patroller"] and frame["poses"][5][:3] == [0, 0, 0]
            second.say(type="hello")
            second.say(type="play", name="Bob")
            assert second.next("notice")["text"] == "No protector is free in this game."
        wait_for(lambda: game.names()[4] == "protector")
        assert game.local_game.host.members[4].pawn.profile.takes_orders


def test_a_collectors_play_is_recorded_through_the_papers_inputs(tmp_path):
    saver = MatchSaver(tmp_path / "me", load_config(preset="gather-imitation").layout())
    with gathering("collector", saver=saver) as game, client_of(game.address) as client:
        client.play("Ann")
        game.place(game.pawn("Ann"), 1055, 650)
        client.next("frame", lambda message: message["frame"]["contest"]["energy"] >= 4)
        recording = load_recording(in_reactor(saver.save)[1])
    assert recording.matches[0].signals[-1].tolist() == [1, 0, 0, 0, 0, 0, 0, 0]


@pytest.mark.slow
def test_the_page_shows_the_teams_scores_and_who_won():
    bots = [find_bot("gather-idle").seat(name="foe", team=BLUE)]
    with a_game(bots=bots, frags=1, mode="team") as game, page_at(game.address, 480, 300) as page:
        me = Pilot(page).join("Ann")
        me.sees("#standing", "Red 0 : 0 Blue · you: red")
        game.place(pawn := game.pawn("Ann"), 0, 0)
        game.place(game.pawn("foe"), 150, 0)
        me.face(pawn, 0)
        with me.firing():
            me.sees("#verdict", "Your team wins")
        assert (page.text_content("#final caption"), page.errors) == ("Red 1 : 0 Blue", [])


@pytest.mark.slow
def test_the_page_shows_the_energy_and_the_ending():
    with gathering("protector") as game, page_at(game.address, 480, 300) as page:
        page.wait_for_selector("#gather-rules")
        me = Pilot(page).join("Ann")
        game.place(game.pawn("collector 1"), 950, 800 - 60)
        game.place(game.pawn("collector 2"), 950, -800 + 60)
        me.sees("#standing", "energy 100 · 0 left to gather · you: protector")
        for name, y in (("patroller 1", 60), ("patroller 2", -60)):
            game.place(game.pawn(name), -600, y)
        game.place(game.pawn("Ann"), -600, 0)
        me.sees("#verdict", "Won: every enemy is dead")
        assert page.errors == []


def test_a_match_with_a_score_limit_takes_a_step_after_its_last_player_has_left():
    failures, clock = [], Clock()
    local_game = LocalGame(
        clock, FightSettings(load_level(RANGE), (), 60, frags=2), None, failures.append, failures.append
    )
    local_game.attend(True)
    local_game.clock.start()
    clock.pump([0.02] * 3)
    assert local_game.host.time > 0 and not failures
