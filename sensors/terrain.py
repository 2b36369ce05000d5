"""Sensors that find walls and floors by casting rays from the centre of the bot's body."""

import math
from functools import partial
from typing import Annotated

import numpy as np
from pydantic import Field

from gamebots_client.kernels.jit import kernel
from gamebots_client.kernels.records import Array
from gamebots_client.play.percepts import Ray
from sensors.bank import Reader, Sensor, SensorBank

# Yaws are in degrees to the right of the facing, and pitches in degrees above level.
Yaws = Annotated[tuple[Annotated[float, Field(ge=-180, le=180)], ...], Field(min_length=1)]
Pitches = Annotated[tuple[Annotated[float, Field(ge=-90, le=90)], ...], Field(min_length=1)]


class TerrainRays(Sensor, name="terrain_rays"):
    """The nearness of walls and floors along a fan of rays.

    One ray is cast from the centre of the bot's body for each pair of a yaw and a pitch, which makes 27 by default. The
    level rays find walls, and the downward ones find steps and drops.

    Signals:
        ray.YAW.PITCH (0 to 1): 1 - distance / `length` along the ray with these angles, as in `ray.-20.0`. It is 1 at
            touching, and 0 if the ray meets nothing.

    Attributes:
        yaws: The rays' directions, in degrees to the right of the bot's facing.
        pitches: The rays' slopes, in degrees above level.
        length: The length of each ray, in UU.

    Origin:
        The thesis's system.
    """

    yaws: Yaws = (-80, -60, -40, -20, 0, 20, 40, 60, 80)
    pitches: Pitches = (0, -10, -30)
    length: float = Field(1000.0, ge=1, le=20000)

    def signals(self) -> list[str]:
        """Return a name for each ray, with all the yaws of one pitch together."""
        return [f"ray.{yaw:g}.{pitch:g}" for pitch in self.pitches for yaw in self.yaws]

    def groups(self) -> list[list[tuple[float, float]]]:
        """Return, for each signal, the yaw and pitch in degrees of each ray that it averages."""
        return [[(yaw, pitch)] for pitch in self.pitches for yaw in self.yaws]

    def reader(self, bank: SensorBank) -> Reader:
        """Ask for each signal's rays, and return the reader, which averages them."""
        groups = [
            [Ray(math.radians(yaw), math.radians(pitch), self.length) for yaw, pitch in group]
            for group in self.groups()
        ]
        return partial(_read, bank.need_ray_groups(groups), self.length)


class RearRays(TerrainRays, name="rear_rays"):
    """The nearness of walls behind the bot.

    It is `terrain_rays` with other defaults: three level rays that point backwards, for a bot that retreats while it
    fights.

    Signals:
        ray.YAW.PITCH (0 to 1): 1 - distance / `length` along the ray with these angles, as in `ray.180.0`.

    Origin:
        A proposal of the thesis.
    """

    yaws: Yaws = (-135, 180, 135)
    pitches: Pitches = (0,)


class TerrainAreas(TerrainRays, name="terrain_areas"):
    """The mean nearness of walls and floors in a few wide areas.

    Each signal averages a small fan of rays: three across the area's width, at each pitch. That leaves fewer blind
    spots for each signal than single rays do.

    Signals:
        area.YAW (0 to 1): The mean of 1 - distance / `length` over the fan around this yaw, as in `area.-60`.

    Attributes:
        yaws: The centre of each area, in degrees to the right of the bot's facing.
        width: The angle from one side of an area to the other, in degrees.

    Origin:
        A proposal of the thesis.
    """

    yaws: Yaws = (-60, 0, 60)
    pitches: Pitches = (0, -10)
    width: float = Field(40.0, gt=0, le=180)

    def signals(self) -> list[str]:
        """Return a name for each area."""
        return [f"area.{yaw:g}" for yaw in self.yaws]

    def groups(self) -> list[list[tuple[float, float]]]:
        """Return, for each area, the yaw and pitch in degrees of each ray in its fan."""
        across = np.linspace(-self.width / 2, self.width / 2, 3)
        return [[(yaw + float(aside), pitch) for aside in across for pitch in self.pitches] for yaw in self.yaws]


class WallsNear(Sensor, name="walls_near"):
    """Whether a wall is near on the left, on the right and behind.

    These are the three inputs of the rule table that tells the `dodger` motor which way to dodge. Each comes from one
    level ray.

    Signals:
        wall.left (0 or 1): Whether there is a wall within `length` to the left.
        wall.right (0 or 1): The same to the right.
        wall.back (0 or 1): The same behind.

    Attributes:
        length: The length of each ray, in UU. The default is about as far as one dodge goes.

    Origin:
        The dodge paper.
    """

    length: float = Field(300.0, ge=1, le=20000)

    def signals(self) -> list[str]:
        """Return a name for each of the three sides."""
        return ["wall.left", "wall.right", "wall.back"]

    def reader(self, bank: SensorBank) -> Reader:
        """Ask for a level ray on each of those sides, and return the reader."""
        rays = bank.need_rays([Ray(math.radians(yaw), 0.0, self.length) for yaw in (-90, 90, 180)])

        def read(percepts: Array, rows: Array, out: Array) -> None:
            out[rows, :] = percepts["rays"][rows[:, None], rays] < self.length

        return read


@kernel
def _read(groups: Array, reach: float, percepts: Array, rows: Array, out: Array) -> None:
    for row in rows:
        for signal in range(len(groups)):
            total = 0.0
            for ray in groups[signal]:
                total += percepts[row].rays[ray]
            out[row, signal] = 1.0 - total / (reach * groups.shape[1])
