"""Hunter is the yardstick of every result, so its rules and its strength are both held here."""

import math

import numpy as np
import pytest

from benchmarks.fidelity.item_reachability import arrivals
from gamebots_client.level.catalogue import WEAPON_NAMES
from gamebots_client.play.match import Match
from gamebots_client.play.orders import Aim, Movement, Trigger, new_orders
from gamebots_client.play.tallies import pickups
from gamebots_sim.maps.loading import builtin_maps, load_level
from neatbots.arenas.simulator import play_batch
from neatbots.players.hunter import Hunter
from neatbots.runs.bot_lookup import find_bot
from tests.sensors.test_sensors import GRAPH, PLACES
from tests.support.rig import ROW, a_percept, show_enemy


def armed(*weapons, **fields):
    percepts = a_percept(**fields)
    for weapon in map(WEAPON_NAMES.index, ("assault_rifle", *weapons)):
        percepts[0].owned[weapon], percepts[0].ammo[weapon, 0] = 1, 10
    return percepts


@pytest.fixture
def decide():
    hunter = Hunter(GRAPH, 1, {})
    hunter.seat(0, {}, 1)

    def decide(percepts):
        orders = new_orders(1)
        hunter.act(percepts, orders, ROW)
        return orders[0]

    return decide


@pytest.mark.parametrize(
    ("distance", "owned", "weapon", "trigger"),
    [
        (400, WEAPON_NAMES, "flak_cannon", Trigger.PRIMARY),
        (400, ["link_gun", "minigun"], "link_gun", Trigger.PRIMARY),
        (700, WEAPON_NAMES, "link_gun", Trigger.SECONDARY),
        (700, ["minigun", "shock_rifle"], "minigun", Trigger.PRIMARY),
        (1500, WEAPON_NAMES, "lightning_gun", Trigger.PRIMARY),
        (1500, ["minigun", "flak_cannon"], "minigun", Trigger.SECONDARY),
        (400, ["bio_rifle", "rocket_launcher"], "rocket_launcher", Trigger.PRIMARY),
    ],
)
def test_hunter_picks_its_weapon_by_range_and_names_its_target(decide, distance, owned, weapon, trigger):
    percepts = armed(*owned)
    show_enemy(percepts, (distance, 0, 0))
    order = decide(percepts)
    assert (order.change_weapon, WEAPON_NAMES[order.weapon], order.aim) == (True, weapon, Aim.PLAYER)
    percepts[0].weapon = order.weapon
    assert decide(percepts).trigger == trigger


@pytest.mark.parametrize(("distance", "share"), [(150, 0), (600, 0.5), (1100, 1)])
def test_hunter_runs_at_an_enemy_beyond_a_distance_drawn_from_200_to_1000(decide, distance, share):
    percepts = armed()
    show_enemy(percepts, (distance, 0, 0))
    assert np.mean([decide(percepts).movement == Movement.TO for _ in range(400)]) == pytest.approx(share, abs=0.07)


def test_hunter_keeps_its_target_then_pursues_it_for_30_decisions(decide):
    percepts = armed()
    show_enemy(percepts, (0, 1000, 0))
    decide(percepts)
    show_enemy(percepts, (100, 0, 0))
    assert decide(percepts).aim_player == 0
    goals = [tuple(decide(armed(time=1 + tick / 4, location=(0, 20 * tick, 0))).second) for tick in range(1, 33)]
    assert goals == [PLACES[1]] * 30 + [PLACES[2]] * 2  # Then it goes for the flak cannon.


def test_hunter_halts_and_turns_176_degrees_when_hurt_by_what_it_cannot_see(decide):
    decide(armed())
    percepts = armed(time=2)
    percepts[0].news.hurt = True
    order = decide(percepts)
    assert (order.movement, order.trigger) == (Movement.STOP, Trigger.RELEASE)
    assert math.degrees(math.atan2(order.focus_point[1], order.focus_point[0])) == pytest.approx(175.8, abs=0.1)


def test_hunter_heals_below_75_health(decide):
    assert tuple(decide(armed(health=74)).first) == PLACES[3]


@pytest.mark.parametrize("name", builtin_maps())
def test_hunter_reaches_every_item_of_a_built_in_map(name):
    assert arrivals(load_level(name), tries=2).all()


def tallies_of(names, matches=8, map_name="DM-Foundry"):
    seats = tuple(find_bot(name).seat() for name in names)
    return np.stack(
        [result.tallies for result in play_batch([Match(map_name, seed, 300, seats) for seed in range(matches)])]
    )


def test_hunters_strength_is_what_the_published_results_were_measured_against():
    """A change that moves these changes the yardstick, and every figure in the docs has to be measured again."""
    tallies = tallies_of(["hunter"] * 6)
    assert tallies["frags"].mean() == pytest.approx(24.8, rel=0.1)
    assert pickups(tallies).mean() == pytest.approx(55, rel=0.15)
    assert tallies["suicides"].mean() < 0.5
    assert tallies["wall_bumps"].mean() < 30


def test_random_loses_to_hunter_and_native_bots_get_better_with_skill():
    weakest, middling, best, hunter, random = tallies_of(["native1", "native4", "native7", "hunter", "random"])[
        "score"
    ].mean(axis=0)
    assert random < weakest < middling < best
    assert hunter > 5 * max(random, 1)
