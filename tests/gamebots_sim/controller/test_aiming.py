"""The server's aiming at a named player. The expected values follow from the game's constants."""

import math

import pytest

from gamebots_client.play.orders import Aim, Trigger
from tests.rig import STEP, Range


def yaw_of_a_shot(field, shooter, victim):
    field.order(shooter, trigger=Trigger.PRIMARY, aim=Aim.PLAYER, aim_player=victim.slot)
    field.run(STEP)
    return float(shooter.yaw)


@pytest.mark.parametrize(("leads", "angle"), [(False, 0), (True, math.atan(440 / 1350))])
def test_a_rocket_is_aimed_ahead_of_a_runner_only_by_a_bot_that_leads(leads, angle):
    field = Range()
    shooter, victim = field.put(-2500, 0, leads=leads), field.put(-500, -400)
    field.arm(shooter, "rocket_launcher")
    field.move(victim, -500, 500)
    field.until(lambda: victim.location[1] > -33)
    assert yaw_of_a_shot(field, shooter, victim) == pytest.approx(angle, abs=0.04)


def test_the_error_grows_when_only_the_shooter_is_in_the_air():
    def error(airborne):
        field = Range()
        shooter, victim = field.put(-2500, 0), field.put(2500, 0)
        field.arm(shooter, "shock_rifle")
        if airborne:
            shooter.location, shooter.grounded = (-2500, 0, 50), False
        return yaw_of_a_shot(field, shooter, victim)

    # Both matches have one seed and so the same draws. Skill and accuracy add up to 8.
    assert error(True) / error(False) == pytest.approx(1.6 - 0.04 * 8, abs=0.01)
