import math

import pytest

from gamebots_client.level.catalogue import ASSAULT_RIFLE, FLAK_CANNON
from tests.motors.test_motors import Body
from tests.support.rig import a_percept


@pytest.mark.parametrize("signal", [-1, 0.5, 1])
def test_a_range_of_x_aims_800_times_6_to_the_x_away(signal):
    assert math.dist(Body("range")({"range": signal}).aim_point, (0, 0, 38)) == pytest.approx(800 * 6**signal)


def test_the_weapon_in_hand_wins_a_tie_of_bids():
    percepts = a_percept(weapon=FLAK_CANNON)
    percepts[0].owned[[ASSAULT_RIFLE, FLAK_CANNON]] = 1
    assert not Body("weapon_bids")({"bid.assault_rifle": 0.5, "bid.flak_cannon": 0.5}, percepts).change_weapon
