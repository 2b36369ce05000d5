"""The server's aiming at a named player. The expected values follow from the game's constants."""

import math

import pytest

from gamebots_client.play.orders import Aim, Focus, Trigger
from tests.support.rig import STEP, Range


def yaw_of_a_shot(field, shooter, victim):
    field.order(shooter, trigger=Trigger.PRIMARY, aim=Aim.PLAYER, aim_player=victim.slot)
    field.run(STEP)
    return float(shooter.arms.shot_yaw)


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


def test_a_shot_tilts_the_view_but_does_not_turn_the_body():
    field = Range()
    shooter = field.put(-2500, 0)
    field.arm(shooter, "shock_rifle")
    field.shoot(shooter, (-1500, 1000, 82 + 1000 * math.sqrt(2)))
    field.order(shooter, focus=Focus.POINT, focus_point=(2500, 0, 82))
    field.run(STEP)
    assert (shooter.yaw, shooter.pitch, shooter.arms.shot_yaw) == pytest.approx((0, math.pi / 4, math.pi / 4), abs=0.01)


def damage_of_lightning(native):
    field = Range()
    shooter, victim = field.put(-2500, 0, native=native), field.put(-2000, 0)
    field.arm(shooter, "lightning_gun")
    field.run(1)
    for _ in range(14):
        victim.health, victim.location, victim.velocity = 199, (-2000, 0, 44), 0
        yaw_of_a_shot(field, shooter, victim)
        field.release(shooter)
        field.run(1.7)
    return {damage for _, damage in field.blows(victim)}


def test_only_a_native_bot_aims_at_the_head_of_a_body_that_it_sees():
    assert (damage_of_lightning(native=False), damage_of_lightning(native=True)) == ({70}, {70, 140})


@pytest.mark.parametrize(
    ("weapon", "distance", "factor"),
    # At skill 3 and accuracy 1, the factor of skill is at most 3.3 - 0.38 * 4.
    [("shield_gun", 900, 0.5), ("shield_gun", 1100, 1.78), ("assault_rifle", 900, 1.78)],
)
def test_against_a_near_shield_gun_the_error_is_halved_and_skill_does_not_count(weapon, distance, factor):
    field = Range()
    shooter, victim = field.put(-2500, 0, skill=3), field.put(-2500 + distance, 0)
    victim.rules.invulnerable = True
    field.arm(victim, weapon)
    errors = []
    for _ in range(90):
        errors.append(abs(yaw_of_a_shot(field, shooter, victim)))
        field.run(0.15)
    # The Assault Rifle starts from 800 units, and a still target at skill 3 multiplies that by 0.6.
    assert 0.85 < max(errors) / (800 * 0.6 * factor * math.tau / 65536) <= 1
