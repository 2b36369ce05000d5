"""The thesis's sensor of the path to each kind of pickup."""

from functools import partial
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from gamebots_client.behaviours.nearest_items import NEAREST_ITEMS, find_nearest_items, point_of_rank
from gamebots_client.behaviours.pathing import next_point
from gamebots_client.documents.problems import one_of
from gamebots_client.kernels.jit import inner, kernel
from gamebots_client.kernels.records import REAL, Array, Record, record
from gamebots_client.kernels.vectors import TURN, Vec, clamp, length, offset
from gamebots_client.level.catalogue import PICKUP_NAMES, WEAPON_NAMES
from gamebots_client.level.navgraph import NO_POINT, Nav, path_length
from gamebots_client.play.percepts import bearing_to
from gamebots_client.play.units import FULL_TURN
from sensors.bank import Reader, Sensor, SensorBank

THESIS_PICKUPS = (
    *("health", "mini_health", "super_health", "super_shield", "udamage", "assault_ammo", "assault_grenades"),
    *("bio_ammo", "flak_ammo", "lightning_ammo", "link_ammo", "minigun_ammo", "redeemer_ammo", "shock_ammo"),
    *WEAPON_NAMES,
)
# The thesis tracks two kinds that are not pickups of their own. Grenades come in the Assault Rifle's ammo pack, and
# Redeemer ammo is never placed in a level, so it gets a number that no item has.
NUMBERS = {name: number for number, name in enumerate(PICKUP_NAMES)}
NUMBERS |= {"assault_grenades": NUMBERS["assault_ammo"], "redeemer_ammo": len(PICKUP_NAMES)}
# The line from a bot to a nav point, and the bot's yaw, with the length and the signal that they last gave.
FIRST_STEP = record(x=REAL, y=REAL, z=REAL, yaw=REAL, length=REAL, angle=REAL)


class PickupPaths(Sensor, name="pickup_paths"):
    """The direction and the nearness of each kind of pickup, along the nav graph.

    For each kind, the sensor takes the nearest pickup that the bot believes to be there, and finds the shortest path to
    it. The direction is that of the path's second nav point, since the first is the one nearest to the bot. Both
    signals are 0 if there is no such pickup.

    Signals:
        direction.PICKUP (0 to 1): With `bearing: circle`, the direction as a share of a whole circle, clockwise from
            straight ahead.
        bearing.PICKUP (-1 to 1): With `bearing: signed`, the direction as a signed angle, which can be linked straight
            to the `turn` motor.
        nearness.PICKUP (0 to 1): 1 - (path length / `reach`)².

    Attributes:
        pickups: The kinds to track. The default is the thesis's 26 kinds; it proposes adding `rocket_ammo` and
            `shield`. Two of the 26 are not pickups of their own: `assault_grenades` repeats `assault_ammo`, and
            `redeemer_ammo` is always 0.
        bearing: How a direction is encoded. `circle` jumps from 1 to 0 straight ahead, and `signed` does not.
        reach: The path length at which the nearness falls to 0, in UU.

    Scripted:
        The paths come from a shortest-path search. The network decides whether to follow one.

    Origin:
        The thesis's system. `bearing: signed` is a proposal of the thesis.
    """

    pickups: tuple[Annotated[str, one_of("pickup", NUMBERS)], ...] = Field(THESIS_PICKUPS, min_length=1)
    bearing: Literal["circle", "signed"] = "circle"
    reach: float = Field(10000.0, gt=0)

    def signals(self) -> list[str]:
        """Return a name for the direction of each kind, and then for the nearness of each."""
        angle = "direction" if self.bearing == "circle" else "bearing"
        return [f"{what}.{name}" for what in (angle, "nearness") for name in self.pickups]

    def reader(self, bank: SensorBank) -> Reader:
        """Ask which pickups are there, and return the reader."""
        bank.need(items=True)
        kinds = np.array([NUMBERS[name] for name in self.pickups], np.int64)
        work = np.zeros(1, NEAREST_ITEMS), np.zeros(len(bank.nav.points), FIRST_STEP)
        return partial(_read, bank.nav, kinds, *work, self.bearing == "signed", self.reach)


@kernel
def _read(
    nav: Nav,
    kinds: Array,
    ranks: Array,
    steps: Array,
    signed: bool,
    reach: float,
    percepts: Array,
    rows: Array,
    out: Array,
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
                step = steps[np.uint32(second)]
                _measure_step(step, offset(percept.location, nav.points[second].location), percept, signed)
                angle = step.angle
                nearness = max(1.0 - ((step.length + path_length(nav, second, goal)) / reach) ** 2, 0.0)
            out[row, signal] = angle
            out[row, len(kinds) + signal] = nearness


@inner
def _measure_step(step: Record, line: Vec, percept: Record, signed: bool) -> None:
    """Bring a FIRST_STEP up to date. Many paths begin with the same step, so it often is already."""
    if (step.x == line[0]) & (step.y == line[1]) & (step.z == line[2]) & (step.yaw == percept.yaw):
        return
    step.x, step.y, step.z = line
    step.yaw, step.length = percept.yaw, length(line)
    angle = bearing_to(percept, line)
    # Using `%` instead of this sum makes the kernel a fifth slower.
    step.angle = clamp(angle / FULL_TURN, -1.0, 1.0) if signed else angle / TURN + (angle < 0)
