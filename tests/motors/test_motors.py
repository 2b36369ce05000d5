import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gamebots_client.level.catalogue import ASSAULT_RIFLE, FLAK_CANNON, MINIGUN
from gamebots_client.play.order_writer import write_order
from gamebots_client.play.orders import Leap, Movement, Switch, Trigger, new_orders
from motors import Motor, MotorBank
from tests.sensors.test_sensors import GRAPH
from tests.support.configs import load_config
from tests.support.rig import ROW, a_percept, show_enemy

THESIS = load_config(preset="thesis").motors
FULL_TURN = 60000 / 65536 * math.tau / 4


class Body:
    def __init__(self, *specs):
        motors = [Motor.named(spec) for spec in specs]
        self.signals = np.zeros((2, sum(len(motor.signals()) for motor in motors) + 1))
        self.bank = MotorBank(motors, GRAPH, 1, self.signals)

    def __call__(self, signals, percepts=None):
        orders = new_orders(1)
        self.signals[0, :-1] = [signals.get(name, 0) for name in self.bank.names]
        self.bank.drive(a_percept() if percepts is None else percepts, orders, ROW)
        return orders[0]


def test_the_thesis_has_the_22_motors_of_its_table_4():
    names = Body(*THESIS).bank.names
    moves = ["move_forward", "move_backward", "move_left", "move_right", "turn_left", "turn_right"]
    assert names[:10] == [*moves, "fire", "alt_fire", "jump", "crouch"]
    assert [name.startswith("bid.") for name in names[10:]] == [True] * 12


def test_opposing_motors_cancel():
    body = Body(*THESIS)
    order = body({"move_forward": 0.9, "move_backward": 0.9, "turn_left": 0.6, "turn_right": 0.6})
    assert (order.movement, list(order.focus_point)) == (Movement.STOP, [3000, 0, 38])
    assert list(body({"move_forward": 0.9, "move_backward": 0.9, "move_right": 0.5}).first) == [0, 300, 0]


def test_signed_motors_turn_pitch_range_and_move_relative_to_the_new_facing():
    order = Body("move", "turn", "pitch", "range")({"turn": -0.5, "pitch": 0.25, "forward": 1})
    x, y, z = order.aim_point - (0, 0, 38)
    assert (math.atan2(y, x), math.asin(z / 800)) == pytest.approx((-FULL_TURN / 2, FULL_TURN / 4))
    assert math.atan2(order.first[1], order.first[0]) == pytest.approx(-FULL_TURN / 2)
    assert Body({"move": {"centre": 0.5}})({"forward": 0.5, "strafe": 0}).first[1] == -300


def test_buttons_act_over_their_threshold_and_a_jump_overrides_a_crouch():
    body = Body("move", "fire", "jump", "double_jump", "crouch", "dodge")
    assert body({"fire": 0.69}).trigger == Trigger.RELEASE
    assert body({"fire": 0.8, "alt_fire": 0.9}).trigger == Trigger.SECONDARY
    assert [body({"crouch": 1}).crouch for _ in range(2)] == [Switch.ON, Switch.KEEP]
    order = body({"crouch": 1, "jump": 1, "double_jump": 1, "dodge": 1, "strafe": -1})
    assert (order.crouch, order.jump, order.dodge, order.dodge_angle) == (
        Switch.OFF,
        Leap.DOUBLE,
        Leap.SINGLE,
        -math.pi / 2,
    )


def test_the_highest_bid_among_owned_weapons_is_asked_for_once():
    body, percepts = Body(*THESIS), a_percept()
    percepts[0].owned[[ASSAULT_RIFLE, FLAK_CANNON]] = 1
    bids = {"bid.minigun": 0.9, "bid.flak_cannon": 0.6, "bid.assault_rifle": 0.5}
    first, second = body(bids, percepts), body(bids, percepts)
    assert (first.change_weapon, first.weapon, second.change_weapon) == (True, FLAK_CANNON, False)
    percepts[0].owned[MINIGUN], percepts[0].ammo[ASSAULT_RIFLE, 0] = 1, 5
    assert not Body({"weapon_bids": {"loaded_only": True}})(bids, percepts).change_weapon


@given(st.lists(st.floats(-9, 9), min_size=22, max_size=22), st.sampled_from(["thesis", "default"]))
def test_direct_control_never_names_a_target(signals, preset):
    body, percepts = Body(*load_config(preset=preset).motors), a_percept()
    show_enemy(percepts, (500, 0, 0))
    order = body(dict(zip(body.bank.names, signals)), percepts)
    text = " ".join(map(str, write_order(order, lambda number: "DM-X.Foe", {})))
    assert "Location" in text
    assert "Target" not in text


def test_tactics_walk_the_graph_and_face_an_enemy_while_evading_it():
    body, percepts = Body("tactics"), a_percept()
    assert list(body({"go_to.weapon": 1}).first) == pytest.approx([0, 300, 0], abs=1e-9)
    show_enemy(percepts, (500, 0, 0))
    evading, approaching = body({"evade": 1}, percepts), body({"approach": 1}, percepts)
    assert evading.first[0] < 0 < approaching.first[0]
    assert list(evading.aim_point) == pytest.approx([500, 0, 0], abs=1e-9)
