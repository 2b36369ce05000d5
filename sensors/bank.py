"""What a sensor is, and a bank of them that fills one table of signals."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any, ClassVar

import numpy as np

from gamebots_client.documents.problems import suggest
from gamebots_client.kernels.records import Array
from gamebots_client.level.navgraph import NavGraph
from gamebots_client.play.parts import Part, Workspace, signal_names
from gamebots_client.play.percepts import MAX_RAYS, Needs, Ray
from sensors.guard import GuardedReader

# Given the percepts, the rows to read and a table `out`, sets out[row, k] to the row's k-th signal.
Reader = Callable[[Array, Array, Array], None]


class Sensor(Part):
    """Turns percepts into some of a network's inputs. A subclass writes `signals` and `reader`."""

    family: ClassVar[str] = "sensor"
    catalogue: ClassVar[dict[str, Any]] = {}

    def reader(self, bank: "SensorBank") -> Reader:
        """Ask the bank for what is needed, such as rays or memory, and return the function that reads."""
        raise NotImplementedError


class SensorBank(Workspace):
    """All the sensors of one player, for all its rows."""

    def __init__(
        self,
        sensors: Sequence[Sensor],
        graph: NavGraph,
        size: int,
        motor_names: Sequence[str] = (),
        besides: Needs | None = None,
    ) -> None:
        """`besides` is what another reader of the same percepts needs. Its rays keep their places."""
        super().__init__(graph, size)
        self.names = signal_names(sensors)
        self.needs = besides or Needs()
        self.signals = self.signal_table(self.names)
        self.motor_names = list(motor_names)
        self.motor_signals = self.signal_table(self.motor_names)  # The player leaves its last outputs here.
        ends = np.cumsum([len(sensor.signals()) for sensor in sensors])
        # There is a row for each ray, which says what signals depend on it.
        self._ray_signals = np.zeros((MAX_RAYS, len(self.names)), bool)
        self.rays_are_known = besides is None and all(sensor.is_built_in() for sensor in sensors)
        self._readers = []
        self._columns = np.arange(0)
        for sensor, end in zip(sensors, ends):
            self._columns = np.arange(end - len(sensor.signals()), end)  # These belong to the sensor being set up.
            self._readers.append((self._reader_of(sensor), self.signals[:, end - len(self._columns) : end]))
        for reader, _ in self._readers:
            if isinstance(reader, GuardedReader):
                self.needs = reader.complete(self.needs)

    def _reader_of(self, sensor: Sensor) -> Reader:
        reader = sensor.reader(self)
        return reader if sensor.is_built_in() else GuardedReader(sensor.label(), sensor.signals(), reader)

    def need(self, **wanted: Any) -> None:
        """Have the percepts named as in `Needs` filled."""
        for ray in wanted.get("rays", ()):
            if not all(map(math.isfinite, ray)) or ray.length < 0:
                raise ValueError(
                    f"a sensor asks for {ray}; its angles and length must be finite, and the length positive"
                )
        if len(wanted.get("rays", ())) > MAX_RAYS:
            raise ValueError(f"the sensors cast {len(wanted['rays'])} rays; the limit is {MAX_RAYS}")
        self.needs = replace(self.needs, **wanted)

    def need_rays(self, rays: Sequence[Ray]) -> Array:
        """Returns their places in a percept's `rays`. A ray that two sensors ask for is cast once."""
        every = tuple(dict.fromkeys([*self.needs.rays, *rays]))
        self.need(rays=every)
        places = np.array([every.index(ray) for ray in rays], np.int64)
        self._ray_signals[places[:, None], self._columns] = True
        return places

    def need_ray_groups(self, groups: Sequence[Sequence[Ray]]) -> Array:
        """`need_rays` for a sensor each of whose signals reads one of these groups. Their places come in rows."""
        self.need(rays=tuple(dict.fromkeys(chain(self.needs.rays, *groups))))
        columns = self._columns
        places = []
        for number, group in enumerate(groups):
            self._columns = columns[number : number + 1]
            places.append(self.need_rays(group))
        self._columns = columns
        return np.array(places)

    def unread_rays(self, read_signals: Array) -> tuple[int, ...]:
        """The places of the rays on which none of these signals depends."""
        unread = ~self._ray_signals[: len(self.needs.rays), read_signals].any(axis=1)
        return tuple(np.flatnonzero(unread & self.rays_are_known).tolist())

    def motor_columns(self, names: Sequence[str]) -> Array:
        for name in names:
            if name not in self.motor_names:
                raise ValueError(
                    f"a sensor reads the motor signal {name!r}, which no motor has; {suggest(name, self.motor_names)}"
                )
        return np.array([self.motor_names.index(name) for name in names], np.int64)

    def read(self, percepts: Array, rows: Array) -> None:
        for reader, out in self._readers:
            reader(percepts, rows, out)
