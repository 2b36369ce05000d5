"""Orders: what each bot does, in the real server's terms. A row of zeros changes nothing."""

from enum import IntEnum

import numpy as np

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import BOOL, INT, REAL, VECTOR, Array, Record, record
from gamebots_client.kernels.vectors import Vec, put
from gamebots_client.play.percepts import CALL_SIGNALS

SWITCH_TIMEOUT = 1.25  # After this many seconds even the slowest weapon has been lowered.


class Movement(IntEnum):
    KEEP = 0
    STOP = 1
    TO = 2  # The bot runs to `first`, then to `second`. With no focus it faces where it runs.
    FORWARD = 3  # The bot runs along its facing until told otherwise.


class Focus(IntEnum):
    KEEP = 0
    POINT = 1
    PLAYER = 2  # With Movement.TO this also makes the server aim at the player.


class Trigger(IntEnum):
    KEEP = 0
    RELEASE = 1
    PRIMARY = 2
    SECONDARY = 3


class Aim(IntEnum):
    """Where a pulled trigger shoots. A point or a player also becomes the focus."""

    KEEP = 0
    POINT = 1
    PLAYER = 2  # The server does the aiming.


class Leap(IntEnum):
    """Of jumps and of dodges."""

    NONE = 0
    SINGLE = 1
    DOUBLE = 2


class Switch(IntEnum):
    KEEP = 0
    OFF = 1
    ON = 2


ORDER = record(
    movement=INT,
    first=VECTOR,
    second=VECTOR,
    focus=INT,
    focus_point=VECTOR,
    focus_player=INT,
    trigger=INT,
    aim=INT,
    aim_point=VECTOR,
    aim_player=INT,
    jump=INT,
    jump_force=REAL,  # Zero means the server's default, as it does for the delay.
    jump_delay=REAL,
    dodge=INT,
    dodge_angle=REAL,  # The angle is from the body's facing.
    crouch=INT,
    walk=INT,
    change_weapon=BOOL,
    weapon=INT,
    call=BOOL,  # The bot tells its teammates the next two fields. Each signal is from -1 to 1.
    call_place=VECTOR,
    call_signals=(REAL, CALL_SIGNALS),
)

# What a player must remember so as not to ask twice for a weapon: each request cuts its fire.
WEAPON_REQUEST = record(weapon=INT, again_at=REAL)


def new_orders(count: int) -> Array:
    return np.zeros(count, ORDER)


@inner
def clear_order(order: Record) -> None:
    order.movement = order.focus = order.trigger = order.aim = 0
    order.jump = order.dodge = order.crouch = order.walk = 0
    order.jump_force = order.jump_delay = 0.0
    order.change_weapon = order.call = False


@inner
def run_to(order: Record, first: Vec, second: Vec) -> None:
    order.movement = Movement.TO.value
    put(order.first, first)
    put(order.second, second)


@inner
def face(order: Record, point: Vec) -> None:
    order.focus = Focus.POINT.value
    put(order.focus_point, point)


@inner
def ask_for_weapon(request: Record, percept: Record, order: Record, weapon: int) -> None:
    """Order a change of weapon, unless that weapon is held or on its way."""
    if weapon == percept.weapon or (weapon == request.weapon and percept.time < request.again_at):
        return
    order.change_weapon = True
    order.weapon = request.weapon = weapon
    request.again_at = percept.time + SWITCH_TIMEOUT
