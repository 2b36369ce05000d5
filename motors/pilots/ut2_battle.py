"""UT^2's battle controller: nine signals become a movement relative to the foe, a jump and a shot."""

import math
from enum import IntEnum

import numpy as np

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import Array, Record
from gamebots_client.kernels.vectors import length, offset, turned
from gamebots_client.play.orders import Leap, Movement
from gamebots_client.world import errands
from gamebots_client.world.catalogue import ROCKET_LAUNCHER
from gamebots_client.world.navgraph import Nav
from gamebots_client.world.weaponry import is_sniping
from motors.pilots import ut2_gunnery
from motors.pilots.moves import run_along

CLOSE_ENOUGH = 700.0  # UU, with a sniping weapon or rockets


class Signal(IntEnum):
    """The first six are movements, and the highest wins. Each of the rest acts when above zero."""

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
def fight(nav: Nav, mind: Record, percept: Record, enemy: Record, signals: Array, order: Record) -> None:
    line, item = offset(percept.location, enemy.location), errands.NO_ITEM
    wary = (is_sniping(percept.weapon) or percept.weapon == ROCKET_LAUNCHER) and length(line) < CLOSE_ENOUGH
    move, highest = Signal.STAND_STILL.value, -np.inf
    for option in range(Signal.STAND_STILL.value + 1):
        if signals[option] > highest and not (option == Signal.ADVANCE and wary):
            if option == Signal.GOTO_ITEM:
                item = errands.nearest_wanted(nav, mind.errand, percept, errands.ANYTHING, False)
            if option != Signal.GOTO_ITEM or item != errands.NO_ITEM:
                move, highest = option, signals[option]
    if move < Signal.GOTO_ITEM:
        mind.errand.route.active = False
        run_along(percept, order, turned(line, move * math.pi / 2))
    elif move == Signal.STAND_STILL or not errands.fetch(nav, mind.errand, percept, item, order):
        order.movement = Movement.STOP.value
    if signals[Signal.JUMP.value] > 0 and order.movement != Movement.STOP:
        order.jump = max(order.jump, Leap.SINGLE.value)
    wanted, mode = signals[Signal.SHOOT.value] > 0, int(signals[Signal.ALT_MODE.value] > 0)
    ut2_gunnery.shoot(mind.gunner, percept, order, enemy, wanted, mode)
