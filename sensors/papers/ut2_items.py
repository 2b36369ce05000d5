"""UT^2's sensors of the nearest item and the nearest health, among those that are believed to be there."""

from functools import partial

import numpy as np

from gamebots_client.behaviours.item_trips import NO_ITEM, seems_in_view
from gamebots_client.kernels.jit import inner, kernel
from gamebots_client.kernels.records import Array, Record
from gamebots_client.kernels.vectors import clamp, length, offset, turned
from gamebots_client.level.catalogue import PICKUP_NAMES, PICKUP_TABLE, Category
from gamebots_client.level.navgraph import Nav
from gamebots_client.play.percepts import item_is_there
from sensors.bank import Reader, Sensor, SensorBank

SUPER_SHIELD = PICKUP_NAMES.index("super_shield")
HEALTH_REACH = 2000.0  # A signal is full at this many UU.


@inner
def _nearest(nav: Nav, percept: Record, health_only: bool) -> int:
    best, least = NO_ITEM, np.inf
    for number in range(len(nav.items)):
        item = nav.items[number]
        is_wanted = not health_only or PICKUP_TABLE[item.pickup].category == Category.HEALTH
        if is_wanted and item_is_there(percept, number):
            distance = length(offset(percept.location, item.location))
            if distance < least:
                best, least = number, distance
    return best


class NearestItem(Sensor, name="nearest_item"):
    """Each signal is 1 or 0."""

    def signals(self) -> list[str]:
        return [f"item.{name}" for name in ("visible", "health", "armor", "super_shield", "weapon", "udamage")]

    def reader(self, bank: SensorBank) -> Reader:
        bank.need(items=True)
        return partial(_read_item, bank.nav)


@kernel
def _read_item(nav: Nav, percepts: Array, rows: Array, out: Array) -> None:
    for row in rows:
        out[row, :] = 0.0
        number = _nearest(nav, percepts[row], False)
        if number != NO_ITEM:
            pickup = nav.items[number].pickup
            category = PICKUP_TABLE[pickup].category
            out[row, 0] = seems_in_view(nav, percepts[row], number)
            out[row, 1] = category == Category.HEALTH
            out[row, 2] = category == Category.ARMOR
            out[row, 3] = pickup == SUPER_SHIELD
            out[row, 4] = category == Category.WEAPON
            out[row, 5] = category == Category.UDAMAGE


class NearestHealth(Sensor, name="nearest_health"):
    """In the bot's own frame. With none, the distance is 1 and the rest 0."""

    def signals(self) -> list[str]:
        return [f"health_item.{name}" for name in ("ahead", "right", "above", "distance")]

    def reader(self, bank: SensorBank) -> Reader:
        bank.need(items=True)
        return partial(_read_health, bank.nav)


@kernel
def _read_health(nav: Nav, percepts: Array, rows: Array, out: Array) -> None:
    for row in rows:
        percept = percepts[row]
        line = (0.0, 0.0, 0.0)
        distance = HEALTH_REACH
        number = _nearest(nav, percept, True)
        if number != NO_ITEM:
            line = turned(offset(percept.location, nav.items[number].location), -percept.yaw)
            distance = length(line)
        for signal, value in enumerate((line[0], line[1], line[2], distance)):
            out[row, signal] = clamp(value / HEALTH_REACH, -1.0, 1.0)
