"""Measures what species, hidden nodes and recurrence each add to the preset `marathon`, by training without each."""

from typing import Any

from benchmarks.harness.catalogue import Benchmark, Figures
from benchmarks.harness.setup import Setup
from benchmarks.harness.tables import Table
from benchmarks.learning.main_runs import marathon_runs
from benchmarks.learning.marathon import SHARED_ROWS, main_figures
from benchmarks.learning.spreads import spread_text, spreads_of

VARIANTS: dict[str, dict[str, Any]] = {
    "marathon": {},
    "one_species": {"neat.target_species": 1},
    "no_hidden_nodes": {"neat.add_node_rate": 0},
    "no_recurrence": {"neat.recurrent": False},
}
LABELS = {
    "marathon": "`marathon`",
    "one_species": "With one species",
    "no_hidden_nodes": "Without hidden nodes, and so without loops",
    "no_recurrence": "Without recurrence",
}


def measure(setup: Setup) -> Figures:
    """Train three seeds of each variant, and play them against `native7`."""
    return {
        name: spreads_of([main_figures(setup, run) for run in marathon_runs(setup, name, settings)])
        for name, settings in VARIANTS.items()
    }


def tables(figures: Figures) -> dict[str, Table]:
    """Make a row for each variant."""
    rows = [
        [LABELS[name], *(spread_text(spreads[key], row.decimals, row.scale) for key, row in SHARED_ROWS.items())]
        for name, spreads in figures.items()
    ]
    return {"variants": Table(["Bot", *(row.label for row in SHARED_ROWS.values())], rows)}


BENCHMARK = Benchmark("What species, hidden nodes and recurrence each add to the marathon.", measure, tables)
