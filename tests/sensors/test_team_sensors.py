"""The sensors and motors of teams and of Defend and Gather."""

import numpy as np
import pytest

from gamebots_client.level.navgraph import NavGraph
from gamebots_client.play.calls import note_call, read_call
from gamebots_client.play.orders import new_orders
from motors import Motor, MotorBank
from sensors import Sensor, SensorBank
from tests.support.rig import ROW, a_percept, show_enemy


def read(name, percepts):
    bank = SensorBank([Sensor.named(name)], NavGraph.empty(), 1)
    bank.read(percepts, ROW)
    return {name: pytest.approx(value) for name, value in zip(bank.names, bank.signals[0]) if value}


def driven(name, signals, percepts):
    bank, orders = MotorBank([Motor.named(name)], NavGraph.empty(), 1, np.array([[*signals, 0.0]] * 2)), new_orders(1)
    bank.drive(percepts, orders, ROW)
    return bank, orders


def test_a_teammate_straight_ahead_is_in_the_line_of_fire_and_the_lead_is_the_own_teams():
    percepts = a_percept(team=1, team_scores=(5, 0), teammate_count=1)
    percepts[0].teammates[0].location = 600, 0, 0
    found = read("teammates", percepts)
    assert found.keys() == {"teammate.count", "teammate.near", "teammate.in_line", "team.lead"}
    assert found["team.lead"] == -np.tanh(1)
    assert read("teammates", a_percept()) == {}


def test_each_signal_is_heard_from_its_loudest_caller_until_the_call_is_stale():
    percepts = a_percept(team=0)
    for caller, text in enumerate(("nb 0 500 0 3 0 0 0", "nb 0 -500 0 9 -9 0 0")):
        note_call(percepts[0], caller, *read_call(text))
    found = read("calls", percepts)
    assert found.keys() == {"call.0", "call.0.bearing", "call.0.near"}
    assert found["call.0"] == 1 and found["call.0.bearing"].expected < 0
    percepts["time"] += 2
    assert read("calls", percepts) == {}


def test_a_network_calls_twice_a_second():
    percepts, calls = a_percept(location=(1, 2, 3)), []
    bank, orders = driven("say", (0.5, -1), percepts)
    assert (orders[0].call_place.tolist(), orders[0].call_signals.tolist()) == ([1, 2, 3], [0.5, -1, 0, 0])
    for _ in range(4):
        percepts["time"] += 0.25
        bank.drive(percepts, orders := new_orders(1), ROW)
        calls.append(bool(orders[0].call))
    assert calls == [False, True, False, True]


def test_the_papers_inputs_show_a_wall_to_the_right_and_an_enemy_ahead_and_left():
    percepts = a_percept()
    percepts["rays"][0, :4] = 150, 150, 150, 60
    show_enemy(percepts, (200, -200, 0))
    assert read("four_sides", percepts) == {"wall_right": 1, "enemy_up": 1, "enemy_left": 1}


def test_a_flight_down_and_left_is_recorded_as_thrusts_of_two():
    before, after = a_percept(), a_percept(velocity=(-200, -200, 0))
    assert Motor.named("thrusters").infer(before, after).tolist() == [[0, 1, 1, 0]]
    show_enemy(before, (200, 0, 0))
    assert Motor.named("thrusters").infer(before, after).tolist() == [[0, 2, 2, 0]]


def test_a_negative_pull_towards_the_enemy_is_a_flight():
    percepts = a_percept()
    show_enemy(percepts, (0, 200, 0))
    assert driven("steer", (0, 0, -1, *[0] * 6), percepts)[1][0].first == pytest.approx((0, -300, 0))
