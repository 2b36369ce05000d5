import pytest

from gamebots_client.level.catalogue import ASSAULT_RIFLE, FLAK_CANNON, HEALTH_PACK, LINK_GUN, SHIELD_GUN
from gamebots_client.play import event_handlers
from gamebots_client.play.tallies import new_tallies
from tests.gamebots_client.play.test_behaviour_stats import watched
from tests.support.rig import a_percept


@pytest.fixture
def tally():
    return new_tallies(1)[0]


@pytest.mark.parametrize(("health", "need"), [(20, 0.8), (100, 0), (150, 0)])
def test_a_health_pack_counts_from_0_to_1_by_the_health_that_was_missing(tally, health, need):
    event_handlers.note_pickup(a_percept(health=health)[0], tally, HEALTH_PACK, -1)
    assert tally.needed_pickups == pytest.approx(need)


@pytest.mark.parametrize(("weapon", "alt", "shots"), [(LINK_GUN, False, 3), (LINK_GUN, True, 6), (SHIELD_GUN, True, 0)])
def test_link_plasma_costs_two_ammo_a_shot_and_a_shields_charge_is_no_shot(tally, weapon, alt, shots):
    percept = a_percept(alt_firing=alt)[0]
    percept.ammo[weapon, 0] = 70
    event_handlers.note_ammo(percept, tally, weapon, 64, 0)
    assert (tally.shots, percept.news.fired) == (shots, shots > 0)


def test_only_a_bots_own_frag_clears_its_damage_since_the_last(tally):
    percept = a_percept()[0]
    for by_this_bot, left in ((False, 30), (True, 0)):
        event_handlers.note_hit(percept, tally, 30)
        event_handlers.note_kill(percept, tally, 1, by_this_bot)
        assert tally.damage_since_frag == left


def test_the_health_at_the_end_of_a_fight_counts_blows_since_the_last_batch(tally):
    percept = a_percept(health=80)[0]
    event_handlers.note_hurt(percept, tally, 45)
    event_handlers.note_kill(percept, tally, 1, True)
    assert tally.fight_health == 35


def test_holding_all_the_ammo_of_every_gun_counts_each_second_in_full():
    def stock(percepts, order, tick):
        percepts["owned"], percepts["ammo"] = 1, percepts["ammo_limit"]

    assert watched(stock).inventory_seconds == pytest.approx(10)


def test_a_bot_with_only_grenades_is_not_out_of_ammo():
    def stock(percepts, order, tick):
        percepts[0].owned[[ASSAULT_RIFLE, FLAK_CANNON]], percepts[0].ammo[ASSAULT_RIFLE] = 1, (0, 2)

    assert watched(stock).empty_seconds == 0


def test_a_nav_point_counts_as_visited_once():
    assert watched(lambda percepts, order, tick: setattr(percepts[0], "nav_point", tick % 3)).points_visited == 3
