"""Orders: what each bot does in a tick, as an array with a row per bot. A row of zeros changes nothing.

The fields mirror the commands of GameBots2004. `Order`, in `typed_records.py`, documents each of them.
"""

from enum import IntEnum

import numpy as np

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import BOOL, INT, REAL, VECTOR, Array, Record, record
from gamebots_client.kernels.vectors import Vec, put
from gamebots_client.play.percepts import CALL_SIGNALS

SWITCH_TIMEOUT = 1.25  # After this many seconds even the slowest weapon has been lowered.


class Movement(IntEnum):
    """How a bot moves: the values of an order's `movement`."""

    KEEP = 0
    """Carry on with the previous movement."""
    STOP = 1
    """Stand still."""
    TO = 2
    """Run straight to the order's `first`, and then to its `second`. With no focus, the bot faces where it runs."""
    FORWARD = 3
    """Run in the direction that the bot faces, until told otherwise."""


class Focus(IntEnum):
    """What a bot looks at: the values of an order's `focus`."""

    KEEP = 0
    """Give no instruction about where to look."""
    POINT = 1
    """Turn to face the order's `focus_point`."""
    PLAYER = 2
    """Keep facing the order's `focus_player`. With `Movement.TO`, this also makes the server aim at that player."""


class Trigger(IntEnum):
    """Whether a bot fires: the values of an order's `trigger`. A held trigger stays held until it is released."""

    KEEP = 0
    """Leave the trigger as it is."""
    RELEASE = 1
    """Stop firing."""
    PRIMARY = 2
    """Hold the trigger for the weapon's primary fire."""
    SECONDARY = 3
    """Hold the trigger for the weapon's secondary fire."""


class Aim(IntEnum):
    """What a bot shoots at: the values of an order's `aim`. The bot also turns to face the point or the player."""

    KEEP = 0
    """Name no target. The bot keeps aiming at a player that it was aiming at, or else shoots where it faces."""
    POINT = 1
    """Shoot at the order's `aim_point`."""
    PLAYER = 2
    """Shoot at the order's `aim_player`. The server does the aiming, with an error that depends on the seat's skill."""


class Leap(IntEnum):
    """The kind of jump or dodge: the values of an order's `jump` and `dodge`."""

    NONE = 0
    """Do not leap."""
    SINGLE = 1
    """Leap once."""
    DOUBLE = 2
    """Leap, and then leap again in mid-air."""


class Switch(IntEnum):
    """A change to a setting that lasts until it is changed again: the values of an order's `crouch` and `walk`."""

    KEEP = 0
    """Leave the setting as it is."""
    OFF = 1
    """Stop crouching, or stop walking and run."""
    ON = 2
    """Start crouching, or start walking."""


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
    jump_force=REAL,  # Zero means the server's default, here and in `jump_delay`.
    jump_delay=REAL,
    dodge=INT,
    dodge_angle=REAL,  # In radians to the right of the body's facing.
    crouch=INT,
    walk=INT,
    change_weapon=BOOL,
    weapon=INT,
    call=BOOL,  # Whether to send `call_place` and `call_signals`, each from -1 to 1, to the teammates.
    call_place=VECTOR,
    call_signals=(REAL, CALL_SIGNALS),
)

# A player's latest request for a weapon. It is remembered so as not to ask twice, since each request interrupts fire.
WEAPON_REQUEST = record(weapon=INT, again_at=REAL)


def new_orders(count: int) -> Array:
    """Create an array of orders that change nothing, to fill in and pass to a session's `step`.

    ```python
    orders = new_orders(2)
    orders["movement"][0] = Movement.FORWARD
    ```

    Args:
        count: The number of rows, which is one for each seat of the session.

    Returns:
        A NumPy structured array of zeros, with the fields of `Order`.
    """
    return np.zeros(count, ORDER)


@inner
def clear_order(order: Record) -> None:
    """Reset an order so that it changes nothing. Its points keep their old values, which are then unused."""
    order.movement = order.focus = order.trigger = order.aim = 0
    order.jump = order.dodge = order.crouch = order.walk = 0
    order.jump_force = order.jump_delay = 0.0
    order.change_weapon = order.call = False


@inner
def run_to(order: Record, first: Vec, second: Vec) -> None:
    """Order a run to `first` and then to `second`."""
    order.movement = Movement.TO.value
    put(order.first, first)
    put(order.second, second)


@inner
def face(order: Record, point: Vec) -> None:
    """Order the bot to look at a point."""
    order.focus = Focus.POINT.value
    put(order.focus_point, point)


@inner
def ask_for_weapon(request: Record, percept: Record, order: Record, weapon: int) -> None:
    """Order a change of weapon, unless the bot holds that weapon or has just asked for it.

    `request` is the bot's `WEAPON_REQUEST` record, which this function keeps up to date.
    """
    if weapon == percept.weapon or (weapon == request.weapon and percept.time < request.again_at):
        return
    order.change_weapon = True
    order.weapon = request.weapon = weapon
    request.again_at = percept.time + SWITCH_TIMEOUT
