"""Calls, by which a bot tells its teammates where it is, along with a few numbers called signals.

On a server, a call travels as a line of team chat: `nb`, then the three coordinates and the four signals as integers.
"""

import math
import re

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import Record
from gamebots_client.kernels.vectors import ZERO, Vec, clamp, length, offset, put, vec
from gamebots_client.play.percepts import CALL_SIGNALS, MAX_SEEN, NOBODY

LEVELS = 9  # A signal from -1 to 1 is sent as a whole number from -9 to 9.
BASE = 2 * LEVELS + 1
CALL_LIFE = 1.5  # A call is fresh for this many game seconds.
_CALL = re.compile(r"nb" + r" (-?[0-9]{1,6})" * 3 + r" (-?[0-9])" * CALL_SIGNALS)


@inner
def packed_signals(order: Record) -> int:
    """Pack an order's signals into the digits of one integer, rounded exactly as the chat text rounds them."""
    packed = 0
    for signal in range(CALL_SIGNALS):
        packed = packed * BASE + round(clamp(order.call_signals[signal], -1.0, 1.0) * LEVELS) + LEVELS
    return packed


@inner
def rounded_place(order: Record) -> Vec:
    """Return the place in an order's call, rounded to whole UU as in the chat text."""
    return float(round(order.call_place[0])), float(round(order.call_place[1])), float(round(order.call_place[2]))


def write_call(order: Record) -> str:
    """Format an order's call as a line of team chat."""
    return _chat_line(*order["call_place"], *order["call_signals"].clip(-1.0, 1.0) * LEVELS)


def call_text(place: Vec, packed: int) -> str:
    """Format a call's place and packed signals as a line of team chat. This undoes `read_call`."""
    return _chat_line(*place, *[packed // BASE**digit % BASE - LEVELS for digit in reversed(range(CALL_SIGNALS))])


def _chat_line(*numbers: float) -> str:
    return " ".join(["nb", *[str(round(float(number))) for number in numbers]])


def read_call(text: str) -> tuple[Vec, int] | None:
    """Parse a line of chat into a call's place and packed signals, or return None if it is not a call."""
    if not (found := _CALL.fullmatch(text)):
        return None
    x, y, z, *signals = map(int, found.groups())
    packed = sum((signal + LEVELS) * BASE**place for place, signal in enumerate(reversed(signals)))
    return (float(x), float(y), float(z)), packed


@inner
def note_call(percept: Record, caller: int, place: Vec, packed: int) -> None:
    """Store a teammate's call in a percept, replacing that teammate's previous call, or the oldest if it is full."""
    entry, oldest = percept.call_count, 0
    for index in range(percept.call_count):
        if percept.calls[index].id == caller:
            entry = index
        if percept.calls[index].time < percept.calls[oldest].time:
            oldest = index
    percept.call_count = min(max(percept.call_count, entry + 1), MAX_SEEN)
    call = percept.calls[entry if entry < MAX_SEEN else oldest]
    call.id, call.time = caller, percept.time
    put(call.location, place)
    for signal in range(CALL_SIGNALS - 1, -1, -1):
        call.signals[signal] = (packed % BASE - LEVELS) / LEVELS
        packed //= BASE


@inner
def is_fresh(percept: Record, call: Record) -> bool:
    """Return whether a call is recent enough to act on."""
    return bool(percept.time - call.time <= CALL_LIFE)


@inner
def loudest_call(percept: Record, signal: int) -> int:
    """Return the index in `calls` of the fresh call with the highest positive value of this signal, or NOBODY.

    The nearest caller wins a tie.
    """
    best, highest, least = NOBODY, 0.0, 0.0
    for index in range(percept.call_count):
        call = percept.calls[index]
        far = abs(call.location[0] - percept.location[0]) + abs(call.location[1] - percept.location[1])
        louder = call.signals[signal] > highest or (call.signals[signal] == highest and far < least)
        if louder and is_fresh(percept, call):
            best, highest, least = index, call.signals[signal], far
    return best


@inner
def nearest_company(percept: Record) -> tuple[float, Vec]:
    """Return the distance to, and the place of, the nearest teammate that is in view or has just called.

    The distance is infinite if there is no such teammate.
    """
    least, place = math.inf, ZERO
    for teammate in percept.teammates[: percept.teammate_count]:
        far = length(offset(percept.location, teammate.location))
        if far < least:
            least, place = far, vec(teammate.location)
    for call in percept.calls[: percept.call_count]:
        far = length(offset(percept.location, call.location))
        if far < least and is_fresh(percept, call):
            least, place = far, vec(call.location)
    return least, place
