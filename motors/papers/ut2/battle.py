"""UT^2's battle controller: nine signals become a movement relative to the foe, a jump and a shot."""

import math
from enum import IntEnum

import numpy as np

from gamebots_client.behaviours import item_trips
from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import Array, Record
from gamebots_client.kernels.vectors import length, offset, turned
from gamebots_client.level.catalogue import ROCKET_LAUNCHER
from gamebots_client.level.navgraph import Nav
from gamebots_client.level.weapon_traits import is_sniping
from gamebots_client.play.orders import Leap, Movement
from motors.papers.scripted_orders import run_along
from motors.papers.ut2 import gunnery

CLOSE_ENOUGH = 700.0  # In UU. With a sniping weapon or rockets, the bot does not advance any closer.


class BattleSignal(IntEnum):
    """The index of each signal. The highest of the first six picks the movement; the rest act when above 0."""

    ADVANCE = 0
    STRAFE_RIGHT = 1
    RETREAT = 2
    STRAFE_LEFT = 3
    GOTO_ITEM = 4
    STAND_STILL = 5
    SHOOT = 6
    ALT_MODE = 7
    JUMP = 8


@inner
def fight(nav: Nav, state: Record, percept: Record, enemy: Record, signals: Array, order: Record) -> None:
    """Write one tick's movement, jump and shot against an enemy, as the network's signals ask."""
    line = offset(percept.location, enemy.location)
    item = item_trips.NO_ITEM
    wary = (is_sniping(percept.weapon) or percept.weapon == ROCKET_LAUNCHER) and length(line) < CLOSE_ENOUGH
    move, highest = BattleSignal.STAND_STILL.value, -np.inf
    for option in range(BattleSignal.STAND_STILL.value + 1):
        if signals[option] > highest and not (option == BattleSignal.ADVANCE and wary):
            if option == BattleSignal.GOTO_ITEM:
                item = item_trips.nearest_wanted(nav, state.trip, percept, item_trips.ANYTHING, False)
            if option != BattleSignal.GOTO_ITEM or item != item_trips.NO_ITEM:
                move, highest = option, signals[option]
    if move < BattleSignal.GOTO_ITEM:
        state.trip.route.active = False
        run_along(percept, order, turned(line, move * math.pi / 2))
    elif move == BattleSignal.STAND_STILL or not item_trips.fetch(nav, state.trip, percept, item, order):
        order.movement = Movement.STOP.value
    if signals[BattleSignal.JUMP.value] > 0 and order.movement != Movement.STOP:
        order.jump = max(order.jump, Leap.SINGLE.value)
    wanted = signals[BattleSignal.SHOOT.value] > 0
    mode = int(signals[BattleSignal.ALT_MODE.value] > 0)
    gunnery.shoot(state.gunner, percept, order, enemy, wanted, mode)
