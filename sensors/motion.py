"""Sensors of the bot's own motion, of ledges round it, and of the passing of time."""

import math
from functools import partial
from typing import Annotated

import numpy as np
from pydantic import Field

from gamebots_client.kernels.jit import kernel
from gamebots_client.kernels.records import Array
from gamebots_client.kernels.vectors import clamp, turned, vec
from gamebots_client.level.catalogue import RUN_SPEED
from gamebots_client.play.percepts import Ray
from sensors.bank import Reader, Sensor, SensorBank

LEDGE_YAWS = {"ahead": 0, "right": 90, "behind": 180, "left": -90}
LEDGE_PITCH = -25  # At this many degrees a ray meets a level floor after 104 UU, which is about one tick's run.
LEDGE_SPAN = (190.0, 400.0)  # A signal rises from 0 to 1 between these lengths of ray. Stairs stay under the first.


class Motion(Sensor, name="motion"):
    """Its velocity in its own frame, with 1 for a run, and whether it is rising or falling."""

    def signals(self) -> list[str]:
        return [f"motion.{name}" for name in ("ahead", "aside", "up", "airborne")]

    def reader(self, bank: SensorBank) -> Reader:
        return _read_motion


@kernel
def _read_motion(percepts: Array, rows: Array, out: Array) -> None:
    for row in rows:
        velocity = turned(vec(percepts[row].velocity), -percepts[row].yaw)
        for axis in range(3):
            out[row, axis] = clamp(velocity[axis] / RUN_SPEED, -2.0, 2.0)
        out[row, 3] = velocity[2] != 0


class Ledges(Sensor, name="ledges"):
    """Each signal is 0 where there is floor or wall a step away on that side, and 1 where there is a drop."""

    def signals(self) -> list[str]:
        return [f"ledge.{side}" for side in LEDGE_YAWS]

    def reader(self, bank: SensorBank) -> Reader:
        rays = [[Ray(math.radians(yaw), math.radians(LEDGE_PITCH), LEDGE_SPAN[1])] for yaw in LEDGE_YAWS.values()]
        return partial(_read_ledges, bank.need_ray_groups(rays))


@kernel
def _read_ledges(places: Array, percepts: Array, rows: Array, out: Array) -> None:
    near, far = LEDGE_SPAN
    for row in rows:
        for side in range(len(places)):
            out[row, side] = max((percepts[row].rays[places[side, 0]] - near) / (far - near), 0.0)


class Clocks(Sensor, name="clocks"):
    """A sine of the time for each period, by which a network can weave."""

    periods: tuple[Annotated[float, Field(ge=0.5, le=1000)], ...] = Field((1.3, 3.1), min_length=1)

    def signals(self) -> list[str]:
        return [f"clock.{period:g}" for period in self.periods]

    def reader(self, bank: SensorBank) -> Reader:
        return partial(_read_clocks, math.tau / np.array(self.periods))


@kernel
def _read_clocks(rates: Array, percepts: Array, rows: Array, out: Array) -> None:
    for row in rows:
        for signal in range(len(rates)):
            out[row, signal] = math.sin(percepts[row].time * rates[signal])
