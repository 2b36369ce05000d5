"""Measures how much weaker each step of `--difficulty` makes a bot."""

import neatbots
from benchmarks.harness.catalogue import Benchmark, Figures
from benchmarks.harness.evaluating import evaluated
from benchmarks.harness.setup import Setup
from benchmarks.harness.tables import Table, with_interval
from benchmarks.harness.training import trained

DIFFICULTIES = (0.0, 0.25, 0.5, 0.75, 1.0)


def measure(setup: Setup) -> Figures:
    """Play the default bot and Hunter at each difficulty, against five Hunters at their full strength."""
    bots = {"default": trained(setup, "default").champion, "hunter": neatbots.load_bot("hunter")}
    return {
        name: [evaluated(setup, bot, difficulty=difficulty).frag_ratio for difficulty in DIFFICULTIES]
        for name, bot in bots.items()
    }


def tables(figures: Figures) -> dict[str, Table]:
    """Make a row for each bot, with a column for each difficulty."""
    rows = [[f"`{name}`", *(with_interval(ratio) for ratio in ratios)] for name, ratios in figures.items()]
    return {"steps": Table(["Frag ratio at difficulty", *(f"{one:g}" for one in DIFFICULTIES)], rows)}


BENCHMARK = Benchmark("The frag ratio of the default bot and of Hunter at five difficulties.", measure, tables)
