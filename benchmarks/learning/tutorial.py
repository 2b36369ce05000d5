"""Measures the bot of each step of the tutorial "Write a bot", as the listings on that page define it."""

import runpy

from benchmarks.harness.catalogue import Benchmark, Figures
from benchmarks.harness.evaluating import evaluated
from benchmarks.harness.setup import Setup
from benchmarks.harness.tables import Table, with_interval
from benchmarks.harness.tutorial import tutorial_bots

DUELS = 400
SECONDS = 60.0
OPPONENTS = ("hunter", "hunter7")


def measure(setup: Setup) -> Figures:
    """Play each listing's bot in duels against Hunter, at its usual skill and at the bot's own."""
    steps = []
    for number, listing in enumerate(tutorial_bots(), 1):
        file = setup.work / f"tutorial_step{number}.py"
        file.write_text(listing, encoding="utf-8")
        bot = runpy.run_path(str(file))["MyBot"]
        steps.append(
            {
                opponent: evaluated(setup, bot, opponent, opponents=1, matches=DUELS, seconds=SECONDS).win_rate
                for opponent in OPPONENTS
            }
        )
    return {"steps": steps}


def tables(figures: Figures) -> dict[str, Table]:
    """Make a row for each step."""
    rows = [
        [number, *(with_interval(step[opponent], 0, 100) for opponent in OPPONENTS)]
        for number, step in enumerate(figures["steps"], 1)
    ]
    return {"duels": Table(["Step", *(f"Duels won against `{opponent}`, %" for opponent in OPPONENTS)], rows)}


BENCHMARK = Benchmark("How often the bot of each step of the tutorial beats Hunter.", measure, tables)
