"""What the lobby offers can be shown and played."""

import pytest

from gamebots_sim.maps.loading import load_level
from neatbots.api.fight_setup import MatchPlan, SeriesRules, open_catalogue, plan_of
from neatbots.pages.fight.offers import OFFERS, picture_of
from neatbots.pages.looks import NO_SKY, look_as_data, look_of
from neatbots.pages.offline_viewer import STATIC
from neatbots.players.difficulty import AutoDifficulty

OFFERED = {name for offer in OFFERS.values() for name in offer.levels}


def test_every_offered_level_has_a_picture_and_a_look_of_its_own():
    assert {picture_of(name) for name in OFFERED} == {one.name for one in STATIC.iterdir() if one.name.endswith(".jpg")}
    assert len({look_of(name) for name in OFFERED}) == len(OFFERED)


def test_any_other_level_gets_a_look_from_its_name():
    looks = [look_of(f"DM-Generated-{number}") for number in range(2, 22)]
    assert len(set(looks)) == 20 and len({look.wall for look in looks}) > 2


def test_the_sky_is_the_highest_ceiling_of_a_level_that_has_one():
    cloister = load_level("DM-Cloister")
    (sky,) = look_as_data(cloister)["skyHeight"]
    assert cloister.graph.arrays.points["location"][:, 2].max() < sky <= cloister.triangles[:, :, 2].max()
    assert look_as_data(load_level("DM-Box"))["skyHeight"] == [NO_SKY]


@pytest.mark.parametrize(("mode", "bots"), [("deathmatch", 3), ("team", 5), ("ctf", 5), ("gather", 7)])
def test_each_games_first_offer_seats_its_shipped_champion(mode, bots, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    given = MatchPlan(mode=mode, map=None, bots=[], copies=[], difficulty=None, role=None)
    plan = plan_of(*open_catalogue(given, None, is_saved=False))
    rules = SeriesRules(
        seconds=60, frags=0, matches=None, allies=None, friendly_fire=0, limits=None, auto=AutoDifficulty()
    )
    settings = rules.settings_of(plan)
    assert len(settings.bots) == bots and all(bot.name.endswith("-champion") for bot in plan.bots)
    assert (settings.auto is None) == (mode == "gather")
