"""How a run is getting on: what the dashboard shows, and `status.json` keeps for `neatbots status`."""

import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BaseModel, Field

from evolution.optimiser import Genome
from evolution.schemas import Count, Number
from neatbots.errors import NeatbotsError
from neatbots.files.writing import read_json, validated, write_json
from neatbots.runs.config.schema import Config
from neatbots.runs.generations import Stats
from neatbots.runs.run_folder import RunFolder
from neatbots.runs.stats_file import SHORT_WAIT

FORMAT, VERSION, FILE = "neatbots status", 1, "status.json"
SCOREBOARD = 5
PACE_OVER = 20  # The pace is taken over this many generations.


class _Server(BaseModel):
    address: str
    state: str
    played: Count
    spoiled: Count


class _StatusFile(BaseModel):
    saved_at: Annotated[Number, Field(ge=0, lt=1e11)]
    seconds_per_generation: Annotated[Number, Field(ge=1e-6, lt=1e7)] | None
    servers: list[_Server]


class Monitor:
    def __init__(self) -> None:
        self.stats: list[Stats] = []
        self.target = 0
        self.refined_after: int | None = None  # Refinement has another pace than the evolution before it.
        self.scoreboard: list[dict[str, float]] = []
        self.payoffs: dict[str, dict[str, float]] = {}  # These are a league's.
        self.health: Callable[[], list[dict[str, Any]]] = list
        self.seconds_per_generation: float | None = None
        self.saved_at: float | None = None  # This is a clock time, and is set only when read from a folder.
        self._ends: deque[float] = deque(maxlen=PACE_OVER + 1)

    @property
    def generation(self) -> int:
        return int(self.stats[-1]["generation"]) if self.stats else 0

    def begin(self, stats: list[Stats], config: Config, health: Callable[[], list[dict[str, Any]]]) -> None:
        self.stats, self.target, self.health = stats, config.generations, health
        self.refined_after = config.refinement.after

    def note(self, ranked: list[Genome]) -> None:
        """The pace is taken between the ends of generations, which leaves compiling out of it."""
        self.scoreboard = [{"id": genome["id"], **genome["scores"]} for genome in ranked[:SCOREBOARD]]
        if self.generation - 1 == self.refined_after:
            self._ends.clear()
            self.seconds_per_generation = None
        self._ends.append(time.monotonic())
        if len(self._ends) > 1:
            self.seconds_per_generation = max(self._ends[-1] - self._ends[0], 1e-3) / (len(self._ends) - 1)

    def save(self, run: Path) -> None:
        with suppress(NeatbotsError):  # The status file is only a convenience.
            content = {
                "saved_at": time.time(),
                "seconds_per_generation": self.seconds_per_generation,
                "servers": self.health(),
            }
            write_json(run / FILE, FORMAT, VERSION, content, lock_wait=SHORT_WAIT)

    @classmethod
    def read(cls, folder: RunFolder) -> Self:
        monitor, newest = cls(), folder.newest_generation(repair=False)
        monitor.begin(folder.read_stats(), folder.read_config(), list)
        monitor.note(newest.ranked() if newest else [])
        monitor.payoffs = newest.league_payoffs if newest else {}
        with suppress(NeatbotsError):
            saved = validated(folder.path / FILE, _StatusFile, read_json(folder.path / FILE, FORMAT, VERSION))
            monitor.saved_at, monitor.seconds_per_generation = saved.saved_at, saved.seconds_per_generation
            monitor.health = lambda: [server.model_dump() for server in saved.servers]
        return monitor
