"""Measures the bot that a plain `neatbots train` makes, over ten training seeds."""

import neatbots
from benchmarks.harness.catalogue import Benchmark, Figures
from benchmarks.harness.evaluating import duels, evaluated
from benchmarks.harness.setup import Setup
from benchmarks.harness.tables import Table
from benchmarks.harness.training import TrainedRun
from benchmarks.learning.main_runs import default_runs
from benchmarks.learning.real_levels import levels_table, on_real_levels
from benchmarks.learning.spreads import Row, spread_table, spreads_of

EARLY_GENERATION = 15
ROWS = {
    "cpu_seconds": Row("CPU seconds to train", 0),
    "frag_ratio": Row("Frag ratio against `hunter`"),
    "frags_per_death": Row("Frags per death against `hunter`"),
    "early_frag_ratio": Row(f"Frag ratio in the champion's test of generation {EARLY_GENERATION}"),
    "hunter7_score_ratio": Row("Score ratio against `hunter7`"),
    "native7_score_ratio": Row("Score ratio against `native7`"),
    "native7_duels_won": Row("Duels won against `native7`, %", 0, 100),
}


def measure(setup: Setup) -> Figures:
    """Train each seed, and play its champion on its own level and on the game's."""
    runs = default_runs(setup)
    return spreads_of([_figures_of(setup, run) for run in runs]) | on_real_levels(setup, [run.champion for run in runs])


def _figures_of(setup: Setup, run: TrainedRun) -> dict[str, float]:
    bot = run.champion
    against_hunter = evaluated(setup, bot)
    early_stats = neatbots.load_run(run.folder).stats[:EARLY_GENERATION][-1]
    return {
        "cpu_seconds": run.cpu_seconds,
        "frag_ratio": against_hunter.frag_ratio.mean,
        "frags_per_death": against_hunter.frags_per_death.mean,
        "early_frag_ratio": 0.0 if setup.tiny else early_stats["test_frag_ratio"],  # A tiny run has no tests.
        "hunter7_score_ratio": evaluated(setup, bot, "hunter7").score_ratio.mean,
        "native7_score_ratio": evaluated(setup, bot, "native7").score_ratio.mean,
        "native7_duels_won": duels(setup, bot, "native7").win_rate.mean,
    }


def tables(figures: Figures) -> dict[str, Table]:
    """Make the tables of its strength and of the real levels."""
    return {
        "strength": spread_table("Ten seeds", ROWS, figures),
        "levels": levels_table(figures["levels"], with_hunter=True),
    }


BENCHMARK = Benchmark(
    "How long the default bot takes to train and how well it plays, over ten seeds.",
    measure,
    tables,
    flags="--levels FOLDER",
)
