import math

import pytest

from gamebots_sim.perception import sight
from tests.support.rig import STEP

AHEAD = (1.0, 0.0, 0.0)


@pytest.mark.parametrize(
    ("degrees", "distance", "seen"),
    [(42, 400, True), (43, 400, False), (180, 290, True), (180, 310, False), (0, 4990, True), (0, 5010, False)],
)
def test_things_are_seen_within_5000_in_a_cone_of_85_degrees_and_all_round_within_300(field, degrees, distance, seen):
    pawn, angle = field.put(-2500, 0), math.radians(degrees)
    place = (-2500 + distance * math.cos(angle), distance * math.sin(angle), 44.0)
    assert sight.sees_place(field.game, field.host.geometry, pawn, AHEAD, place) == seen


@pytest.mark.parametrize(("distance", "heard"), [(1990, True), (2010, False)])
def test_gunfire_carries_2000_units(field, distance, heard):
    listener, shooter = field.put(), field.put(distance, 0)
    field.tap(shooter, (3000, 0, 82))
    assert sight.hears_gunfire(field.game, listener, shooter) == heard


def test_steady_fire_is_heard_once_a_second(field):
    listener, shooter = field.put(), field.put(500, 0)
    field.shoot(shooter, (3000, 0, 82))
    heard = []
    for step in range(50):
        field.run(STEP)
        if sight.hears_gunfire(field.game, listener, shooter):
            heard.append(step * STEP)
    assert heard == pytest.approx([0, 1, 2])
