"""Sensors that give a network memory: lagging or fading copies, its own outputs, and a trail of where it has been."""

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
SNIFF_DISTANCE = 400.0  # In UU.
SNIFF_YAWS = (0.0, -np.pi / 2, np.pi / 2)


class Smoothed(Sensor, name="smoothed"):
    """A copy of another sensor that follows it with a lag.

    Each signal is an exponential moving average, which lets a network without loops compare the present with the recent
    past. It starts afresh when the bot respawns.

    Signals:
        smoothed.SIGNAL (as the original): The average of the other sensor's signal SIGNAL.

    Attributes:
        of: The sensor to copy, written as in the list of sensors: a name, or a name with options.
        half_life: The time in which the copy closes half of its gap to the original, in game seconds.

    Origin:
        A proposal of the thesis.
    """

    of: PartSpec
    half_life: float = Field(0.5, gt=0)
    prefix: ClassVar[str] = "smoothed"

    @model_validator(mode="after")
    def _source_exists(self) -> Self:
        Sensor.named(self.of)
        return self

    def signals(self) -> list[str]:
        """Return the names of the other sensor's signals, each with this sensor's prefix."""
        return [f"{self.prefix}.{name}" for name in Sensor.named(self.of).signals()]

    def reader(self, bank: SensorBank) -> Reader:
        """Set up the other sensor with a table of its own, and return a reader that follows that table."""
        read_source = bank.reader_of(Sensor.named(self.of))
        columns = np.arange(len(self.signals()))
        source = bank.signal_table(self.signals())
        follow = partial(_follow, source, columns, bank.memory(CLOCK), self.half_life, self.prefix == "decaying")

        def read(percepts: Array, rows: Array, out: Array) -> None:
            read_source(percepts, rows, source[:, :-1])
            follow(percepts, rows, out)

        return read


class Decaying(Smoothed, name="decaying"):
    """A copy of another sensor that jumps up with it, and then fades slowly.

    It keeps a brief event, such as a glimpse of an enemy, in the network's inputs for a while. It starts afresh when
    the bot respawns.

    Signals:
        decaying.SIGNAL (as the original): The other sensor's signal SIGNAL, or the faded earlier value if that is
            further from 0.

    Attributes:
        half_life: The time in which a value fades by half, in game seconds.

    Origin:
        A proposal of the thesis.
    """

    half_life: float = Field(2.0, gt=0)
    prefix: ClassVar[str] = "decaying"


class Feedback(Sensor, name="feedback"):
    """The network's own outputs from the previous tick.

    With these a network can keep doing what it was doing, or alternate, without having loops of its own.

    Signals:
        last.SIGNAL (as the output): The previous value of the motor signal SIGNAL.

    Attributes:
        motors: The names of the motor signals to read back, such as `turn`. These are signals, not motors.
        half_life: Smooths the values as `smoothed` does, with this half-life in game seconds. With 0 they are exact.

    Origin:
        A proposal of the thesis.
    """

    motors: tuple[str, ...] = Field(min_length=1)
    half_life: float = Field(0.0, ge=0)

    def signals(self) -> list[str]:
        """Return a name for each motor signal that is read back."""
        return [f"last.{name}" for name in self.motors]

    def reader(self, bank: SensorBank) -> Reader:
        """Return a reader that follows the network's outputs. Raise ValueError if no motor has one of the signals."""
        columns = bank.motor_columns(self.motors)
        return partial(_follow, bank.motor_signals, columns, bank.memory(CLOCK), self.half_life, False)


class StateSensor(Sensor, name="state"):
    """Internal levels that the network itself raises, and that then fade.

    The levels have no fixed meaning: evolution may use them as moods or timers. The bot needs the `state` motor, with
    at least the same `count`. The levels start afresh when the bot respawns.

    Signals:
        state.N (as the output): The previous value of the motor signal `state.N`, or the faded earlier level if that is
            further from 0. N counts from 0.

    Attributes:
        count: The number of levels.
        half_life: The time in which a level fades by half, in game seconds.

    Origin:
        A proposal of the thesis.
    """

    count: int = Field(2, ge=1, le=64)
    half_life: float = Field(4.0, gt=0)

    def signals(self) -> list[str]:
        """Return a name for each level, which is the same as that of its motor signal."""
        return [f"state.{number}" for number in range(self.count)]

    def reader(self, bank: SensorBank) -> Reader:
        """Return a reader that holds the outputs' peaks. Raise ValueError if the `state` motor lacks a level."""
        columns = bank.motor_columns(self.signals())
        return partial(_follow, bank.motor_signals, columns, bank.memory(CLOCK), self.half_life, True)


@inner
def _share_kept(clock: Record, percept: Record, half_life: float) -> float:
    """Advance the clock, and return the share of the last tick's memory that is kept. A death clears it all."""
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
    """How recently the bot was at the places ahead of it and to each side.

    The bot leaves a fading trail on the nav points that it passes, so a network can prefer places where it has not
    been. Each signal reads the nav point nearest to a spot 400 UU away. It is 1 if the bot was there just now, and 0 if
    it never was. The trail outlasts a death, and no other bot can sense it.

    Signals:
        scent.ahead (0 to 1): The trail straight ahead.
        scent.left (0 to 1): The trail to the left.
        scent.right (0 to 1): The trail to the right.

    Attributes:
        half_life: The time in which the trail fades by half, in game seconds.

    Origin:
        A proposal of the thesis.
    """

    half_life: float = Field(20.0, gt=0)

    def signals(self) -> list[str]:
        """Return a name for each of the three directions."""
        return ["scent.ahead", "scent.left", "scent.right"]

    def reader(self, bank: SensorBank) -> Reader:
        """Return the reader, which remembers when each bot was last at each nav point."""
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
