"""Cuadrado and Saez's bot: six bits say which way, and how far, the four-state bot dodges a shot."""

import math
from functools import partial

import numpy as np

from gamebots_client.behaviours import goals, item_trips, threats
from gamebots_client.kernels.jit import inner, kernel
from gamebots_client.kernels.records import BOOL, INT, REAL, Array, Record, record
from gamebots_client.kernels.vectors import facing, vec, wrap, yaw_of
from gamebots_client.level.navgraph import Nav
from gamebots_client.play.orders import WEAPON_REQUEST, Leap, Switch, Trigger
from motors.bank import Driver, MotorBank, Pilot
from motors.papers import four_states
from motors.papers.scripted_orders import run_along

BITS = 3  # The number of bits in the direction, and also in the length.
# The DODGE command takes no distance, so each length is made of a leap and a time for which the bot keeps moving that
# way. The longest comes first.
LENGTHS = np.array(
    [
        (Leap.DOUBLE, 1.25, False),
        (Leap.DOUBLE, 0.75, False),
        (Leap.SINGLE, 0.75, False),
        (Leap.SINGLE, 0.5, False),
        (Leap.NONE, 0.75, False),
        (Leap.NONE, 0.5, False),
        (Leap.NONE, 0.25, False),
        (Leap.NONE, 0.25, True),
    ],
    record(leap=INT, seconds=REAL, walk=BOOL),
)
SLACK = 0.05  # Batches do not come exactly on time, so this many seconds are allowed.

BOT_STATE = record(
    life=INT,
    dodging_until=REAL,
    heading=REAL,
    walking=BOOL,
    foe=threats.FOE,
    trip=item_trips.ITEM_TRIP,
    request=WEAPON_REQUEST,
)


class Dodger(Pilot, name="dodger"):
    """A whole scripted bot, whose genome decides only how it dodges projectiles.

    The six signals are bits, where a value above 0.5 is a 1. They are read when a projectile threatens the bot, and
    make two numbers from 0 to 7.

    The direction is in eighths of a turn, clockwise from the way that the projectile flies. The length chooses a
    move, from the longest to the shortest:

    - 0 and 1: a double dodge and then a run, which last 1.25 s and 0.75 s in all.
    - 2 and 3: a dodge and then a run, which last 0.75 s and 0.5 s in all.
    - 4 to 6: a run of 0.75, 0.5 and 0.25 s.
    - 7: a walk of 0.25 s.

    Signals:
        dodge.direction.BIT (0 or 1): The bit of the direction that is worth BIT, which is 4, 2 or 1.
        dodge.length.BIT (0 or 1): The bit of the length that is worth BIT.

    Attributes:
        dodging: Whether the bot dodges at all. Turn it off for the bot with which the paper compares its own.

    Scripted:
        Everything but the dodge: searching, running away, attacking, pursuing and aiming.
        docs/explanation/published-bots.md describes the script.

    Origin:
        The dodge paper.
    """

    dodging: bool = True

    def signals(self) -> list[str]:
        """Return a name for each bit of the direction and then of the length, with the highest bit first."""
        return [f"dodge.{part}.{2**bit}" for part in ("direction", "length") for bit in reversed(range(BITS))]

    def driver(self, bank: MotorBank) -> Driver:
        """Ask for pickups and projectiles, and return the driver, which writes whole orders."""
        bank.needs_items = bank.needs_projectiles = True
        return partial(_drive, bank.nav, bank.memory(BOT_STATE), bank.memory(goals.GOALS), self.dodging)


@kernel
def _drive(
    nav: Nav, states: Array, memories: Array, dodging: bool, percepts: Array, rows: Array, signals: Array, orders: Array
) -> None:
    for row in rows:
        state, percept, order = states[row], percepts[row], orders[row]
        if state.life != percept.life:
            state.life = percept.life
            state.dodging_until = 0.0
        goals.remember(nav, memories[row], percept, False)
        order.trigger = Trigger.RELEASE.value
        four_states.behave(nav, state, memories[row], percept, order)
        if dodging:
            _dodge(state, percept, signals[row], order)


@inner
def _number(bits: Array) -> int:
    number = 0
    for bit in bits:
        number = 2 * number + (bit > 0.5)
    return number


@inner
def _dodge(state: Record, percept: Record, signals: Array, order: Record) -> None:
    """Start or continue a dodge, which replaces the order's movement but leaves its shooting alone."""
    shot = threats.incoming_shot(percept)
    if percept.time >= state.dodging_until and shot != threats.NO_SHOT:
        move = LENGTHS[_number(signals[BITS:])]
        course = yaw_of(vec(percept.projectiles.nearest[shot].velocity))
        state.heading = course + _number(signals[:BITS]) * math.tau / 2**BITS
        state.walking = move.walk
        state.dodging_until = percept.time + move.seconds - SLACK
        order.dodge = move.leap
        order.dodge_angle = wrap(state.heading - percept.yaw)
    dodging = percept.time < state.dodging_until
    if dodging:
        order.jump = Leap.NONE.value
        state.trip.route.active = False
        run_along(percept, order, facing(state.heading, 0.0))
    if percept.walking != (dodging and state.walking):
        order.walk = Switch.OFF.value if percept.walking else Switch.ON.value
