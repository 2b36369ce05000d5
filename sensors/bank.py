"""The base class of sensors, and the bank that reads all of one player's sensors into a table of signals."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any, ClassVar

import numpy as np

from gamebots_client.documents.problems import suggest
from gamebots_client.kernels.records import Array
from gamebots_client.kernels.repeated import RepeatedCall, as_rows
from gamebots_client.level.navgraph import NavGraph
from gamebots_client.play.parts import Part, Workspace, signal_names
from gamebots_client.play.percepts import MAX_RAYS, Needs, Ray
from sensors.guard import GuardedReader

Reader = Callable[[Array, Array, Array], None]
"""The function that reads a sensor in each tick, called as `read(percepts, rows, out)`.

`percepts` has a `Percept` for each bot, and `rows` holds the indices of the bots to read. For each of those, the
function sets `out[row, k]` to the sensor's k-th signal. It may be compiled with Numba, but need not be.
"""


class Sensor(Part):
    """The base class of sensors, which turn a bot's percepts into some of its network's inputs.

    Subclass it with a `name`, as in `class Crowd(Sensor, name="crowd")`, and write `signals` and `reader`. A
    configuration can then list that name under `sensors`. The subclass's fields are its options.
    docs/how-to/add-your-own-parts.md has an example.
    """

    family: ClassVar[str] = "sensor"
    """The word by which messages call this kind of part."""
    catalogue: ClassVar[dict[str, Any]] = {}
    """Every registered sensor class, by its name."""

    def reader(self, bank: "SensorBank") -> Reader:
        """Set the sensor up for one player, and return the function that reads it in each tick.

        Args:
            bank: The player's bank. Ask it here for whatever the sensor needs, such as rays or memory.

        Returns:
            A `Reader`, which writes the signals into the table that it is given. It gets a copy of the percepts, and a
            signal that is NaN or infinite is replaced by 0, with a warning.
        """
        raise NotImplementedError


class SensorBank(Workspace):
    """All the sensors of one player, with the table of signals that they fill.

    One bank serves many bots at once, each in its own row. A sensor is handed the bank in `Sensor.reader`, where it
    asks for rays (`need_rays`), other costly percepts (`need`) and memory (`memory`).

    Args:
        sensors: The sensors, in the order of the network's inputs.
        graph: The level's nav graph.
        size: The number of rows.
        motor_names: The names of the network's outputs, for the sensors that read those back.
        besides: What another reader of the same percepts needs, or None if there is none. Its rays keep their indices.

    Attributes:
        names: The names of all the sensors' signals, in order.
        needs: The costly percepts that the sensors have asked for.
        signals: The latest signals, as `[row, signal]`. The table has one spare row and one spare column.
        motor_names: The names of the network's outputs.
        motor_signals: The network's latest outputs, laid out as `signals` is. The player writes them.
        rays_are_known: Whether the bank knows which signals depend on each ray. With a user's sensor it does not, so
            every ray is cast.

    Raises:
        ValueError: If two signals have the same name, or a sensor asks for something that it cannot have.
        PlayerError: If a user's `Sensor.reader` does not return a function.
    """

    def __init__(
        self,
        sensors: Sequence[Sensor],
        graph: NavGraph,
        size: int,
        motor_names: Sequence[str] = (),
        besides: Needs | None = None,
    ) -> None:
        super().__init__(graph, size)
        self.names = signal_names(sensors)
        self.needs = besides or Needs()
        self.signals = self.signal_table(self.names)
        self.motor_names = list(motor_names)
        self.motor_signals = self.signal_table(self.motor_names)  # The player leaves its last outputs here.
        ends = np.cumsum([len(sensor.signals()) for sensor in sensors])
        # Indexed as [ray, signal], and true where the signal depends on the ray.
        self._ray_signals = np.zeros((MAX_RAYS, len(self.names)), bool)
        self.rays_are_known = besides is None
        self._readers = []
        self._preparations: list[RepeatedCall] = []
        self._guards: list[GuardedReader] = []
        self._columns = np.arange(0)
        for sensor, end in zip(sensors, ends):
            self._columns = np.arange(end - len(sensor.signals()), end)  # The columns of the sensor being set up.
            out = self.signals[:, end - len(self._columns) : end]
            self._readers.append((RepeatedCall(self.reader_of(sensor)), out))
        for guard in self._guards:
            self.needs = guard.complete(self.needs)

    def reader_of(self, sensor: Sensor) -> Reader:
        """Set a sensor up with this bank. A sensor that wraps another, as `smoothed` does, calls this for that one.

        Args:
            sensor: The sensor to set up.

        Returns:
            Its reader. That of a user's sensor gets a copy of the percepts, and its signals are checked.

        Raises:
            PlayerError: If a user's `Sensor.reader` does not return a function.
        """
        reader = sensor.reader(self)
        if sensor.is_built_in():
            return reader
        self.rays_are_known = False
        guard = GuardedReader(sensor.label(), sensor.signals(), reader)
        self._guards.append(guard)
        return guard

    def prepare_with(self, prepare: Callable[[Array, Array], None]) -> None:
        """Have a function called in each tick before any sensor is read, to update a memory that several sensors share.

        Args:
            prepare: It is called as `prepare(percepts, rows)`, and must not change the percepts.
        """
        self._preparations.append(RepeatedCall(prepare))

    def need(self, **wanted: Any) -> None:
        """Ask for percepts that are costly, and so are left empty unless a player needs them.

        Args:
            **wanted: Any of `items=True`, `projectiles=True` and `noises=True`. For rays, use `need_rays`.

        Raises:
            ValueError: If `rays=` has more than 64 rays, or one whose angles or length are invalid.
        """
        for ray in wanted.get("rays", ()):
            if not all(map(math.isfinite, ray)) or ray.length < 0:
                raise ValueError(
                    f"a sensor asks for {ray}; its angles and length must be finite, and the length positive"
                )
        if len(wanted.get("rays", ())) > MAX_RAYS:
            raise ValueError(f"the sensors cast {len(wanted['rays'])} rays; the limit is {MAX_RAYS}")
        self.needs = replace(self.needs, **wanted)

    def need_rays(self, rays: Sequence[Ray]) -> Array:
        """Ask for rays to be cast in each tick. A ray that two sensors ask for is cast only once.

        Args:
            rays: Each ray's yaw from the bot's facing and its pitch, in radians, and its length in UU.

        Returns:
            The index of each ray in a percept's `rays`, which holds the distance that the ray travelled.

        Raises:
            ValueError: If a ray is invalid, or the sensors together ask for more than 64.
        """
        every = tuple(dict.fromkeys([*self.needs.rays, *rays]))
        self.need(rays=every)
        places = np.array([every.index(ray) for ray in rays], np.int64)
        self._ray_signals[places[:, None], self._columns] = True
        return places

    def need_ray_groups(self, groups: Sequence[Sequence[Ray]]) -> Array:
        """Ask for rays as `need_rays` does, for a sensor in which each signal reads its own group of rays.

        This lets training skip the rays of any signal that the network has no link from.

        Args:
            groups: The rays of each of the sensor's signals, in order. All groups have the same number of rays.

        Returns:
            The indices in a percept's `rays`, as `[signal, ray]`.

        Raises:
            ValueError: If a ray is invalid, or the sensors together ask for more than 64.
        """
        self.need(rays=tuple(dict.fromkeys(chain(self.needs.rays, *groups))))
        columns = self._columns
        places = []
        for number, group in enumerate(groups):
            self._columns = columns[number : number + 1]
            places.append(self.need_rays(group))
        self._columns = columns
        return np.array(places)

    def unread_rays(self, read_signals: Array) -> tuple[int, ...]:
        """Find the rays that need not be cast, since no signal that the network reads depends on them.

        Args:
            read_signals: The indices of the signals that the network has links from.

        Returns:
            Indices into `needs.rays`. There are none unless `rays_are_known` is true.
        """
        unread = ~self._ray_signals[: len(self.needs.rays), read_signals].any(axis=1)
        return tuple(np.flatnonzero(unread & self.rays_are_known).tolist())

    def motor_columns(self, names: Sequence[str]) -> Array:
        """Find some of the network's outputs in `motor_signals`, for a sensor that reads them back.

        Args:
            names: The names of motor signals.

        Returns:
            The column of each.

        Raises:
            ValueError: If no motor has one of these signals.
        """
        for name in names:
            if name not in self.motor_names:
                raise ValueError(
                    f"a sensor reads the motor signal {name!r}, which no motor has; {suggest(name, self.motor_names)}"
                )
        return np.array([self.motor_names.index(name) for name in names], np.int64)

    def read(self, percepts: Array, rows: Array) -> None:
        """Read every sensor for some of the bots, and store the results in `signals`.

        Args:
            percepts: A `Percept` for each row.
            rows: The indices of the rows to read.

        Raises:
            PlayerError: If a user's sensor returns its signals, where it should write them.
        """
        percepts, rows = percepts.ravel(), as_rows(rows)
        for preparation in self._preparations:
            preparation.call(percepts, rows)
        for reader, out in self._readers:
            reader.call(percepts, rows, out)
