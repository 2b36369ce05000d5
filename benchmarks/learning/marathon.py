"""Measures the bot that the preset `marathon` evolves with no gradients, over three training seeds."""

from benchmarks.harness.catalogue import Benchmark, Figures
from benchmarks.harness.evaluating import duels, evaluated
from benchmarks.harness.setup import Setup
from benchmarks.harness.tables import Table
from benchmarks.harness.training import TrainedRun
from benchmarks.learning.main_runs import marathon_runs
from benchmarks.learning.real_levels import levels_table, on_real_levels
from benchmarks.learning.spreads import Row, spread_table, spreads_of
from evolution.genome import FIRST_HIDDEN

MATCHES = 100
DUEL_OPPONENTS = ("hunter7", "duel-champion", "ut2-champion")
SHARED_ROWS = {
    "native7_score_ratio": Row("Score ratio against `native7`"),
    "native7_duels_won": Row("Duels won against `native7`, %", 0, 100),
    "hidden_nodes": Row("Hidden nodes", 0),
}
ROWS = {
    "cpu_minutes": Row("CPU minutes to train", 1),
    "links": Row("Links", 0),
    **SHARED_ROWS,
    "hunter7_score_ratio": Row("Score ratio against `hunter7`"),
    "hunter_score_ratio": Row("Score ratio against `hunter`"),
    "hunter7_duels_won": Row("Duels won against `hunter7`, %", 0, 100),
    "duel_champion_duels_won": Row(r"Duels won against `duel-champion` \*, %", 0, 100),
    "ut2_champion_duels_won": Row(r"Duels won against `ut2-champion` \*, %", 0, 100),
    "caldera_score_ratio": Row(r"Score ratio against `native7` on DM-Caldera \*"),
    "generated_score_ratio": Row(r"Score ratio against `native7` on DM-Generated-0 \*"),
}


def measure(setup: Setup) -> Figures:
    """Train each seed, and play its bot against strong opponents and on the game's levels."""
    runs = marathon_runs(setup)
    by_seed = [main_figures(setup, run) | _other_figures(setup, run) for run in runs]
    return spreads_of(by_seed) | on_real_levels(setup, [run.champion for run in runs])


def main_figures(setup: Setup, run: TrainedRun) -> dict[str, float]:
    """Return the figures of `SHARED_ROWS`, which the ablations have too."""
    bot = run.champion
    return {
        "native7_score_ratio": evaluated(setup, bot, "native7", matches=MATCHES).score_ratio.mean,
        "native7_duels_won": duels(setup, bot, "native7", MATCHES).win_rate.mean,
        "hidden_nodes": sum(key >= FIRST_HIDDEN for key, *_ in bot.player["genome"]["nodes"]),
    }


def _other_figures(setup: Setup, run: TrainedRun) -> dict[str, float]:
    bot = run.champion
    figures = {
        "cpu_minutes": run.cpu_seconds / 60,
        "links": sum(enabled for *_, enabled in bot.player["genome"]["links"]),
        "hunter7_score_ratio": evaluated(setup, bot, "hunter7", matches=MATCHES).score_ratio.mean,
        "hunter_score_ratio": evaluated(setup, bot, "hunter").score_ratio.mean,
        "caldera_score_ratio": evaluated(setup, bot, "native7", map="DM-Caldera").score_ratio.mean,
        "generated_score_ratio": evaluated(setup, bot, "native7", map="DM-Generated-0").score_ratio.mean,
    }
    for opponent in DUEL_OPPONENTS:
        figures[f"{opponent.replace('-', '_')}_duels_won"] = duels(setup, bot, opponent, MATCHES).win_rate.mean
    return figures


def tables(figures: Figures) -> dict[str, Table]:
    """Make the tables of its strength and of the real levels."""
    return {
        "strength": spread_table("Three seeds", ROWS, figures),
        "levels": levels_table(figures["levels"], with_hunter=False),
    }


BENCHMARK = Benchmark(
    "How well the marathon's bot plays, which NEAT evolves with no gradients, over three seeds.",
    measure,
    tables,
    flags="--levels FOLDER",
)
