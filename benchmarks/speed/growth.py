"""Whether training's cost and memory grow with the size of the population or the length of the run."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import neatbots
from benchmarks.harness.catalogue import Benchmark, Figures
from benchmarks.harness.processes import MEGABYTE, in_fresh_process, memory_mb
from benchmarks.harness.setup import Setup
from benchmarks.harness.tables import Table
from benchmarks.harness.training import TINY_SETTINGS
from neatbots.training.monitor import Monitor

CASES = ("usual_population", "large_population", "short_run", "long_run")


class Reading(NamedTuple):
    """What a run had used by the end of one generation."""

    generation: int
    genomes: int
    matches: float
    cpu_seconds: float
    memory_mb: float


def measure(setup: Setup) -> Figures:
    """Train `reflex` with a tenfold population, and then for a tenfold length. Each run has a process of its own."""
    common: dict[str, Any] = setup.size({}, TINY_SETTINGS) | {"validation.every": 0}
    figures: Figures = {}
    with TemporaryDirectory() as folder:
        for key, size in {"usual_population": setup.size(240, 6), "large_population": setup.size(2400, 60)}.items():
            settings = common | {"generations": 4, "population.size": size}
            figures[key] = _cost(in_fresh_process(_train, Path(folder, key), settings))
        run = Path(folder, "long_run")
        readings = in_fresh_process(_train, run, common | {"generations": setup.size(300, 20)})
        figures["short_run"] = _cost(readings[: len(readings) // 10])
        figures["long_run"] = _cost(readings)
        figures["disk_mb"] = sum(file.stat().st_size for file in run.rglob("*") if file.is_file()) / MEGABYTE
        return figures | _cost_of_report(run)


def _train(folder: Path, settings: dict[str, Any]) -> list[Reading]:
    readings = []

    def read(monitor: Monitor) -> None:
        if monitor.generation:
            matches = sum(row["game_seconds"] for row in monitor.stats) / monitor.config.session.seconds
            genomes = monitor.config.population.size
            readings.append(Reading(monitor.generation, genomes, matches, time.process_time(), memory_mb()))

    neatbots.train(folder, preset="reflex", settings=settings, on_progress=read, progress=False)
    return readings


def _cost(readings: list[Reading]) -> Figures:
    """Sum up a run from the end of its first generation, which leaves out loading the kernels and the level."""
    first, last = readings[0], readings[-1]
    return {
        "genomes": last.genomes,
        "generations": last.generation,
        "cpu_ms_per_match": 1000 * (last.cpu_seconds - first.cpu_seconds) / (last.matches - first.matches),
        "memory_mb": last.memory_mb,
    }


def _cost_of_report(run: Path) -> Figures:
    began = time.process_time()
    page = neatbots.report(run, progress=False).page
    return {"report_cpu_seconds": time.process_time() - began, "report_mb": page.stat().st_size / MEGABYTE}


def tables(figures: Figures) -> dict[str, Table]:
    """Make the table of the runs' costs, and that of the long run's files."""
    costs = [
        [f"{one['genomes']:,}", one["generations"], f"{one['cpu_ms_per_match']:.1f}", f"{one['memory_mb']:.0f}"]
        for one in (figures[key] for key in CASES)
    ]
    files = [
        ["Its folder, MB", f"{figures['disk_mb']:.0f}"],
        ["Building its report, CPU seconds", f"{figures['report_cpu_seconds']:.0f}"],
        ["Its report, MB", f"{figures['report_mb']:.1f}"],
    ]
    return {
        "costs": Table(["Genomes", "Generations", "CPU time per match, ms", "Memory at the end, MB"], costs, 0),
        "files": Table([f"The run of {figures['long_run']['generations']} generations", "Measured"], files),
    }


BENCHMARK = Benchmark(
    summary="The CPU time per match and the memory of a tenfold population, and of a tenfold longer run.",
    measure=measure,
    tables=tables,
)
