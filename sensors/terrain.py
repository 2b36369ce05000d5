"""Sensors of walls and floors, by rays from the body's centre. A signal is 1 at touching and 0 at the ray's end."""

import math
from functools import partial
from typing import Annotated

import numpy as np
from pydantic import Field

from gamebots_client.kernels.jit import kernel
from gamebots_client.kernels.records import Array
from gamebots_client.play.percepts import Ray
from sensors.bank import Reader, Sensor, SensorBank

# These are degrees to the right.
Yaws = Annotated[tuple[Annotated[float, Field(ge=-180, le=180)], ...], Field(min_length=1)]
Pitches = Annotated[tuple[Annotated[float, Field(ge=-90, le=90)], ...], Field(min_length=1)]  # These are degrees up.


class TerrainRays(Sensor, name="terrain_rays"):
    yaws: Yaws = (-80, -60, -40, -20, 0, 20, 40, 60, 80)
    pitches: Pitches = (0, -10, -30)
    length: float = Field(1000.0, ge=1, le=20000)

    def signals(self) -> list[str]:
        return [f"ray.{yaw:g}.{pitch:g}" for pitch in self.pitches for yaw in self.yaws]

    def groups(self) -> list[list[tuple[float, float]]]:
        """Returns, for each signal, the yaw and pitch of the rays that it averages."""
        return [[(yaw, pitch)] for pitch in self.pitches for yaw in self.yaws]

    def reader(self, bank: SensorBank) -> Reader:
        groups = [
            [Ray(math.radians(yaw), math.radians(pitch), self.length) for yaw, pitch in group]
            for group in self.groups()
        ]
        return partial(_read, bank.need_ray_groups(groups), self.length)


class RearRays(TerrainRays, name="rear_rays"):
    yaws: Yaws = (-135, 180, 135)
    pitches: Pitches = (0,)


class TerrainAreas(TerrainRays, name="terrain_areas"):
    """The mean of a small fan of rays around each yaw, which leaves fewer blind spots per signal."""

    yaws: Yaws = (-60, 0, 60)
    pitches: Pitches = (0, -10)
    width: float = Field(40.0, gt=0, le=180)

    def signals(self) -> list[str]:
        return [f"area.{yaw:g}" for yaw in self.yaws]

    def groups(self) -> list[list[tuple[float, float]]]:
        across = np.linspace(-self.width / 2, self.width / 2, 3)
        return [[(yaw + float(aside), pitch) for aside in across for pitch in self.pitches] for yaw in self.yaws]


class WallsNear(Sensor, name="walls_near"):
    """1 where a level ray to that side meets the level, and otherwise 0."""

    length: float = Field(300.0, ge=1, le=20000)  # This is about one dodge.

    def signals(self) -> list[str]:
        return ["wall.left", "wall.right", "wall.back"]

    def reader(self, bank: SensorBank) -> Reader:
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
