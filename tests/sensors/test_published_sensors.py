import numpy as np
import pytest

from gamebots_client.behaviours import threats
from gamebots_client.level.catalogue import FLAK_CHUNK, LIGHTNING_GUN, MINIGUN, ROCKET
from gamebots_client.level.weapon_traits import SPLASH_RADII, TRAITS
from gamebots_sim.weapons.tables import FIRE_MODES, FLIGHTS, Firing
from tests.sensors.test_sensors import Senses
from tests.support.configs import load_config
from tests.support.rig import a_percept, show_enemy, show_shot


@pytest.mark.parametrize(("preset", "inputs", "outputs"), [("ut2", 57, 9), ("dodge", 3, 6), ("duel", 9, 11)])
def test_each_bot_has_its_papers_inputs_and_outputs(preset, inputs, outputs):
    assert [*map(len, load_config(preset=preset).layout().names())] == [inputs, outputs]


def test_what_players_know_of_weapons_is_what_the_simulator_does():
    launched, flights = FIRE_MODES["firing"] == Firing.LAUNCH, FLIGHTS[FIRE_MODES["projectile"]]
    assert (TRAITS["interval"] == FIRE_MODES["interval"]).all() and (TRAITS["charged"] == FIRE_MODES["charged"]).all()
    for name in ("speed", "lobbed", "splash"):
        assert (TRAITS[name] == (flights[name] * launched).astype(TRAITS[name].dtype)).all()
    assert (FLIGHTS["splash"] == SPLASH_RADII).all()


def test_ut2_senses_slices_its_crosshair_its_weapon_and_items():
    senses, percepts = Senses(*load_config(preset="ut2").sensors), a_percept(weapon=LIGHTNING_GUN)
    percepts["rays"] = 62
    show_enemy(percepts, (600, 10, 0))
    show_enemy(percepts, (1500, 20, 0))
    show_enemy(percepts, (750, -1299, 0))
    signals = senses(percepts)
    lit = {name: value for name, value in signals.items() if name.startswith("slice") and value}
    assert lit == pytest.approx({"slice.right.5.625": 0.8, "slice.left.90": 0.5}, abs=1e-3)
    assert [signals[name] for name in ("crosshair", "on_ledge", "moving", "sniping", "splash")] == [1, 0, 0, 1, 0]
    assert [signals[f"item.{name}"] for name in ("visible", "health", "weapon")] == [1, 1, 0]
    assert [signals[f"health_item.{name}"] for name in ("ahead", "right", "distance")] == [0.25, 0, 0.25]
    percepts["rays"], percepts["yaw"], percepts["weapon"] = 1000, np.pi / 2, MINIGUN
    signals = senses(percepts)
    assert [signals[name] for name in ("crosshair", "on_ledge", "rate.fire", "item.visible")] == [0, 1, 1, 0]
    assert signals["health_item.right"] == pytest.approx(-0.25)


def test_the_foe_is_the_nearest_then_an_attacker_then_one_that_was_wounded():
    percepts, foe = a_percept(), np.zeros(1, threats.FOE)[0]
    show_enemy(percepts, (300, 0, 0))
    show_enemy(percepts, (900, 0, 0))
    percept = percepts[0]
    percept.players[1].firing, percept.players[1].yaw = 1, np.pi
    assert threats.choose_foe(foe, percept) == 0
    percept.news.hurt = True
    assert threats.choose_foe(foe, percept) == 1
    percept.news.hurt, percept.news.hit_enemy = False, True
    assert threats.choose_foe(foe, percept) == 1
    percept.players[1].location = (2000, 0, 0)
    assert threats.choose_foe(foe, percept) == 0


@pytest.mark.parametrize(
    ("kind", "location", "velocity", "threat"),
    [
        (ROCKET, (900, 0, 0), (-1350, 0, 0), True),
        (ROCKET, (900, 200, 0), (-1350, 0, 0), True),  # It passes within its 220 of splash.
        (ROCKET, (900, 240, 0), (-1350, 0, 0), False),
        (ROCKET, (900, 0, -30), (-1350, 0, -40), False),  # It meets the floor 430 short.
        (ROCKET, (100, 0, 0), (1350, 0, 0), False),  # This one is the bot's own.
        (FLAK_CHUNK, (900, 100, 0), (-2500, 0, 0), False),
    ],
)
def test_a_shot_is_a_threat_if_it_will_hit_or_burst_near(kind, location, velocity, threat):
    percepts = a_percept()
    show_shot(percepts, kind, location, velocity)
    assert (threats.incoming_shot(percepts[0]) == 0) == threat


def test_the_duelist_remembers_a_hit_for_a_moment_and_is_fed_its_last_action():
    senses, percepts = Senses("duel", motors=list("abcdefghijk")), a_percept(health=199)
    show_enemy(percepts, (60, 0, 0))
    show_shot(percepts, ROCKET, (750, 0, 0), (-1350, 0, 0))
    senses.bank.motor_signals[0, 7] = percepts["news"]["hit_enemy"] = 1
    assert list(senses(percepts).values()) == pytest.approx([0.04, 1, 0, 1, 0, 0.5, 1, 0.7, 1])
    assert [senses(a_percept(time=time))["duel.foe_hit"] for time in (1.5, 2)] == [1, 0]
