"""Expected values are the check values of the rules reference, which allows a stepped simulator one step of error."""

import numpy as np
import pytest

from gamebots_client.play.orders import Focus, Leap, Movement, Switch
from gamebots_sim.weapons.damage import fall_damage
from tests.support.rig import STEP

ONE_STEP = 1.01 * STEP


def flight(field, pawn):
    """The height, the time and the length of what has just begun."""
    start, heights = pawn.location.copy(), []
    seconds = field.until(lambda: heights.append(pawn.location[2]) or pawn.grounded)
    return max(heights) - start[2], seconds, pawn.location[0] - start[0]


def at_full_speed(field):
    pawn = field.put(-2500, 0)
    field.move(pawn, 2500, 0)
    field.run(1)
    return pawn


def test_running_1000_units_from_rest(field):
    pawn = field.put()
    field.move(pawn, 2000, 0)
    assert field.until(lambda: pawn.velocity[0] >= 439.9) == pytest.approx(0.215, abs=ONE_STEP)
    assert 0.25 + field.until(lambda: pawn.location[0] >= 1000) == pytest.approx(2.380, abs=ONE_STEP)


def test_running_1000_units_at_full_speed(field):
    pawn = at_full_speed(field)
    start = pawn.location[0]
    assert field.until(lambda: pawn.location[0] >= start + 1000) == pytest.approx(2.273, abs=ONE_STEP)


@pytest.mark.parametrize(
    ("order", "speed", "height", "seconds", "length"),
    [
        ({"jump": Leap.SINGLE}, 440, 60.8, 0.716, 315),
        ({"jump": Leap.DOUBLE}, 440, 141.9, 1.483, 653),
        ({"dodge": Leap.SINGLE}, 660, 23.2, 0.442, 292),
        ({"dodge": Leap.DOUBLE}, 660, 31.2, 0.877, 579),
    ],
)
def test_jumps_and_dodges(field, order, speed, height, seconds, length):
    pawn = at_full_speed(field)
    field.order(pawn, **order)
    rose, took, went = flight(field, pawn)
    assert rose == pytest.approx(height, abs=0.5)
    assert took == pytest.approx(seconds, abs=ONE_STEP)
    assert went == pytest.approx(length, abs=speed * STEP)


def test_a_native_bots_double_jump_at_the_apex(field):
    pawn = field.put(native=True)
    field.order(pawn, jump=Leap.DOUBLE, jump_delay=0.35)
    assert flight(field, pawn)[0] == pytest.approx(131.0, abs=0.5)


def test_a_dodge_works_in_the_air_but_only_once_a_second(field):
    pawn = field.put(z=1500)
    field.order(pawn, dodge=Leap.SINGLE, dodge_angle=np.pi / 2)
    assert list(pawn.velocity) == pytest.approx([0, 660, 210], abs=0.1)
    field.run(0.5)
    field.order(pawn, dodge=Leap.SINGLE, dodge_angle=0)
    assert pawn.velocity[0] == pytest.approx(0, abs=0.1)


def test_fall_damage():
    assert [fall_damage(np.sqrt(1900 * drop), 1200) for drop in (757, 1500)] == [0, 40]


@pytest.mark.parametrize(("native", "drop", "health"), [(True, 850, 100), (True, 1500, 72), (False, 1500, 100)])
def test_only_native_bots_are_hurt_by_a_fall(field, native, drop, health):
    pawn = field.put(z=44 + drop, native=native)
    field.until(lambda: pawn.grounded)
    assert pawn.health == pytest.approx(health, abs=4 * (health < 100))


def test_the_body_turns_82_degrees_in_a_tick(field):
    pawn = field.put()
    field.order(pawn, focus=Focus.POINT, focus_point=(-1000, 10, 82))
    field.run(0.25)
    assert np.degrees(pawn.yaw) == pytest.approx(60000 / 65536 * 360 / 4)


@pytest.mark.parametrize("slow", ["walk", "crouch"])
def test_walking_and_crouching_are_slow_and_stop_at_a_ledge(field, slow):
    pawn = field.put(-1500, 1400, 164)
    field.move(pawn, -1500, 0, **{slow: Switch.ON})
    field.run(1)
    assert pawn.velocity[1] == pytest.approx(-176)
    field.run(4)
    assert 975 <= pawn.location[1] < 1000
    assert pawn.location[2] == 120 + (29 if slow == "crouch" else 44)


@pytest.mark.parametrize(
    ("x", "order", "passes"),
    [
        (-2700, {}, True),  # This is a step of 35.
        (-2300, {}, False),  # This is a step of 36.
        (-1900, {}, False),  # This is a gap 70 high.
        (-1900, {"crouch": Switch.ON}, True),
        (-1100, {}, True),  # This is a ramp of 44 degrees.
        (-700, {}, False),  # This is a ramp of 47 degrees.
    ],
)
def test_what_a_body_can_get_past(field, x, order, passes):
    pawn = field.put(x, 900)
    field.move(pawn, x, 1400, **order)
    field.run(5)
    assert (pawn.location[1] > 1300) == passes


@pytest.mark.parametrize(("jump", "passes"), [(Leap.SINGLE, False), (Leap.DOUBLE, True)])
def test_a_ledge_of_120_takes_a_double_jump(field, jump, passes):
    pawn = field.put(-1500, 950)
    field.move(pawn, -1500, 1400, jump=jump)
    field.run(4)
    assert (pawn.location[1] > 1300) == passes


def test_a_body_slides_along_a_wall_and_no_speed_takes_it_through(field):
    pawn = field.put(-100, 700)
    field.move(pawn, 500, 1400)
    field.run(3)
    assert pawn.location[0] == pytest.approx(-25, abs=0.1)
    assert pawn.location[1] > 1000
    pawn.grounded, pawn.velocity = False, (20000, 0, 100)
    field.run(1)
    assert pawn.location[0] <= -25


def test_bodies_block_each_other_and_landing_on_one_hurts_it(field):
    post, runner = field.put(), field.put(-200, 0)
    field.move(runner, 200, 0)
    field.run(2)
    assert runner.location[0] == pytest.approx(-50, abs=0.1)
    field.put(10, 0, 132 + 526)  # It lands at 1000 UU/s.
    field.run(2)
    assert post.health == 97


def test_stop_halts_a_body_at_once(field):
    pawn = at_full_speed(field)
    field.order(pawn, movement=Movement.STOP)
    assert not pawn.velocity.any()


def test_a_lift_carries_a_body_up_waits_and_returns(field):
    pawn = field.put(2100, 1300, 46)
    assert field.until(lambda: pawn.location[2] == 344) == pytest.approx(1, abs=2 * ONE_STEP)
    assert field.until(lambda: pawn.location[2] < 47) == pytest.approx(5, abs=2 * ONE_STEP)


def test_a_jump_pad_throws_a_body_to_its_target(field):
    pawn = field.put(2700, 300)
    field.move(pawn, 2700, 500)
    field.run(4)
    assert list(pawn.location) == pytest.approx([2700, 1250, 344], abs=40)


def test_a_teleporter_moves_and_turns_a_body_once(field):
    pawn = field.put(1000, 1100, yaw=90)
    field.move(pawn, 1000, 1300)
    field.run(3)
    assert list(pawn.location[:2]) == pytest.approx([-2800, -800], abs=80)
    assert pawn.yaw == 0


def test_lava_takes_40_on_entry_and_each_second_and_the_death_costs_a_point(field):
    pawn = field.put(500, 1200)
    field.run(2.5)
    assert [(round(time, 2), damage) for time, damage in field.blows(pawn)] == [(0.05, 40), (1.05, 40), (2.05, 40)]
    assert (pawn.deaths, pawn.score) == (1, -1)
