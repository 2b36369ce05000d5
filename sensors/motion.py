"""Sensors of the bot's own motion, of ledges around it, and of the passing of time."""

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
LEDGE_PITCH = -25  # In degrees. Such a ray meets a level floor after 104 UU, which is about one tick's run.
# In UU. A signal rises from 0 to 1 between these ray lengths. On stairs a ray is shorter than the first.
LEDGE_SPAN = (190.0, 400.0)


class Motion(Sensor, name="motion"):
    """The bot's own velocity, relative to the way that it faces.

    A speed of 1 is running speed, 440 UU/s.

    Signals:
        motion.ahead (-2 to 2): The speed forwards.
        motion.aside (-2 to 2): The speed to the right.
        motion.up (-2 to 2): The speed upwards.
        motion.airborne (0 or 1): Whether the bot is rising or falling, which is taken to mean that it is in the air.

    Origin:
        Ours.
    """

    def signals(self) -> list[str]:
        """Return a name for each axis of the velocity, and one for being in the air."""
        return [f"motion.{name}" for name in ("ahead", "aside", "up", "airborne")]

    def reader(self, bank: SensorBank) -> Reader:
        """Return the reader, which needs no memory or costly percepts."""
        return _read_motion


@kernel
def _read_motion(percepts: Array, rows: Array, out: Array) -> None:
    for row in rows:
        velocity = turned(vec(percepts[row].velocity), -percepts[row].yaw)
        for axis in range(3):
            out[row, axis] = clamp(velocity[axis] / RUN_SPEED, -2.0, 2.0)
        out[row, 3] = velocity[2] != 0


class Ledges(Sensor, name="ledges"):
    """Whether there is a drop one step away, on each of four sides.

    Each signal comes from one ray, cast 25 degrees below level. It is 0 if the ray meets a floor, stairs or a wall
    within 190 UU, and rises to 1 if the ray meets nothing within 400 UU.

    Signals:
        ledge.ahead (0 to 1): The drop ahead.
        ledge.right (0 to 1): The drop to the right.
        ledge.behind (0 to 1): The drop behind.
        ledge.left (0 to 1): The drop to the left.

    Origin:
        Ours.
    """

    def signals(self) -> list[str]:
        """Return a name for each side, clockwise from ahead."""
        return [f"ledge.{side}" for side in LEDGE_YAWS]

    def reader(self, bank: SensorBank) -> Reader:
        """Ask for a downward ray on each side, and return the reader."""
        rays = [[Ray(math.radians(yaw), math.radians(LEDGE_PITCH), LEDGE_SPAN[1])] for yaw in LEDGE_YAWS.values()]
        return partial(_read_ledges, bank.need_ray_groups(rays))


@kernel
def _read_ledges(places: Array, percepts: Array, rows: Array, out: Array) -> None:
    near, far = LEDGE_SPAN
    for row in rows:
        for side in range(len(places)):
            out[row, side] = max((percepts[row].rays[places[side, 0]] - near) / (far - near), 0.0)


class Clocks(Sensor, name="clocks"):
    """Sine waves of the game time.

    They give a network without loops a rhythm. For example, a link from a clock to `strafe` makes the bot weave.

    Signals:
        clock.PERIOD (-1 to 1): A sine wave that repeats every PERIOD seconds, as in `clock.1.3`.

    Attributes:
        periods: The period of each wave, in game seconds.

    Origin:
        Ours.
    """

    periods: tuple[Annotated[float, Field(ge=0.5, le=1000)], ...] = Field((1.3, 3.1), min_length=1)

    def signals(self) -> list[str]:
        """Return a name for each period."""
        return [f"clock.{period:g}" for period in self.periods]

    def reader(self, bank: SensorBank) -> Reader:
        """Return the reader, with each period converted to radians a second."""
        return partial(_read_clocks, math.tau / np.array(self.periods))


@kernel
def _read_clocks(rates: Array, percepts: Array, rows: Array, out: Array) -> None:
    for row in rows:
        for signal in range(len(rates)):
            out[row, signal] = math.sin(percepts[row].time * rates[signal])
