"""Compares the presets that evolve a network by NEAT in four different ways."""

import neatbots
from benchmarks.harness.catalogue import Benchmark, Figures
from benchmarks.harness.evaluating import TINY_MATCHES, TINY_SECONDS
from benchmarks.harness.setup import Setup
from benchmarks.harness.tables import Table, with_interval
from benchmarks.harness.training import TINY_SETTINGS
from benchmarks.learning.comparisons import CONTRAST_HEADINGS, by_seed, comparison_figures, contrast_cells

PRESETS = ("reflex", "thesis", "rtneat", "curriculum")
SEEDS = 3
FOLDER = "presets"


def champion_of(setup: Setup, preset: str) -> neatbots.Bot:
    """Return the champion of a preset's first seed. It shares its run with the comparison, and trains it if need be."""
    run = setup.work / FOLDER / f"{preset}-seed0"
    settings = setup.size({}, TINY_SETTINGS)
    return neatbots.train(run, preset=preset, settings=settings, workers=setup.workers, progress=False).champion


def measure(setup: Setup) -> Figures:
    """Train each preset from three seeds, and play each champion against five Hunters."""
    result = neatbots.compare(
        PRESETS,
        seeds=setup.size(SEEDS, 1),
        out=setup.work / FOLDER,
        settings=setup.size({}, TINY_SETTINGS),
        matches=setup.size(30, TINY_MATCHES),
        seconds=setup.size(300.0, TINY_SECONDS),
        workers=setup.workers,
        progress=False,
    )
    figures = comparison_figures(result)
    for preset, runs in result.runs.items():
        figures[preset]["generations"] = neatbots.load_run(runs[0]).config.generations
    return figures


def tables(figures: Figures) -> dict[str, Table]:
    """Make a row for each preset."""
    rows = [
        [
            f"`{preset}`",
            f"{row['generations']:,}",
            with_interval(row["frag_ratio"]),
            by_seed(row),
            with_interval(row["frags_per_death"]),
            *contrast_cells(row["contrast"]),
        ]
        for preset, row in figures.items()
    ]
    headings = ["Preset", "Generations", "Frag ratio", "By seed", "Frags per death", *CONTRAST_HEADINGS]
    return {"strength": Table(headings, rows)}


BENCHMARK = Benchmark("How strong the champions of four presets are, from three seeds each.", measure, tables)
