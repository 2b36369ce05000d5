"""Times the stages of training from outside, so that training itself carries no clocks.

Two kernels each do two stages. Now and then they are run again on copies, with and without one of the two, and their
time is divided in that proportion.
"""

import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any, Self

import numpy as np

from evolution.neat_optimiser import NeatOptimiser
from gamebots_client.kernels.records import Array
from gamebots_client.play.roster import Roster
from gamebots_sim import session
from gamebots_sim.perception.perceiving import perceive
from gamebots_sim.state.game import NO_MODE
from gamebots_sim.stepping.step import run_games
from motors import MotorBank
from neatbots.players.activation import Networks
from neatbots.players.hunter import Hunter
from neatbots.storage.run_folder import RunFolder
from sensors import SensorBank

SAMPLE_EVERY = 101  # calls
TIMED: dict[str, list[tuple[Any, str]]] = {
    "sight": [(session, "perceive")],
    "physics": [(session, "run_games"), (session, "obey_orders")],
    "sensors": [(SensorBank, "read")],
    "networks": [(Networks, "activate")],
    "motors": [(MotorBank, "drive")],
    "opponents": [(Hunter, "act")],
    "evolution": [(NeatOptimiser, "ask"), (NeatOptimiser, "tell")],
    "saving": [
        (NeatOptimiser, "state"),
        *[(RunFolder, f"write_{what}") for what in ("generation", "champion", "stats")],
    ],
}
PART_OF = {"rays": "sight", "weapons": "physics"}
ORDER = ("rays", "sight", "physics", "weapons", "sensors", "networks", "motors", "opponents", "evolution", "saving")


class StageTimer(ExitStack):
    def __enter__(self) -> Self:
        self.own_seconds, self._ticks, self._calls = 0.0, 0, defaultdict[str, int](int)
        self._seconds, self._with, self._without = (defaultdict[str, float](float) for _ in range(3))
        for stage, places in TIMED.items():
            for owner, name in places:
                self._replace(owner, name, self._timed(stage, name, getattr(owner, name)))
        decide = Roster.decide

        def count(roster: Roster, rows: Array) -> None:
            self._ticks += len(rows)
            decide(roster, rows)

        self._replace(Roster, "decide", count)
        return self

    def _replace(self, owner: Any, name: str, stand_in: Any) -> None:
        self.callback(setattr, owner, name, getattr(owner, name))
        setattr(owner, name, stand_in)

    def _timed(self, stage: str, name: str, function: Callable[..., Any]) -> Callable[..., Any]:
        samplers: dict[str, Callable[..., None]] = {"perceive": self._sample_rays, "run_games": self._sample_weapons}
        sample = samplers.get(name)
        clock = time.process_time if stage == "saving" else time.perf_counter  # saving also waits for the disk

        def timed(*arguments: Any) -> Any:
            self._calls[name] += 1
            if sample and self._calls[name] % SAMPLE_EVERY == 0:
                start = time.perf_counter()
                sample(*arguments)
                self.own_seconds += time.perf_counter() - start
            start = clock()
            result = function(*arguments)
            self._seconds[stage] += clock() - start
            return result

        return timed

    def _compare(self, part: str, run: Callable[[bool], float]) -> None:
        run(True)  # so that neither finds the caches cold
        self._without[part] += run(False)
        self._with[part] += run(True)

    def _sample_rays(self, games: Array, geometry: Any, *arrays: Array) -> None:
        def run(with_rays: bool) -> float:
            copies = games.copy(), geometry, *[array.copy() for array in arrays]
            copies[3]["ray_count"] *= with_rays
            return _time(perceive, *copies)

        self._compare("rays", run if arrays[1]["ray_count"].any() else lambda _: 1.0)

    def _sample_weapons(self, games: Array, geometry: Any, seconds: Array) -> None:
        def run(armed: bool) -> float:
            copy = games.copy()
            if not armed:
                copy["projectile_count"], copy["pawns"]["controller"]["trigger"], copy["pawns"]["arms"]["charging"] = (
                    0,
                    NO_MODE,
                    NO_MODE,
                )
            return _time(run_games, copy, geometry, seconds)

        self._compare("weapons", run)

    def costs(self, total_seconds: float) -> dict[str, float]:
        """In microseconds per decision of one bot."""
        seconds = dict(self._seconds)
        for part, whole in PART_OF.items():
            share = float(np.clip(1 - self._without[part] / self._with[part], 0, 1)) if self._with[part] else 0.0
            seconds[part], seconds[whole] = share * seconds[whole], (1 - share) * seconds[whole]
        costs = {stage: seconds.get(stage, 0.0) for stage in ORDER} | {
            "other": max(total_seconds - sum(seconds.values()), 0.0)
        }
        return {stage: 1e6 * cost / max(self._ticks, 1) for stage, cost in costs.items()}


def _time(function: Callable[..., Any], *arguments: Any) -> float:
    start = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - start
