"""UT^2's judging, and its replay of people's traces."""

import math

import numpy as np
import pytest

from gamebots_client.level.catalogue import LINK_GUN, MINIGUN
from gamebots_client.play.orders import Trigger
from motors import Motor, MotorBank
from motors.papers.ut2 import judging
from motors.papers.ut2.judging import BOT, HUMAN, JUDGE
from motors.papers.ut2.traces import pack_traces, steps_on
from tests.motors.papers.test_pilots import armed, heading
from tests.motors.test_motors import Body
from tests.sensors.test_sensors import GRAPH
from tests.support.rig import a_percept


def ut2_with(seed=0, **shared):
    body = Body("ut2")
    body.bank = MotorBank([Motor.named("ut2")], GRAPH, 1, body.signals, shared)
    body.bank.reset(0, seed * 7919)
    return body


def ticks_until_it_judges(seed, start, match_seconds=900):
    body = ut2_with(seed, judging=match_seconds)
    for tick in range(400):
        percepts = armed(MINIGUN, enemy=(400, 0, 0), time=start + tick / 4, location=(0, 50 * (tick % 2), 0))
        if (order := body({}, percepts)).change_weapon and order.weapon == LINK_GUN:
            return tick
    return math.inf


def test_it_judges_sooner_late_in_a_match_and_never_where_there_is_no_judging_gun():
    early, late = (np.median([ticks_until_it_judges(seed, start) for seed in range(15)]) for start in (1, 850))
    assert 4 < late < early / 2 < math.inf
    assert ticks_until_it_judges(0, 850, match_seconds=0) == math.inf


def test_it_fires_the_judging_gun_only_to_judge():
    order = ut2_with(judging=900)({"battle.shoot": 1}, armed(LINK_GUN, MINIGUN, enemy=(400, 0, 0)))
    assert order.trigger == Trigger.RELEASE


def test_its_guess_follows_what_its_verdicts_have_shown_of_an_even_field():
    judge = np.zeros(1, JUDGE)[0]
    judge.contact[:7] = 1  # With itself that makes four people and four bots.
    assert judging.chance_of_human(judge) == pytest.approx(4 / 7)
    judge.known[:3] = HUMAN
    assert judging.chance_of_human(judge) == pytest.approx(1 / 4)


@pytest.mark.parametrize(
    ("life", "news", "known"),
    [
        (1, {"hit_enemy": True, "deaths": 1 << 2}, BOT),
        (2, {}, HUMAN),
        (2, {"hurt": True}, 0),
        (1, {"deaths": 1 << 2}, 0),
    ],
    ids=["right", "wrong", "shot meanwhile", "killed by another"],
)
def test_either_outcome_of_a_verdict_shows_who_it_was(life, news, known):
    judge, percepts = np.zeros(1, JUDGE)[0], a_percept(life=life)
    judge.life, judge.suspect, judge.guess, judge.fired, judge.until = 1, 3, BOT, True, 9
    for name, value in news.items():
        percepts["news"][name] = value
    judging.learn(judge, percepts[0])
    assert (judge.known[2], judge.suspect) == (known, 0)


def a_trace(z=0.0):
    """A person comes from the south-west past the origin, and runs on along x."""
    return np.array([(-60 + 40 * n, -60, z) for n in range(18)], float)


def orders_while_stuck(body, ticks):
    return [body({}, armed(MINIGUN, time=1 + tick / 4)).copy() for tick in range(ticks)]


def test_stuck_it_follows_a_trace_that_passes_and_falls_back_on_its_rule_if_that_fails_too():
    orders = orders_while_stuck(ut2_with(traces=pack_traces([a_trace()])), 14)
    following = [order.first[1] == -60 for order in orders]
    assert following[:12] == [False] * 6 + [True] * 6 and not following[12] and orders[12].jump


def test_with_no_trace_on_its_floor_it_does_as_it_does_with_none():
    with_one, without = (
        orders_while_stuck(ut2_with(**more), 14) for more in ({"traces": pack_traces([a_trace(90)])}, {})
    )
    assert [*map(heading, with_one)] == [*map(heading, without)] and with_one[6].jump


def test_only_traces_that_fit_the_level_are_kept():
    assert len(steps_on(GRAPH.arrays, pack_traces([a_trace(), a_trace(2000), a_trace()[:5]]))) == 18
