import math

import pytest

from gamebots_client.level.catalogue import ASSAULT_RIFLE, FLAK_CANNON, MINIGUN, ROCKET, ROCKET_LAUNCHER
from gamebots_client.play import event_handlers
from tests.sensors.test_sensors import FULL_TURN_DEGREES, Senses
from tests.support.rig import a_percept, show_enemy, show_shot


def lit(signals):
    return {name: value for name, value in signals.items() if abs(value) > 1e-9}


def test_motion_is_in_the_bots_own_frame_with_1_for_a_run():
    signals = Senses("motion")(a_percept(yaw=math.pi / 2, velocity=(-220, 440, 110)))
    assert signals == pytest.approx({"motion.ahead": 1, "motion.aside": 0.5, "motion.up": 0.25, "motion.airborne": 1})


def test_a_ledge_shows_where_the_ray_finds_no_floor_and_a_level_floor_does_not():
    percepts = a_percept()
    percepts[0].rays[:4] = 400, 44 / math.sin(math.radians(25)), 30, 295
    assert lit(Senses("ledges")(percepts)) == pytest.approx({"ledge.ahead": 1, "ledge.left": 0.5})


def test_a_clock_is_at_its_top_a_quarter_of_its_period_in():
    assert Senses({"clocks": {"periods": [4, 2]}})(a_percept()) == pytest.approx({"clock.4": 1, "clock.2": 0})


def test_the_arsenal_has_only_what_is_loaded():
    percepts = a_percept(udamage_until=9)
    percepts[0].owned[[MINIGUN, FLAK_CANNON]], percepts[0].ammo[[MINIGUN, ASSAULT_RIFLE], 0] = 1, 5
    assert lit(Senses("arsenal")(percepts)) == {"loaded.minigun": 1, "double_damage": 1}


def test_the_foe_is_led_by_as_far_as_it_runs_while_a_rocket_flies():
    percepts, senses = a_percept(weapon=ROCKET_LAUNCHER), Senses("foe")
    assert lit(senses(percepts)) == {}
    show_enemy(percepts, (675, 0, 0), (0, 440, 0))
    show_enemy(percepts, (0, -800, 0))
    enemy = percepts[0].players[0]
    enemy.yaw, enemy.weapon, enemy.firing = math.pi, ROCKET_LAUNCHER, 1
    expected = {"lead": math.degrees(math.atan2(220, 675)) / FULL_TURN_DEGREES, "near": 1 / (1 + (675 / 400) ** 2)}
    expected |= {"crossing": 1, "facing": 1, "firing": 1, "splash": 1, "others": 0.2, "others_aside": -0.2}
    assert lit(senses(percepts)) == pytest.approx({f"foe.{name}": value for name, value in expected.items()})
    percepts[0].weapon = MINIGUN
    assert senses(percepts)["foe.lead"] == 0


def test_traces_point_to_where_an_enemy_was_and_fade_and_end_with_a_death():
    senses, percepts = Senses("traces"), a_percept()
    show_enemy(percepts, (0, 500, 0))
    event_handlers.note_noise(percepts[0], -16384 & 0xFFFF, 0, 1000.0, -1)
    assert lit(senses(percepts)) == pytest.approx({"seen.lately": 1, "heard.lately": 0.5})
    later = a_percept(time=2.5)
    later[0].news.hurt, right = True, 90 / FULL_TURN_DEGREES
    expected = {"seen.bearing": right / 2, "seen.lately": 0.5, "heard.bearing": -right / 4, "heard.lately": 0.25}
    assert senses(later) == pytest.approx(expected | {"hurt.lately": 1, "hurt.unseen": 1})
    assert lit(senses(a_percept(time=2.75, life=2))) == {}


def test_an_incoming_rocket_shows_how_soon_it_comes_and_on_which_side():
    percepts, senses = a_percept(), Senses("incoming")
    show_shot(percepts, ROCKET, (-900, 0, 0), (-1350, 0, 0))
    assert lit(senses(percepts)) == {}
    show_shot(percepts, ROCKET, (1350, -20, 0), (-1350, 0, 0))
    assert senses(percepts) == pytest.approx({"incoming.soon": 0.5, "incoming.aside": -0.5}, abs=1e-3)
