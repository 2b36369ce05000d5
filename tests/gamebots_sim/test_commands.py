"""A pawn that takes no orders, and is moved and fired by Commands alone, as keys and a mouse would."""

import math

import pytest

from gamebots_client.level.catalogue import SHOCK_RIFLE
from gamebots_client.play.match import Seat
from gamebots_sim.host.host import Control
from tests.support.rig import STEP


@pytest.fixture
def member(field):
    member = field.host.join(Seat({}), Control.COMMANDS)
    member.pawn.has_start, member.pawn.location = True, (0, 0, 44)
    field.run(2 * STEP)
    return member


@pytest.mark.parametrize(("forward", "right", "velocity"), [(1, 0, (0, 440)), (0, 1, (-440, 0)), (-5, 0, (0, -440))])
def test_the_move_axes_follow_the_view_at_running_speed(field, member, forward, right, velocity):
    command = member.pawn.command
    command.yaw, command.turn = math.pi / 2, 1
    field.run(0.5)
    command.forward, command.right = forward, right
    field.run(0.5)
    assert list(member.pawn.velocity[:2]) == pytest.approx(velocity, abs=0.5)


def test_the_view_turns_no_faster_than_the_players_rules_allow(field, member):
    field.host.set_rules(member, yaw_rate=1.0)
    command = member.pawn.command
    command.yaw, command.turn = 2.0, 1
    field.run(0.5)
    assert member.pawn.yaw == pytest.approx(0.5)


def test_a_jump_acts_once_and_is_then_let_go(field, member):
    member.pawn.command.jump = True
    field.run(STEP)
    assert field.until(lambda: member.pawn.grounded) == pytest.approx(2 * 340 / 950 - STEP, abs=STEP)
    field.run(0.25)
    assert member.pawn.grounded


def test_a_chosen_weapon_fires_along_the_view_for_as_long_as_the_button_is_held(field, member):
    victim, bystander, command = field.put(0, 500), field.put(500, 0), member.pawn.command
    field.give(member.pawn, "shock_rifle")
    command.change_weapon, command.weapon, command.yaw, command.turn = True, SHOCK_RIFLE, math.pi / 2, 1
    field.run(1.5)
    command.primary = True
    field.run(STEP)
    command.primary = False
    field.run(2)
    assert (victim.health, bystander.health) == (100 - 45, 100)
