"""The motor that runs as people do, and the one that mimics an enemy."""

import math

import numpy as np
import pytest

from gamebots_client.play.match import Match
from gamebots_client.play.orders import Leap, Movement, Trigger, new_orders
from gamebots_sim.maps.loading import load_level
from neatbots.arenas.simulator import play_batch
from neatbots.errors import BadInput
from neatbots.evaluation.humanness import sample_alone
from neatbots.players.bot_files import Bot
from neatbots.players.layout import Layout
from neatbots.players.network import NetworkPlayer
from neatbots.recordings.humanness.classifier import separate
from neatbots.recordings.humanness.features import MOVING
from neatbots.recordings.humanness.reference import shipped_people
from tests.motors.test_motors import Body
from tests.support.configs import load_config
from tests.support.rig import ROW, a_percept, show_enemy


def a_bot(motors, sensors=("constants", "way"), **signals):
    """Its network gives these constant signals."""
    layout = Layout(list(sensors), list(motors))
    inputs, outputs = layout.names()
    links = [[-1 - inputs.index("one"), outputs.index(name), value, 1] for name, value in signals.items()]
    nodes = [[place, 0.0, "identity", "sum"] for place in range(len(outputs))]
    return Bot("it", layout.describe({"kind": "neat", "recurrent": False, "nodes": nodes, "links": links}))


@pytest.mark.slow
def test_with_an_empty_network_the_gait_roams_and_is_far_harder_to_tell_from_people_than_hunter():
    bot = a_bot(["gait"])
    (result,) = play_batch([Match("DM-Foundry", 0, 240, (bot.seat(),))])
    assert result.tallies["trapped_windows"] == 0 and result.tallies["points_visited"] > 0.5 * result.nav_points
    assert separate(shipped_people(), sample_alone(bot, "DM-Foundry", 0, matches=30), MOVING).accuracy < 0.85


@pytest.mark.parametrize(("signal", "feature"), [("diagonals", "diagonal"), ("jumps", "jumps"), ("pauses", "still")])
def test_each_signal_of_style_gives_more_of_its_habit(signal, feature):
    less, more = (
        sample_alone(a_bot(["gait"], **{f"gait.{signal}": value}), "DM-Foundry", 0, matches=8).features
        for value in (-2, 2)
    )
    column = list(MOVING).index(feature)
    assert more[:, column].mean() > 1.5 * less[:, column].mean()


def test_the_other_motors_have_the_body_from_the_sight_of_an_enemy_until_a_second_after_wherever_gait_is_listed():
    level, bot = load_level("DM-Foundry"), a_bot(["gait", "fire"], fire=1)
    player, triggers = NetworkPlayer(level.graph, 1, bot.player), []
    player.seat(0, bot.player, 0)
    for tick in range(8):
        percepts, orders = a_percept(time=1 + tick / 4, location=level.points[0].location), new_orders(1)
        if tick == 2:
            show_enemy(percepts, (0, 0, 0))
        player.act(percepts, orders, ROW)
        triggers.append(int(orders["trigger"][0] == Trigger.PRIMARY))
    assert triggers == [0, 0, 1, 1, 1, 1, 0, 0]


def test_the_gait_needs_a_route():
    with pytest.raises(BadInput, match="follows the route of the sensor 'way'"):
        load_config(settings=["motors=[gait]", "sensors=[constants]"])


@pytest.mark.parametrize(
    ("signal", "velocity", "degrees"),
    [("copy", (0, -440, 0), 90), ("copy", (440, 0, 0), 180), ("mirror", (0, -440, 0), -90), ("mirror", (440, 0, 0), 0)],
)
def test_a_mimic_copies_or_mirrors_an_enemy_to_its_right_however_it_turns(signal, velocity, degrees):
    percepts = a_percept(yaw=0.3)
    show_enemy(percepts, (0, 600, 0), velocity)
    order = Body("mimic", "move", "turn")({f"mimic.{signal}": 1, "forward": 1, "turn": 0.5}, percepts)
    assert np.exp(1j * math.atan2(order.first[1], order.first[0])) == pytest.approx(np.exp(1j * math.radians(degrees)))


def test_a_mimic_stands_and_jumps_when_the_enemy_does_and_is_paid_for_moving_in_step():
    percepts = a_percept()
    show_enemy(percepts, (600, 0, 0), (0, 0, 300))
    order = Body("move", "mimic")({"mimic.copy": 1, "forward": 1}, percepts)
    assert (order.movement, order.jump) == (Movement.STOP, Leap.SINGLE)

    runner = a_bot(["move", "turn"], forward=1, turn=0.1).seat()
    mimic = a_bot(["mimic"], **{"mimic.mirror": 1}).seat()
    results = play_batch([Match("DM-Box", 0, 120, (seat, runner)) for seat in (mimic, a_bot(["move"]).seat())])
    paid, idle = (result.tallies["mimicry_seconds"][0] / result.tallies["contact_seconds"][0] for result in results)
    assert paid > 0.2 and idle == 0
