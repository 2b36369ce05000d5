"""The values that recordings of people's play confirm. Each is measured from the simulator as it was from them."""

import math

import pytest

from gamebots_client.play.match import Seat
from gamebots_client.play.orders import Leap
from gamebots_sim.host.host import Control
from tests.support.rig import Range

FINE = 0.005  # The recordings have about this many seconds between two rows.


@pytest.fixture
def person():
    """A body that is driven by its Command, as keys drive it."""
    field = Range()
    pawn = field.host.join(Seat({}), Control.COMMANDS).pawn
    pawn.has_start, pawn.location = True, (-2500, 0, 44)
    field.run(0.2)

    def play(seconds):
        for _ in range(round(seconds / FINE)):
            field.host.step(FINE)

    return pawn, play


def test_a_run_gains_2048_a_second_up_to_440(person):
    pawn, play = person
    pawn.command.forward = 1
    play(0.1)
    assert pawn.velocity[0] == pytest.approx(204.1, rel=0.005)
    play(0.5)
    assert pawn.velocity[0] == pytest.approx(440)


def test_friction_takes_crosswise_speed_away_at_8_a_second(person):
    pawn, play = person
    pawn.velocity, pawn.command.forward = (0, 100, 0), 1
    play(FINE)
    assert (100 - pawn.velocity[1]) / 100 / FINE == pytest.approx(8.0)


def test_a_body_that_lets_go_stops_in_the_recorded_time_and_distance(person):
    pawn, play = person
    pawn.velocity = 440, 0, 0
    play(0.2)
    assert pawn.velocity[0] > 0
    play(0.04)
    assert (pawn.velocity[0], pawn.location[0] + 2500) == (0, pytest.approx(24, abs=3))


def test_in_the_air_gravity_is_950_steering_is_35_percent_and_nothing_drags(person):
    pawn, play = person
    pawn.command.jump = True
    play(FINE)
    assert pawn.velocity[2] == pytest.approx(340 - 950 * FINE)
    pawn.command.right = 1
    play(0.2)
    assert pawn.velocity[1:] == pytest.approx((0.35 * 2048 * 0.2, 340 - 950 * 0.205))
    pawn.command.right = 0
    play(340 / 950 - 0.205)
    assert (pawn.velocity[1], pawn.location[2] - 44) == pytest.approx((0.35 * 2048 * 0.2, 60.8), abs=0.1)


def test_a_slope_is_run_at_440_too():
    field = Range("DM-Caldera")
    pawn = field.put(-560, 750, -100, yaw=180)
    field.run(0.5)
    field.move(pawn, -1200, 750)
    field.run(0.4)
    before = pawn.location.copy()
    field.run(0.2)
    assert (math.dist(before[:2], pawn.location[:2]) / 0.2, pawn.location[2] > before[2]) == (pytest.approx(440), True)


def test_force_705_and_delay_038_give_a_persons_double_jump():
    field = Range()
    pawn, heights = field.put(-2500, 0), []
    field.order(pawn, jump=Leap.DOUBLE, jump_force=705, jump_delay=0.38)
    for _ in range(200):
        field.host.step(FINE)
        heights.append(pawn.location[2] - 44)
    assert max(heights) == pytest.approx(130, abs=1)


def test_a_dodge_is_660_along_and_210_up():
    field = Range()
    pawn = field.put(-2500, 0)
    field.order(pawn, dodge=Leap.SINGLE, dodge_angle=0)
    assert pawn.velocity.tolist() == pytest.approx([660, 0, 210])
