"""Where training's time goes: what each kind of work costs in one decision of one bot, by `neatbots bench`."""

from typing import Any

import neatbots
from benchmarks.harness.catalogue import Benchmark, Figures
from benchmarks.harness.processes import in_fresh_process, memory_mb
from benchmarks.harness.setup import Setup
from benchmarks.harness.tables import Table

LABELS = {
    "thesis_asbestos": "`thesis`, DM-Asbestos",
    "thesis_training_day": "`thesis`, DM-TrainingDay",
    "reflex_foundry": "`reflex`, DM-Foundry",
}
WHOLE_RUN = {
    "game_seconds_per_cpu_second": ("Game seconds per CPU second", ",.0f"),
    "shots": ("Shots per genome and match", ".1f"),
    "deaths": ("Deaths per genome and match", ".1f"),
    "memory_mb": ("Memory at the end, MB", ".0f"),
}


def measure(setup: Setup) -> Figures:
    """Time three short runs, each alone in a process."""
    runs = {
        "thesis_asbestos": ("thesis", setup.real_level("DM-Asbestos"), 20),
        "thesis_training_day": ("thesis", setup.real_level("DM-TrainingDay"), 20),
        "reflex_foundry": ("reflex", "DM-Foundry", 10),
    }
    settings = {"population.size": 12, "session.seconds": 5} if setup.tiny else {}
    figures = {}
    for key in setup.size(list(runs), ["reflex_foundry"]):
        preset, level, generations = runs[key]
        figures[key] = in_fresh_process(_bench, preset, level, setup.size(generations, 2), settings)
    return figures


def _bench(preset: str, level: str, generations: int, settings: dict[str, Any]) -> Figures:
    speed = neatbots.bench(preset=preset, map=level, generations=generations, settings=settings, progress=False)
    return {
        "generations": speed.generations,
        "game_seconds_per_cpu_second": speed.game_seconds_per_cpu_second,
        "shots": speed.shots,
        "deaths": speed.deaths,
        "memory_mb": memory_mb(),  # On Linux, `peak_memory_mb` is never below that of the process that started this.
        "microseconds": speed.microseconds_per_bot_tick,
    }


def tables(figures: Figures) -> dict[str, Table]:
    """Make one table, with a column for each run."""
    runs = list(figures.values())
    rows = [[label, *[format(run[key], spec) for run in runs]] for key, (label, spec) in WHOLE_RUN.items()]
    for stage in runs[0]["microseconds"]:
        rows.append([f"{stage.capitalize()}, µs", *[f"{run['microseconds'][stage]:.1f}" for run in runs]])
    return {"costs": Table(["Measure", *[LABELS[key] for key in figures]], rows)}


BENCHMARK = Benchmark(
    summary="The microseconds that rays, physics, networks and the rest take in one decision of one bot.",
    measure=measure,
    tables=tables,
    flags="--levels FOLDER",
    needs_idle_machine=True,  # `bench` times each kind of work by the clock.
)
