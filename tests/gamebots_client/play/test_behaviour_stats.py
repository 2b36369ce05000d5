import numpy as np
import pytest

from gamebots_client.play.behaviour_stats import count_orders, count_percepts
from gamebots_client.play.orders import Leap, Trigger, new_orders
from gamebots_client.play.tallies import BY_WEAPON, HISTORY, WEAPON_TICKS, accuracy, new_tallies
from tests.support.rig import ROW, a_percept, show_enemy


def watched(change, ticks=41):
    """The tallies after ten seconds."""
    percepts, orders, tallies, histories = a_percept(), new_orders(1), new_tallies(1), np.zeros(1, HISTORY)
    for tick in range(ticks):
        percepts[0].time = tick / 4
        change(percepts, orders[0], tick)
        count_percepts(percepts, tallies, tallies.view(BY_WEAPON), histories, ROW)
        count_orders(percepts, orders, tallies, histories, ROW)
    return tallies[0]


def test_a_camper_is_still_bored_and_out_of_ammo():
    tally = watched(lambda percepts, order, tick: setattr(order, "trigger", Trigger.PRIMARY))
    assert (tally.still_seconds, tally.bored_seconds, tally.empty_seconds, tally.dry_firing_seconds) == (10, 7, 10, 10)


def test_a_runner_covers_distance_but_a_respawn_is_no_travel():
    def run(percepts, order, tick):
        percepts[0].life, percepts[0].location = 1 + (tick >= 20), (110 * tick + 5000 * (tick >= 20), 0, 0)

    tally = watched(run)
    assert (tally.distance, tally.still_seconds, tally.bored_seconds) == (39 * 110, 0, 0)


def test_turning_one_way_is_spinning_after_a_whole_turn_but_looking_about_is_not():
    assert watched(lambda percepts, order, tick: setattr(percepts[0], "yaw", tick)).spinning_seconds == 8.5
    assert watched(lambda percepts, order, tick: setattr(percepts[0], "yaw", tick % 2)).spinning_seconds == 0


def test_reversing_in_every_tick_is_jitter_but_weaving_or_a_tremor_is_not():
    def jitter(name, value_at):
        return watched(lambda percepts, order, tick: setattr(percepts[0], name, value_at(tick))).jitter_seconds

    # Of 40 moves, the first reverses nothing, and the second is a single reversal.
    assert jitter("yaw", lambda tick: 0.2 * (tick % 2)) == 38 / 4
    assert jitter("location", lambda tick: (0, 60 * (tick % 2), 0)) == 38 / 4
    assert jitter("location", lambda tick: (0, 110 * abs(tick % 4 - 2), 0)) == 0
    assert jitter("yaw", lambda tick: 0.02 * (tick % 2)) == 0


def test_an_enemy_ten_degrees_off_counts_half_as_faced():
    tally = watched(lambda percepts, order, tick: tick or show_enemy(percepts, (984.81, 173.65, 0)))
    assert (tally.contact_seconds, tally.facing_seconds) == pytest.approx((10, 5), abs=0.01)


def test_a_hit_that_lands_after_its_tick_is_credited_once():
    def fire(percepts, order, tick):
        percepts[0].news.fired, percepts[0].news.hit_enemy = tick in (0, 10), tick in (3, 4, 5)

    assert accuracy(np.array([watched(fire)])) == [0.5]


@pytest.mark.parametrize(("farthest", "trapped"), [(290, 2), (310, 1)])
def test_a_window_is_trapped_unless_the_bot_once_gets_300_uu_from_where_it_began(farthest, trapped):
    def stray(percepts, order, tick):
        percepts[0].location = (farthest * (tick == 17), 0, 0)

    tally = watched(stray, ticks=90)
    assert (tally.windows, tally.trapped_windows) == (2, trapped)


def test_strafing_is_moving_more_aside_than_ahead():
    def run(percepts, order, tick):
        percepts[0].location, percepts[0].velocity = (110 * tick, 0, 0), (440, 0, 0)
        percepts[0].yaw = np.radians(50 if tick <= 12 else 40 if tick <= 24 else 180)

    assert watched(run).strafing_seconds == 3


def test_only_leaps_that_the_game_allows_are_counted():
    def leap(percepts, order, tick):
        order.jump, order.dodge, percepts[0].velocity = Leap.DOUBLE, Leap.SINGLE, (0, 0, tick % 5)

    tally = watched(leap, ticks=40)
    assert (tally.jumps, tally.dodges) == (8, 10)


def test_range_is_taken_while_it_fires_at_somebody_and_firing_goes_to_the_weapon_in_hand():
    def fight(percepts, order, tick):
        percepts[0].player_count, percepts[0].shooting, percepts[0].weapon = 0, tick > 20, 5 + (tick > 35)
        percepts[0].news.fired = tick > 20
        show_enemy(percepts, (0, 600 if tick > 20 else 3000, 0))

    tally = watched(fight)
    assert (tally.fighting_seconds, tally.range_seconds) == (5, 3000)
    assert [tally[name] for name in WEAPON_TICKS] == [0] * 5 + [15, 5] + [0] * 5
