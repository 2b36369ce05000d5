"""Times the stages of training by wrapping their functions, so that training itself needs no timing code.

Two of the kernels each do two stages at once: perception includes rays, and physics includes weapons. To split their
time, an occasional call is repeated on copies of its data, with and without the inner stage.
"""

import time
from collections import Counter, defaultdict
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any, Self

import numpy as np

from evolution.neat_optimiser import NeatOptimiser
from gamebots_client.kernels.records import Array
from gamebots_client.play.roster import Roster
from gamebots_sim import profiling, simulation
from motors import MotorBank
from neatbots.players.activation import Networks
from neatbots.players.hunter import Hunter
from neatbots.runs.run_folder import RunFolder
from sensors import SensorBank

SAMPLE_EVERY = 101  # One call in this many is sampled.
WRITERS = ("write_generation", "write_champion", "write_stats")
TIMED: dict[str, list[tuple[Any, str]]] = {
    "sight": [(simulation, "perceive")],
    "physics": [(simulation, "run_games")],
    "sensors": [(SensorBank, "read")],
    "networks": [(Networks, "activate")],
    "motors": [(MotorBank, "drive")],
    "opponents": [(Hunter, "act")],
    "evolution": [(NeatOptimiser, name) for name in ("ask_for", "breed", "tell")],
    "saving": [(NeatOptimiser, "state"), *[(RunFolder, name) for name in WRITERS]],
}
# For each stage that contains another: the inner stage, and the function that times the kernel with or without it.
SAMPLERS: dict[str, tuple[str, Callable[..., float]]] = {
    "sight": ("rays", profiling.time_perception),
    "physics": ("weapons", profiling.time_physics),
}
ORDER = ("rays", "sight", "physics", "weapons", "sensors", "networks", "motors", "opponents", "evolution", "saving")


class StageTimer(ExitStack):
    """A context manager that replaces the functions in `TIMED` with timed ones until its block ends."""

    def __enter__(self) -> Self:
        self.own_seconds = 0.0  # The time spent on sampling, which is not part of training.
        self._ticks = 0
        self._calls = Counter[str]()
        self._seconds = defaultdict[str, float](float)
        self._with = defaultdict[str, float](float)
        self._without = defaultdict[str, float](float)
        for stage, places in TIMED.items():
            for owner, name in places:
                self._replace(owner, name, self._timed(stage, getattr(owner, name)))
        open_tick = Roster.open_tick

        def count(roster: Roster, rows: Array) -> None:
            self._ticks += len(rows)
            open_tick(roster, rows)

        self._replace(Roster, "open_tick", count)
        return self

    def _replace(self, owner: Any, name: str, stand_in: Any) -> None:
        self.callback(setattr, owner, name, getattr(owner, name))
        setattr(owner, name, stand_in)

    def _timed(self, stage: str, function: Callable[..., Any]) -> Callable[..., Any]:
        clock = time.process_time if stage == "saving" else time.perf_counter  # Saving also waits for the disk.

        def timed(*arguments: Any) -> Any:
            self._calls[stage] += 1
            if stage in SAMPLERS and self._calls[stage] % SAMPLE_EVERY == 0:
                start = time.perf_counter()
                self._compare(*SAMPLERS[stage], arguments)
                self.own_seconds += time.perf_counter() - start
            start = clock()
            result = function(*arguments)
            self._seconds[stage] += clock() - start
            return result

        return timed

    def _compare(self, part: str, run: Callable[..., float], arguments: tuple[Any, ...]) -> None:
        run(True, *arguments)  # Warm the processor's caches, so that the next two runs are comparable.
        self._without[part] += run(False, *arguments)
        self._with[part] += run(True, *arguments)

    def costs(self, total_seconds: float) -> dict[str, float]:
        """Return each stage's cost in microseconds for one decision of one bot. "other" is the rest of the total."""
        seconds = dict(self._seconds)
        for whole, (part, _) in SAMPLERS.items():
            share = float(np.clip(1 - self._without[part] / self._with[part], 0, 1)) if self._with[part] else 0.0
            seconds[part] = share * seconds[whole]
            seconds[whole] *= 1 - share
        costs = {stage: seconds.get(stage, 0.0) for stage in ORDER}
        costs["other"] = max(total_seconds - sum(seconds.values()), 0.0)
        return {stage: 1e6 * cost / max(self._ticks, 1) for stage, cost in costs.items()}
