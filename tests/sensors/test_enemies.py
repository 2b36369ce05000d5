import math

import pytest

from tests.sensors.test_sensors import FULL_TURN_DEGREES, Senses
from tests.support.rig import a_percept, show_enemy

EYE = 38


def target(place, **own):
    percepts = a_percept(**own)
    show_enemy(percepts, place)
    return Senses("target")(percepts)


def test_a_step_to_the_right_swings_the_target_to_the_left():
    swing = math.degrees(440 * 0.25 / 800) / FULL_TURN_DEGREES
    assert target((800, 0, EYE), velocity=(0, 440, 0))["target.own_drift"] == pytest.approx(-swing)


def test_a_target_above_the_eye_has_a_positive_elevation():
    assert target((500, 0, EYE + 500))["target.elevation"] == pytest.approx(45 / FULL_TURN_DEGREES)


@pytest.mark.parametrize("signal", [-1, 0.5, 1])
def test_a_target_at_800_times_6_to_the_x_has_a_range_of_x(signal):
    assert target((800 * 6**signal, 0, EYE))["target.range"] == pytest.approx(signal)


def test_an_enemy_20_degrees_up_is_in_the_upper_arcs():
    percepts = a_percept()
    show_enemy(percepts, (1000, 0, 1000 * math.tan(math.radians(20))))
    lit = {name for name, value in Senses("enemy_arcs")(percepts).items() if value}
    assert lit == {"arc.centre.high", "arc.narrow_up"}
