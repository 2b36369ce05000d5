"""How long a user waits: for `--help`, for a first run that must compile the simulator, and for a later run."""

import subprocess
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.harness.catalogue import Benchmark, Figures
from benchmarks.harness.processes import NEATBOTS, child_environment, watched_run
from benchmarks.harness.setup import Setup
from benchmarks.harness.tables import Table
from benchmarks.harness.training import TINY_SETTINGS

TINY_FLAGS = [f"--set={key}={value}" for key, value in TINY_SETTINGS.items() if key != "generations"]


def measure(setup: Setup) -> Figures:
    """Run a plain `neatbots train` with an empty kernel cache, and then one generation with the filled cache."""
    one_generation = ["--generations", "1", *setup.size([], [*TINY_FLAGS, "--workers", "1"])]
    with TemporaryDirectory() as folder:
        cache = setup.size(Path(folder), None)  # The tiny mode keeps the usual cache, since compiling takes a minute.
        first_run = _train(setup.size([], one_generation), cache)
        second_run = _train(one_generation, cache)
    return {
        "help_seconds": median(_seconds_of_help() for _ in range(setup.size(5, 1))),
        "first_run": first_run,
        "second_run": {"first_generation_seconds": second_run["first_generation_seconds"]},
    }


def _seconds_of_help() -> float:
    began = time.perf_counter()
    subprocess.run([*NEATBOTS, "--help"], env=child_environment(), check=True, capture_output=True)
    return time.perf_counter() - began


def _train(flags: Sequence[str], cache: Path | None) -> Figures:
    """Run `neatbots train` in an empty folder, and return its times and the memory of its largest process."""
    with TemporaryDirectory() as folder:
        began = time.time()
        used = watched_run([*NEATBOTS, "train", *flags], Path(folder), child_environment(cache=cache))
        first_saved = min(file.stat().st_mtime for file in Path(folder).glob("runs/*/generations/*.json.gz"))
    return {
        "first_generation_seconds": first_saved - began,
        "seconds": used.seconds,
        "minutes": used.seconds / 60,
        "cpu_seconds": used.cpu_seconds,
        "cpu_minutes": used.cpu_seconds / 60,
        "largest_process_mb": used.largest_process_mb,
    }


def tables(figures: Figures) -> dict[str, Table]:
    """Make the table of waiting times."""
    first, second = figures["first_run"], figures["second_run"]
    rows = [
        ["`neatbots --help`", f"{figures['help_seconds']:.1f} s"],
        ["First run, until its first generation is saved", f"{first['first_generation_seconds']:.0f} s"],
        ["First run, to its end, by the clock", f"{first['seconds']:.0f} s"],
        ["First run, to its end, CPU time of all its processes", f"{first['cpu_seconds']:.0f} s"],
        ["First run, memory of its largest process", f"{first['largest_process_mb']:.0f} MB"],
        ["Second run, until its first generation is saved", f"{second['first_generation_seconds']:.0f} s"],
    ]
    return {"times": Table(["What", "Measured"], rows)}


BENCHMARK = Benchmark(
    summary="The time of `--help`, of a whole plain `neatbots train` with an empty cache, and of a second start.",
    measure=measure,
    tables=tables,
    needs_idle_machine=True,
)
