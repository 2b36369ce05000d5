import math

import pytest

from tests.sensors.test_sensors import Senses
from tests.support.rig import a_percept


@pytest.mark.parametrize(("degrees", "side"), [(-90, "wall.left"), (90, "wall.right"), (180, "wall.back")])
def test_a_wall_is_reported_on_its_own_side(degrees, side):
    senses, percepts = Senses("walls_near"), a_percept()
    for number, ray in enumerate(senses.bank.needs.rays):
        percepts[0].rays[number] = 100 if round(math.degrees(ray.yaw)) == degrees else ray.length
    assert [name for name, value in senses(percepts).items() if value] == [side]
