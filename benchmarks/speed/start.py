"""How long a user waits: for `--help`, for a first run that must compile the simulator, and for a later run."""

import subprocess
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import psutil

from benchmarks.harness.catalogue import Benchmark, Figures
from benchmarks.harness.processes import MEGABYTE, NEATBOTS, child_environment, cpu_seconds_with_children
from benchmarks.harness.setup import Setup
from benchmarks.harness.tables import Table
from benchmarks.harness.training import TINY_SETTINGS

POLL_SECONDS = 0.2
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
    with TemporaryDirectory() as folder, Path(folder, "output.txt").open("w+", encoding="utf-8") as output:
        command = [*NEATBOTS, "train", *flags]
        environment = child_environment(cache=cache)
        most_memory = 0
        own_cpu_before = time.process_time()
        cpu_before = cpu_seconds_with_children()
        began = time.time()
        with subprocess.Popen(command, cwd=folder, env=environment, stdout=output, stderr=output) as process:
            while process.poll() is None:
                most_memory = max(most_memory, _largest_memory(process.pid))
                time.sleep(POLL_SECONDS)
        seconds = time.time() - began
        cpu_seconds = cpu_seconds_with_children() - cpu_before - (time.process_time() - own_cpu_before)
        if process.returncode:
            output.seek(0)
            raise RuntimeError(f"`neatbots train` failed:\n{output.read()}")
        first_saved = min(file.stat().st_mtime for file in Path(folder).glob("runs/*/generations/*.json.gz"))
    return {
        "first_generation_seconds": first_saved - began,
        "seconds": seconds,
        "minutes": seconds / 60,
        "cpu_seconds": cpu_seconds,
        "cpu_minutes": cpu_seconds / 60,
        "largest_process_mb": most_memory / MEGABYTE,
    }


def _largest_memory(pid: int) -> int:
    """Return the resident bytes of the largest among a process and its descendants, or 0 if one has just ended."""
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(pid)
        return max(part.memory_info().rss for part in (parent, *parent.children(recursive=True)))
    return 0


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
