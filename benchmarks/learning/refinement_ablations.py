"""Measures what each part of refinement adds, by refining the default bot briefly without it."""

from pathlib import Path
from typing import Any

import neatbots
from benchmarks.harness.catalogue import Benchmark, Figures
from benchmarks.harness.setup import Setup
from benchmarks.harness.tables import Table
from benchmarks.harness.training import timed_run
from benchmarks.learning.main_runs import TINY_REFINEMENT, default_runs
from benchmarks.learning.strength import strength_of, strength_table

GENERATIONS = 8  # This is a tenth of the league's refinement.
UPDATES_PER_GENERATION = 14
VARIANTS: dict[str, dict[str, Any]] = {
    "whole_league": {},
    "only_hunter": {"refinement.opponents": ["hunter"], "refinement.past_selves": 0},
    "no_added_parts": {"refinement.sensors": [], "refinement.motors": []},
}
LABELS = {
    "no_refinement": "No refinement",
    "whole_league": "With every part",
    "only_hunter": "Only `hunter` to play against",
    "no_added_parts": "No added sensors or motors",
    "no_evolution": "No evolution before it",
}


def refined(setup: Setup, name: str, bot: neatbots.Bot, generations: int, settings: dict[str, Any]) -> neatbots.Bot:
    """Refine a bot in the run of this name, unless that is done. The learning rate cools over these generations."""
    settings = {"refinement.ppo.cooling": UPDATES_PER_GENERATION * generations, "validation.every": 0} | settings
    if setup.tiny:
        generations = 1
        settings |= TINY_REFINEMENT

    def refine(folder: Path) -> None:
        neatbots.refine(
            bot, run=folder, generations=generations, settings=settings, workers=setup.workers, progress=False
        )

    return timed_run(setup.work / name, refine).champion


def measure(setup: Setup) -> Figures:
    """Refine the first seed's default bot in each way, and also the same bot with none of its evolved links."""
    evolved = default_runs(setup, 1)[0].champion
    unlinked = evolved.changed(genome=evolved.player["genome"] | {"links": []})
    bots = {"no_refinement": evolved}
    for name, settings in VARIANTS.items():
        bots[name] = refined(setup, name, evolved, GENERATIONS, settings)
    bots["no_evolution"] = refined(setup, "no_evolution", neatbots.Bot("unlinked", unlinked.player), GENERATIONS, {})
    return {name: strength_of(setup, [bot]) for name, bot in bots.items()}


def tables(figures: Figures) -> dict[str, Table]:
    """Make a row for each variant."""
    return {"variants": strength_table("Refinement", LABELS, figures)}


BENCHMARK = Benchmark("What the opponents, the added signals and evolution add to a short refinement.", measure, tables)
