"""The sensors and motors of capture the flag, and the team board behind them."""

import numpy as np
import pytest

from gamebots_client.behaviours.team_board import OWN_FLAG_TOPIC
from gamebots_client.level.navgraph import NavGraph, NavLink, NavPoint, PointKind
from gamebots_client.play.calls import note_call, packed_signals
from gamebots_client.play.flags import FlagState, note_bases, note_flag_seen, note_flag_state
from gamebots_client.play.orders import new_orders
from neatbots.players.layout import Layout
from neatbots.players.network import NetworkPlayer
from sensors import Sensor, SensorBank
from tests.support.rig import ROW, a_percept

# A corridor of five points, 1,000 UU apart, from the red base to the blue one.
POINTS = [NavPoint(str(x), PointKind.PATH, (float(x), 0.0, 44.0)) for x in range(-2000, 2001, 1000)]
LINKS = [NavLink(*pair, False) for point in range(4) for pair in ((point, point + 1), (point + 1, point))]
CORRIDOR = NavGraph(POINTS, LINKS, [], {0: 0, 1: 4})


def a_red_bot(point, ours=FlagState.HOME, theirs=FlagState.HOME):
    percepts = a_percept(team=0, nav_point=point, location=POINTS[point].location)
    note_bases(percepts, CORRIDOR)
    for flag, state in zip(percepts[0].team_flags, (ours, theirs)):
        note_flag_state(flag, state)
    return percepts


def hear(percepts, caller, x, *signals):
    order = new_orders(1)[0]
    order.call_signals[: len(signals)] = signals
    note_call(percepts[0], caller, (x, 0.0, 44.0), packed_signals(order))


def read(sensor, percepts, graph=CORRIDOR):
    bank = SensorBank([Sensor.named(sensor)], graph, 1)
    bank.read(percepts, ROW)
    return {name: pytest.approx(value) for name, value in zip(bank.names, bank.signals[0]) if value}


def test_flags_gives_how_far_upfield_the_bot_and_each_flag_are():
    percepts = a_red_bot(3, theirs=FlagState.HELD)
    percepts[0].team_scores = 2, 0
    note_flag_seen(percepts[0], percepts[0].team_flags[1], POINTS[3].location, -1, True)
    expected = {"carrying": 1, "upfield": 0.5, "capture_lead": np.tanh(1), "own_flag.upfield": -1}
    assert read("flags", percepts) == expected | {"enemy_flag.upfield": 0.5}


def test_a_flag_out_of_sight_is_where_a_teammate_reports_it():
    percepts = a_red_bot(0, ours=FlagState.DROPPED)
    hear(percepts, 1, 1000.0, 0, 0, 0, OWN_FLAG_TOPIC)
    found = read("flags", percepts)
    assert (found["own_flag.dropped"], found["own_flag.upfield"], found["own_flag.fresh"]) == (1, 0.5, 1)


def test_squad_ranks_the_bot_among_the_teammates_that_it_has_heard():
    percepts = a_red_bot(2)
    for caller, x in enumerate((-2000.0, 1000.0, 2000.0), 1):
        hear(percepts, caller, x)
    found = read("squad", percepts)
    assert (found["squad.nearer_home"], found["squad.nearer_enemy_flag"]) == (1 / 3, 2 / 3)
    assert (found["squad.guard"], found["squad.company"], found["squad.ahead"]) == (1, 1 / 3, 1)


@pytest.mark.parametrize("sensor", ["flags", "squad"])
def test_every_signal_is_zero_in_a_game_without_flags(sensor):
    assert read(sensor, a_percept(team=0), NavGraph.empty()) == {}


@pytest.mark.parametrize(("goal", "direction", "duty"), [("enemy_flag", 1, 1), ("home", -1, 2)])
def test_follow_runs_the_route_to_the_wished_goal_and_report_tells_the_team(goal, direction, duty):
    layout = Layout(["constants", {"way": {"to": [goal]}}], ["move", "turn", "follow", "report"])
    inputs, outputs = layout.names()
    nodes = [[number, 0.0, "clamped", "sum"] for number in range(len(outputs))]
    link = [-1 - inputs.index("one"), outputs.index("follow"), 1.0, 1]
    description = layout.describe({"kind": "neat", "id": 1, "recurrent": False, "nodes": nodes, "links": [link]})
    player, orders = NetworkPlayer(CORRIDOR, 1, description), new_orders(1)
    player.seat(0, description, 0)
    player.act(a_red_bot(2), orders, ROW)
    assert np.sign(orders[0].first[0]) == direction
    assert (orders[0].call, orders[0].call_place.tolist()) == (True, [0, 0, 44])
    assert orders[0].call_signals.tolist() == pytest.approx([0, 0, duty / 9, 0])
