import math

import pytest

from tests.motors.test_motors import FULL_TURN, Body


@pytest.mark.parametrize(("signal", "sign"), [("turn_right", 1), ("turn_left", -1)])
def test_each_opposing_turn_goes_the_way_of_its_name(signal, sign):
    x, y, _ = Body("opposing_turn")({signal: 0.5}).focus_point
    assert math.atan2(y, x) == pytest.approx(sign * FULL_TURN / 2)


@pytest.mark.parametrize(("signal", "sign"), [("move_forward", 1), ("move_backward", -1)])
def test_each_opposing_move_goes_the_way_of_its_name(signal, sign):
    assert sign * Body("opposing_move")({signal: 1}).first[0] > 0


def test_a_dodge_goes_along_the_movement_after_the_turn():
    order = Body("move", "turn", "dodge")({"strafe": 1, "turn": 0.5, "dodge": 1})
    assert order.dodge_angle == pytest.approx(math.pi / 2 + FULL_TURN / 2)
