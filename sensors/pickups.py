"""Sensors of the way to each kind of pickup, along the nav graph, as in the thesis."""

from functools import partial
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from gamebots_client.behaviours.nearest_items import NEAREST_ITEMS, find_nearest_items, point_of_rank
from gamebots_client.behaviours.pathing import next_point, path_length
from gamebots_client.documents.problems import one_of
from gamebots_client.kernels.jit import kernel
from gamebots_client.kernels.records import Array
from gamebots_client.kernels.vectors import TURN, clamp, length, offset
from gamebots_client.level.catalogue import PICKUP_NAMES, WEAPON_NAMES
from gamebots_client.level.navgraph import NO_POINT, Nav
from gamebots_client.play.percepts import bearing_to
from gamebots_client.play.units import FULL_TURN
from sensors.bank import Reader, Sensor, SensorBank

THESIS_PICKUPS = (
    *("health", "mini_health", "super_health", "super_shield", "udamage", "assault_ammo", "assault_grenades"),
    *("bio_ammo", "flak_ammo", "lightning_ammo", "link_ammo", "minigun_ammo", "redeemer_ammo", "shock_ammo"),
    *WEAPON_NAMES,
)
# The thesis tracks two kinds that are no pickup of their own: grenades come with bullets, and warheads never lie about.
NUMBERS = {name: number for number, name in enumerate(PICKUP_NAMES)}
NUMBERS |= {"assault_grenades": NUMBERS["assault_ammo"], "redeemer_ammo": len(PICKUP_NAMES)}


class PickupPaths(Sensor, name="pickup_paths"):
    """For the nearest of each kind that is believed to be there: the direction of the path's second point, and
    1 - (path length / reach)². Both are zero where there is none."""

    pickups: tuple[Annotated[str, one_of("pickup", NUMBERS)], ...] = Field(THESIS_PICKUPS, min_length=1)
    # A bearing runs from 0 to 1 clockwise from ahead, or is signed and in the turn motor's units.
    bearing: Literal["circle", "signed"] = "circle"
    reach: float = Field(10000.0, gt=0)

    def signals(self) -> list[str]:
        angle = "direction" if self.bearing == "circle" else "bearing"
        return [f"{what}.{name}" for what in (angle, "nearness") for name in self.pickups]

    def reader(self, bank: SensorBank) -> Reader:
        bank.need(items=True)
        kinds = np.array([NUMBERS[name] for name in self.pickups], np.int64)
        ranks = np.zeros(1, NEAREST_ITEMS)
        return partial(_read, bank.nav, kinds, ranks, self.bearing == "signed", self.reach)


@kernel
def _read(
    nav: Nav, kinds: Array, ranks: Array, signed: bool, reach: float, percepts: Array, rows: Array, out: Array
) -> None:
    for row in rows:
        percept = percepts[row]
        find_nearest_items(nav, percept, ranks[0])
        for signal in range(len(kinds)):
            goal = point_of_rank(nav, ranks[0, kinds[signal]])
            angle = 0.0
            nearness = 0.0
            if goal != NO_POINT:
                second = next_point(nav, percept.nav_point, goal)
                line = offset(percept.location, nav.points[second].location)
                angle = bearing_to(percept, line)
                # A remainder in place of this sum makes this kernel a fifth slower.
                angle = clamp(angle / FULL_TURN, -1.0, 1.0) if signed else angle / TURN + (angle < 0)
                nearness = max(1.0 - ((length(line) + path_length(nav, second, goal)) / reach) ** 2, 0.0)
            out[row, signal] = angle
            out[row, len(kinds) + signal] = nearness
