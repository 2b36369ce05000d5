"""The progress of a run, which the dashboard shows and `status.json` keeps for `neatbots status`."""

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
PACE_OVER = 20  # The time per generation is averaged over this many generations.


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
    """The progress of a run, for a display. Training keeps it up to date, and others should only read it.

    Args:
        run: The run's folder.
        config: The run's configuration.
        stats: A row of statistics for each generation so far.

    Attributes:
        run: The run's folder.
        config: The run's configuration.
        stats: A row of statistics for each generation so far.
        target: The generation at which the run ends.
        scoreboard: The ids and scores of the newest generation's five best genomes.
        payoffs: During refinement, the totals of the games against each member of the league.
        health: A function that returns a row for each server, with its address, its state, and its numbers of played
            and spoiled matches.
        compares_scores: Whether the champion's tests compare scores instead of frags, since they are against native
            bots, whose frags are unknown.
        seconds_per_generation: The mean real time of the latest generations, or None until it is known.
        matches: For a run on servers, the count of this call's matches with the time that is left, as text. Otherwise
            it is empty.
        saved_at: When the status was last saved, as a Unix time. It is None unless this was read from a folder.
    """

    def __init__(self, run: Path, config: Config, stats: list[Stats]) -> None:
        self.run = run
        self.config = config
        self.stats = stats
        self.target = config.generations
        self.scoreboard: list[dict[str, float]] = []
        self.payoffs: dict[str, dict[str, float]] = {}
        self.health: Callable[[], list[dict[str, Any]]] = list
        self.compares_scores = False
        self.seconds_per_generation: float | None = None
        self.matches = ""
        self.saved_at: float | None = None
        self._ends: deque[float] = deque(maxlen=PACE_OVER + 1)

    @property
    def generation(self) -> int:
        """The number of the newest finished generation, or 0 before the first."""
        return int(self.stats[-1]["generation"]) if self.stats else 0

    @property
    def levels(self) -> list[str]:
        """The names of the levels that the run trains on."""
        return level_names(self.config)

    def show(self, newest: Generation) -> None:
        """Update the scoreboard and the payoffs.

        Args:
            newest: The generation that has just been played or read.
        """
        self.scoreboard = [{"id": genome["id"], **genome["scores"]} for genome in newest.ranked()[:SCOREBOARD]]
        self.payoffs = newest.league_payoffs

    def time_generation(self) -> None:
        """Note that a generation has ended. Timing from one end to the next leaves out the initial compiling."""
        if self.generation - 1 == self.config.refinement.after:  # Refinement runs at a different speed.
            self._ends.clear()
            self.seconds_per_generation = None
        self._ends.append(time.monotonic())
        if len(self._ends) > 1:
            self.seconds_per_generation = max(self._ends[-1] - self._ends[0], 1e-3) / (len(self._ends) - 1)

    def save(self) -> None:
        """Write `status.json`, and ignore any failure to do so."""
        pace = self.seconds_per_generation
        with suppress(NeatbotsError):  # The status file is only a convenience.
            content = {"saved_at": time.time(), "seconds_per_generation": pace, "servers": self.health()}
            write_json(self.run / FILE, FORMAT, VERSION, content, lock_wait=SHORT_WAIT)

    @classmethod
    def read(cls, folder: RunFolder) -> Self:
        """Read the progress of a run from its folder, in which another process may be training.

        Args:
            folder: The run's folder.

        Returns:
            The progress as it was last saved.

        Raises:
            NeatbotsError: If the run's files cannot be read.
        """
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
