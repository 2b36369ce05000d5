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
HEALTH_REACH = 2000.0  # In UU. A signal reaches 1 at this distance.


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
    """What kind of pickup is nearest, and whether it is in view.

    The sensor takes the nearest pickup in a straight line, among those that the bot believes to be there. All signals
    are 0 if there is none.

    Signals:
        item.visible (0 or 1): Whether it seems to be in view. This is an estimate: it lies within 45 degrees of ahead,
            and the path to it is nearly straight.
        item.health (0 or 1): Whether it is any kind of health.
        item.armor (0 or 1): Whether it is either of the shield packs.
        item.super_shield (0 or 1): Whether it is the big shield pack.
        item.weapon (0 or 1): Whether it is a weapon.
        item.udamage (0 or 1): Whether it is the double damage.

    Origin:
        UT^2.
    """

    def signals(self) -> list[str]:
        """Return the names of the six facts about the nearest pickup."""
        return [f"item.{name}" for name in ("visible", "health", "armor", "super_shield", "weapon", "udamage")]

    def reader(self, bank: SensorBank) -> Reader:
        """Ask which pickups are there, and return the reader."""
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
    """Where the nearest health pickup is, relative to the way that the bot faces.

    The sensor takes the nearest in a straight line, among those that the bot believes to be there. Each length is
    divided by 2,000 UU. If there is no such pickup, the distance is 1 and the other signals are 0.

    Signals:
        health_item.ahead (-1 to 1): How far ahead it is.
        health_item.right (-1 to 1): How far to the right it is.
        health_item.above (-1 to 1): How far above the bot it is.
        health_item.distance (0 to 1): Its distance.

    Origin:
        UT^2.
    """

    def signals(self) -> list[str]:
        """Return a name for each axis of the offset, and one for the distance."""
        return [f"health_item.{name}" for name in ("ahead", "right", "above", "distance")]

    def reader(self, bank: SensorBank) -> Reader:
        """Ask which pickups are there, and return the reader."""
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
