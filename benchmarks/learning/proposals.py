"""Measures what each of the thesis's proposals adds to the preset `reflex`, or costs it.

Each file of `proposal_files/` is that preset with one change.
"""

from pathlib import Path

import neatbots
from benchmarks.harness.catalogue import Benchmark, Figures
from benchmarks.harness.evaluating import TINY_MATCHES, TINY_SECONDS
from benchmarks.harness.setup import Setup
from benchmarks.harness.tables import Table, with_interval
from benchmarks.harness.training import TINY_SETTINGS
from benchmarks.learning.comparisons import CONTRAST_HEADINGS, by_seed, comparison_figures, contrast_cells

FILES = Path(__file__).with_name("proposal_files")
BASELINE = "reflex"
SEEDS = 3
SHORT_BUDGET = {"generations": 30, "session.seconds": 30, "validation.every": 15}
CHANGES = {
    "archive": "An archive of champions, to breed from and to play against",
    "bleeding_arcs": "Enemy arcs that bleed into each other, in place of signed bearings",
    "circle_bearings": "The thesis's pickup directions, in place of the signed bearing of a route",
    "classic_neat": "NEAT's own crossover, and four species",
    "eighteen_genomes": "18 genomes, with as many matches in all",
    "enemy_arcs": "The thesis's enemy arcs, in place of signed bearings",
    "leaps": "Motors for the double jump and the dodge",
    "memory": "Decaying copies of signals, motor feedback, internal state and scent",
    "needs_and_boredom": "Fitness terms for being out of ammo, needed pickups, inventory and boredom",
    "no_elites": "No elitism",
    "no_facing": "No reward for facing the enemy",
    "no_pitch": "No pitch motor",
    "opposing_motors": "The thesis's opposing motors, in place of signed ones",
    "tactics": "High-level motors, in place of direct control",
    "terrain": "Area-averaged terrain rays and rear rays",
    "thesis_fitness": "The thesis's fitness",
}


def measure(setup: Setup) -> Figures:
    """Train the baseline and each change from three seeds, on a short budget."""
    result = neatbots.compare(
        [BASELINE, *sorted(FILES.glob("*.yaml"))],
        seeds=setup.size(SEEDS, 1),
        out=setup.work / "proposals",
        preset=BASELINE,
        settings=setup.size(SHORT_BUDGET, TINY_SETTINGS),
        matches=setup.size(20, TINY_MATCHES),
        seconds=setup.size(300.0, TINY_SECONDS),
        workers=setup.workers,
        progress=False,
    )
    return comparison_figures(result)


def tables(figures: Figures) -> dict[str, Table]:
    """Make a row for the baseline, and then one for each change, with the best first."""

    def cells(name: str) -> list[str]:
        row = figures[name]
        return [with_interval(row["frag_ratio"]), by_seed(row), *contrast_cells(row["contrast"])]

    changes = sorted(figures.keys() - {BASELINE}, key=lambda name: (-figures[name]["frag_ratio"][0], name))
    rows = [["None", "", *cells(BASELINE)], *([CHANGES[name], f"`{name}`", *cells(name)] for name in changes)]
    return {"changes": Table(["Change", "File", "Frag ratio", "By seed", *CONTRAST_HEADINGS], rows, label_columns=2)}


BENCHMARK = Benchmark("How fast the preset `reflex` learns with each of 16 changes.", measure, tables)
