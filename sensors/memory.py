"""Sensors that give a network a past: copies that lag or fade, its own outputs, and a scent of where it has been."""

from functools import partial
from typing import ClassVar, Self

import numpy as np
from pydantic import Field, model_validator

from gamebots_client.kernels.jit import inner, kernel
from gamebots_client.kernels.records import INT, REAL, Array, Record, record
from gamebots_client.kernels.vectors import along, facing, vec
from gamebots_client.level.navgraph import Nav, nearest_point
from gamebots_client.play.parts import PartSpec
from sensors.bank import Reader, Sensor, SensorBank

CLOCK = record(time=REAL, life=INT)
SNIFF_DISTANCE = 400.0  # This is in UU.
SNIFF_YAWS = (0.0, -np.pi / 2, np.pi / 2)


class Smoothed(Sensor, name="smoothed"):
    """A copy of another sensor that closes half of its gap to it in each `half_life`."""

    of: PartSpec
    half_life: float = Field(0.5, gt=0)  # This is in game seconds.
    prefix: ClassVar[str] = "smoothed"

    @model_validator(mode="after")
    def _source_exists(self) -> Self:
        Sensor.named(self.of)
        return self

    def signals(self) -> list[str]:
        return [f"{self.prefix}.{name}" for name in Sensor.named(self.of).signals()]

    def reader(self, bank: SensorBank) -> Reader:
        sensor = Sensor.named(self.of)
        read_source = sensor.reader(bank)
        if not sensor.is_built_in():
            bank.rays_are_known = False
        columns = np.arange(len(self.signals()))
        source = bank.signal_table(self.signals())
        follow = partial(_follow, source, columns, bank.memory(CLOCK), self.half_life, self.prefix == "decaying")

        def read(percepts: Array, rows: Array, out: Array) -> None:
            read_source(percepts, rows, source[:, :-1])
            follow(percepts, rows, out)

        return read


class Decaying(Smoothed, name="decaying"):
    """A copy that rises at once with another sensor, and then fades."""

    half_life: float = Field(2.0, gt=0)
    prefix: ClassVar[str] = "decaying"


class Feedback(Sensor, name="feedback"):
    """The network's own last outputs, smoothed if there is a `half_life`."""

    motors: tuple[str, ...] = Field(min_length=1)
    half_life: float = Field(0.0, ge=0)

    def signals(self) -> list[str]:
        return [f"last.{name}" for name in self.motors]

    def reader(self, bank: SensorBank) -> Reader:
        columns = bank.motor_columns(self.motors)
        return partial(_follow, bank.motor_signals, columns, bank.memory(CLOCK), self.half_life, False)


class StateSensor(Sensor, name="state"):
    """Levels that the network raises through the `state` motor, and that then fade."""

    count: int = Field(2, ge=1, le=64)
    half_life: float = Field(4.0, gt=0)

    def signals(self) -> list[str]:
        return [f"state.{number}" for number in range(self.count)]

    def reader(self, bank: SensorBank) -> Reader:
        columns = bank.motor_columns(self.signals())
        return partial(_follow, bank.motor_signals, columns, bank.memory(CLOCK), self.half_life, True)


@inner
def _share_kept(clock: Record, percept: Record, half_life: float) -> float:
    """Returns the share that is kept of the last tick's memory. Nothing outlasts a death."""
    kept = 0.5 ** ((percept.time - clock.time) / half_life) if clock.life == percept.life and half_life > 0 else 0.0
    clock.time = percept.time
    clock.life = percept.life
    return kept


@kernel
def _follow(
    source: Array,
    columns: Array,
    clocks: Array,
    half_life: float,
    holds_peaks: bool,
    percepts: Array,
    rows: Array,
    out: Array,
) -> None:
    for row in rows:
        kept = _share_kept(clocks[row], percepts[row], half_life)
        for signal in range(len(columns)):
            old = out[row, signal] * kept
            new = source[row, columns[signal]]
            if holds_peaks:
                out[row, signal] = new if abs(new) >= abs(old) else old
            else:
                out[row, signal] = old + new * (1.0 - kept)


class Scent(Sensor, name="scent"):
    """How lately the bot was at the nav points ahead of it and to each side: 1 just now, fading to 0."""

    half_life: float = Field(20.0, gt=0)

    def signals(self) -> list[str]:
        return ["scent.ahead", "scent.left", "scent.right"]

    def reader(self, bank: SensorBank) -> Reader:
        return partial(_read_scent, bank.nav, bank.memory(REAL, len(bank.nav.points)), self.half_life)


@kernel
def _read_scent(nav: Nav, visits: Array, half_life: float, percepts: Array, rows: Array, out: Array) -> None:
    for row in rows:
        percept = percepts[row]
        for signal, yaw in enumerate(SNIFF_YAWS):
            place = along(vec(percept.location), facing(percept.yaw + yaw, 0.0), SNIFF_DISTANCE)
            visit = visits[row, nearest_point(nav, place, percept.nav_point)]
            out[row, signal] = 0.5 ** ((percept.time - visit) / half_life) if visit > 0 else 0.0
        visits[row, percept.nav_point] = percept.time
