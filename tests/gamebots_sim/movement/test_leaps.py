"""Leaps, falls and stances. The expected values are the game's constants, or follow from them."""

import math

import pytest

from gamebots_client.play.orders import Leap, Switch
from tests.support.rig import STEP


def test_steering_in_the_air_has_35_percent_of_the_acceleration(field):
    pawn = field.put(z=1500)
    field.move(pawn, 2000, 0)
    field.run(0.25)
    assert pawn.velocity[0] == pytest.approx(0.35 * 2048 * 0.25)


def test_a_fall_is_never_faster_than_2500(field):
    pawn = field.put(z=1900)
    pawn.velocity = (0, 0, -2400)
    field.run(0.25)
    assert pawn.velocity[2] == -2500


def test_a_body_stays_crouched_until_it_has_room_to_stand(field):
    pawn = field.put(-1900, 900)
    field.move(pawn, -1900, 1050, crouch=Switch.ON)  # The gap there is 70 high, and a standing body needs 88.
    field.run(1.5)
    field.order(pawn, crouch=Switch.OFF)
    field.run(0.25)
    assert pawn.crouched
    field.move(pawn, -1900, 1300)
    field.run(1.5)
    assert not pawn.crouched


@pytest.mark.parametrize(("native", "rise"), [(False, 340), (True, 0)])
def test_only_a_remote_bot_can_jump_from_a_crouch(field, native, rise):
    pawn = field.put(native=native)
    field.order(pawn, crouch=Switch.ON)
    field.run(STEP)
    field.order(pawn, jump=Leap.SINGLE)
    assert pawn.velocity[2] == rise


def test_a_jump_boost_multiplies_the_speed_of_a_jump(field):
    field.game.jump_boost = 1.2
    pawn = field.put()
    field.order(pawn, jump=Leap.SINGLE)
    assert pawn.velocity[2] == pytest.approx(1.2 * 340)


@pytest.mark.parametrize(("wait", "lift"), [(0.95, 0), (1.0, 210)])
def test_a_second_dodge_must_wait_a_whole_second(field, wait, lift):
    pawn = field.put()
    field.order(pawn, dodge=Leap.SINGLE, dodge_angle=math.pi / 2)
    field.run(wait)
    field.order(pawn, dodge=Leap.SINGLE, dodge_angle=0)
    assert pawn.velocity[2] == lift


def test_a_native_bot_cannot_dodge_in_the_air(field):
    pawn = field.put(z=1500, native=True)
    field.order(pawn, dodge=Leap.SINGLE)
    assert pawn.velocity[0] == 0
