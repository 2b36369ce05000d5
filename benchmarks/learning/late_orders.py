"""Measures what a bot loses when its orders reach the game late, as they do over a network."""

import neatbots
from benchmarks.harness.catalogue import Benchmark, Figures
from benchmarks.harness.evaluating import evaluated
from benchmarks.harness.setup import Setup
from benchmarks.harness.tables import Table
from benchmarks.learning.main_runs import default_runs, league_runs
from benchmarks.learning.spreads import spread_text, spreads_of

SEEDS = 3
DELAY = 0.05  # In game seconds.
TCP_MATCHES = 8  # A match over TCP takes 50 times as long as one in process.


def measure(setup: Setup) -> Figures:
    """Play the default's and the league's bots with late orders, in process and on the mock server."""
    runs = {"default": default_runs(setup, SEEDS), "league": league_runs(setup, SEEDS)}
    return {preset: spreads_of([_frags_kept(setup, run.champion) for run in own]) for preset, own in runs.items()}


def _frags_kept(setup: Setup, bot: neatbots.Bot) -> dict[str, float]:
    # A bot with no frags, as the tiny mode makes, is taken to have one, so that there is something to divide by.
    on_time = max(evaluated(setup, bot).bot["frags"].mean, 1.0)
    in_process = evaluated(setup, bot, delay=DELAY)
    over_tcp = evaluated(setup, bot, delay=DELAY, servers=["mock"], matches=TCP_MATCHES)
    return {"in_process": in_process.bot["frags"].mean / on_time, "over_tcp": over_tcp.bot["frags"].mean / on_time}


def tables(figures: Figures) -> dict[str, Table]:
    """Make a row for each preset."""
    rows = [
        [f"`{preset}`", spread_text(kept["in_process"]), spread_text(kept["over_tcp"])]
        for preset, kept in figures.items()
    ]
    return {"frags-kept": Table(["Share of its frags kept", "In process", "Over TCP"], rows)}


BENCHMARK = Benchmark("The share of its frags that a bot keeps when its orders come 50 ms late.", measure, tables)
