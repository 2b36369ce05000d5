"""Checks that stand between a user's code and the kernels, which trust whatever is in their arrays."""

import functools
import logging
import math

import numpy as np

from gamebots_client.errors import PlayerError
from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import Array, Record
from gamebots_client.play.orders import Aim, Focus, Leap, Movement, Switch, Trigger
from gamebots_client.protocol.fields import LARGEST

CHOICES = {
    "movement": Movement, "focus": Focus, "trigger": Trigger, "aim": Aim,
    "jump": Leap, "dodge": Leap, "crouch": Switch, "walk": Switch,
}  # fmt: skip
POINTS = ("first", "second", "focus_point", "aim_point")
# `_check` returns an index into this tuple.
CHECKED = (*CHOICES, *POINTS, "jump_force", "jump_delay", "dodge_angle", "call_place", "call_signals")
_CHOICE_COUNTS = tuple(len(kind) for kind in CHOICES.values())
FINE = -1  # Returned in place of a field's index when every field is valid.


@functools.cache
def warn_once(text: str) -> None:
    """Log a warning, unless this process has already logged the same text."""
    logging.getLogger(__name__).warning("%s", text)


class ScratchCopy:
    """A reusable copy of an array to hand to a user's code, so that whatever that code writes affects nobody else."""

    def __init__(self) -> None:
        self._copy = np.zeros(0)

    def of(self, table: Array, rows: Array) -> Array:
        """Return the copy of `table`, with only `rows` brought up to date.

        Rows are copied as raw bytes, which is many times faster than copying field by field.
        """
        if self._copy.shape != table.shape or self._copy.dtype != table.dtype:
            self._copy = np.zeros(table.shape, table.dtype)
        whole_rows = np.dtype((np.void, table.itemsize))
        self._copy.view(whole_rows)[rows] = table.view(whole_rows)[rows]
        return self._copy


def refusal(who: str, field: str, value: object) -> PlayerError:
    """Build the error for an order's field that `who` set to an invalid value. The message lists what is allowed."""
    allowed = f"finite, and within {LARGEST:g} of zero"
    if kind := CHOICES.get(field):
        allowed = "one of " + ", ".join(f"{kind.__name__}.{choice.name}" for choice in kind)
    return PlayerError(f"{who} set {field} to {value}; it must be {allowed}")


def order_refusal(orders: Array, row: int, field: int, name: str) -> PlayerError:
    """Build the error for the row and the field that `first_fault` found. `name` is the bot's name."""
    return refusal(f"in its order, the bot {name!r}", CHECKED[field], orders[CHECKED[field]][row])


@inner
def first_fault(orders: Array, rows: Array) -> tuple[int, int]:
    """Find the first order that no command could express.

    Returns:
        Its row, and the index in CHECKED of the invalid field. The index is FINE if every order is valid.
    """
    for row in rows:
        field = _check(orders[row])
        if field != FINE:
            return row, field
    return 0, FINE


@inner
def _size(point: Array, used: bool) -> float:
    """Return a point's largest coordinate in size, or NaN. An unused point may hold anything, and gives zero."""
    if not used:
        return 0.0
    return math.nan if math.isnan(point[0] + point[1] + point[2]) else max(abs(point[0]), abs(point[1]), abs(point[2]))


@inner
def _signal_size(order: Record) -> float:
    size = 0.0
    for signal in order.call_signals:
        size += abs(signal)
    return size


@inner
def _check(order: Record) -> int:
    choices = (order.movement, order.focus, order.trigger, order.aim, order.jump, order.dodge, order.crouch, order.walk)
    for field in range(len(choices)):
        if not 0 <= choices[field] < _CHOICE_COUNTS[field]:
            return field
    sizes = (
        _size(order.first, order.movement == Movement.TO),
        _size(order.second, order.movement == Movement.TO),
        _size(order.focus_point, order.focus == Focus.POINT),
        _size(order.aim_point, order.aim != Aim.KEEP),
        abs(order.jump_force),
        abs(order.jump_delay),
        abs(order.dodge_angle) if order.dodge != Leap.NONE else 0.0,
        _size(order.call_place, order.call),
        _signal_size(order) if order.call else 0.0,
    )
    for field in range(len(sizes)):
        if not sizes[field] <= LARGEST:  # NaN fails this too.
            return len(choices) + field
    return FINE
