"""How a run is getting on: what the dashboard shows, and `status.json` keeps for `neatbots status`."""

import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BaseModel, Field

from evolution.schemas import Count, Number
from neatbots.errors import NeatbotsError
from neatbots.files.writing import read_json, validated, write_json
from neatbots.runs.config.schema import Config
from neatbots.runs.generations import Generation, Stats
from neatbots.runs.run_folder import RunFolder
from neatbots.runs.stats_file import SHORT_WAIT
from neatbots.training.levels import level_names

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
    """The state of a run, for a display. It is kept up to date while the run trains, and is only to be read."""

    def __init__(self, run: Path, config: Config, stats: list[Stats]) -> None:
        self.run = run
        self.config = config
        self.stats = stats  # There is a row for each generation so far.
        self.target = config.generations
        self.scoreboard: list[dict[str, float]] = []  # The ids and scores of the newest generation's best.
        self.payoffs: dict[str, dict[str, float]] = {}  # These are a league's.
        self.health: Callable[[], list[dict[str, Any]]] = list  # This gives a row for each server.
        self.compares_scores = False  # The tests are against native bots, whose frags are unknown.
        self.seconds_per_generation: float | None = None
        self.saved_at: float | None = None  # This is a clock time, and is set only when read from a folder.
        self._ends: deque[float] = deque(maxlen=PACE_OVER + 1)

    @property
    def generation(self) -> int:
        return int(self.stats[-1]["generation"]) if self.stats else 0

    @property
    def levels(self) -> list[str]:
        return level_names(self.config)

    def show(self, newest: Generation) -> None:
        """Take the scoreboard and the payoffs from this generation."""
        self.scoreboard = [{"id": genome["id"], **genome["scores"]} for genome in newest.ranked()[:SCOREBOARD]]
        self.payoffs = newest.league_payoffs

    def time_generation(self) -> None:
        """Note that a generation has ended. The pace is taken between such ends, which leaves compiling out of it."""
        if self.generation - 1 == self.config.refinement.after:  # Refinement has another pace than evolution.
            self._ends.clear()
            self.seconds_per_generation = None
        self._ends.append(time.monotonic())
        if len(self._ends) > 1:
            self.seconds_per_generation = max(self._ends[-1] - self._ends[0], 1e-3) / (len(self._ends) - 1)

    def save(self) -> None:
        pace = self.seconds_per_generation
        with suppress(NeatbotsError):  # The status file is only a convenience.
            content = {"saved_at": time.time(), "seconds_per_generation": pace, "servers": self.health()}
            write_json(self.run / FILE, FORMAT, VERSION, content, lock_wait=SHORT_WAIT)

    @classmethod
    def read(cls, folder: RunFolder) -> Self:
        """Read the state of a run from its folder, in which another process may be training."""
        newest = folder.newest_generation(repair=False)
        monitor = cls(folder.path, folder.read_config(), folder.read_stats())
        if newest:
            monitor.show(newest)
        with suppress(NeatbotsError):
            saved = validated(folder.path / FILE, _StatusFile, read_json(folder.path / FILE, FORMAT, VERSION))
            monitor.saved_at = saved.saved_at
            monitor.seconds_per_generation = saved.seconds_per_generation
            monitor.health = lambda: [server.model_dump() for server in saved.servers]
        return monitor
