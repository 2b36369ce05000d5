"""Trains the bots that benchmarks measure. Each is trained once, timed, and kept in the work folder."""

import json
import shutil
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import neatbots
from benchmarks.harness.processes import cpu_seconds_with_children
from benchmarks.harness.setup import Setup

TINY_SETTINGS = {"generations": 2, "population.size": 12, "session.seconds": 5, "validation.every": 0}


@dataclass(frozen=True)
class TrainedRun:
    """A finished run, with what it cost.

    Attributes:
        folder: The run's folder.
        seconds: How long it took by the clock. That means something only if the machine was idle.
        cpu_seconds: The CPU time of all its processes.
    """

    folder: Path
    seconds: float
    cpu_seconds: float

    @property
    def champion(self) -> neatbots.Bot:
        """The run's best bot."""
        return neatbots.load_bot(self.folder)


def trained(
    setup: Setup,
    preset: str,
    seed: int = 0,
    *,
    name: str | None = None,
    settings: Mapping[str, Any] | None = None,
    tiny_settings: Mapping[str, Any] | None = None,
) -> TrainedRun:
    """Train a preset from a seed, unless the work folder has that run.

    Args:
        setup: Gives the work folder, the workers and the size.
        preset: The preset to train.
        seed: The run's seed.
        name: Names the run in place of the preset. A run with `settings` needs one.
        settings: What differs from the preset.
        tiny_settings: What the tiny mode must change besides `TINY_SETTINGS`.
    """
    chosen = dict(settings or {})
    if setup.tiny:
        chosen |= TINY_SETTINGS | dict(tiny_settings or {})

    def train(folder: Path) -> None:
        neatbots.train(folder, preset=preset, seed=seed, settings=chosen, workers=setup.workers, progress=False)

    return timed_run(setup.work / f"{name or preset}-seed{seed}", train)


def timed_run(folder: Path, train: Callable[[Path], object]) -> TrainedRun:
    """Have `train` fill a run's folder, unless that is done. An unfinished run begins again, to be timed whole."""
    timing = folder / "timing.json"
    if not timing.exists():
        shutil.rmtree(folder, ignore_errors=True)
        began = time.time()
        cpu_before = cpu_seconds_with_children()
        train(folder)
        cpu_seconds = cpu_seconds_with_children() - cpu_before
        cost = {"seconds": time.time() - began, "cpu_seconds": cpu_seconds}
        timing.write_text(json.dumps(cost))
    return TrainedRun(folder, **json.loads(timing.read_text()))
