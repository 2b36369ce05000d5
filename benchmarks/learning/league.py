"""Measures the bot that the preset `league` makes, over three training seeds."""

import neatbots
from benchmarks.harness.catalogue import Benchmark, Figures
from benchmarks.harness.evaluating import duels, evaluated
from benchmarks.harness.setup import Setup
from benchmarks.harness.tables import Table
from benchmarks.harness.training import TrainedRun
from benchmarks.learning.main_runs import league_runs
from benchmarks.learning.real_levels import levels_table, on_real_levels
from benchmarks.learning.spreads import Row, spread_table, spreads_of

EARLY_GENERATION = 80  # A quarter of the way through refinement.
CLOSE_MATCHES = 200  # Thirty matches leave a ratio uncertain by 0.1, which is too much for the closest opponents.
DUEL_OPPONENTS = ("native7", "hunter7", "dodge-champion", "ut2-champion", "duel-champion", "reflex-champion")
ROWS = {
    "cpu_minutes": Row("CPU minutes to train", 1),
    "native7_score_ratio": Row("Score ratio against `native7`"),
    "hunter7_score_ratio": Row("Score ratio against `hunter7`"),
    "hunter_score_ratio": Row("Score ratio against `hunter`"),
    "reflex_champion_score_ratio": Row(r"Score ratio against `reflex-champion` \*"),
    "native7_duels_won": Row("Duels won against `native7`, %", 0, 100),
    "hunter7_duels_won": Row("Duels won against `hunter7`, %", 0, 100),
    "dodge_champion_duels_won": Row("Duels won against `dodge-champion`, %", 0, 100),
    "ut2_champion_duels_won": Row("Duels won against `ut2-champion`, %", 0, 100),
    "duel_champion_duels_won": Row(r"Duels won against `duel-champion` \*, %", 0, 100),
    "reflex_champion_duels_won": Row(r"Duels won against `reflex-champion` \*, %", 0, 100),
    "early_self_duels_won": Row(f"Duels won against itself as it was in generation {EARLY_GENERATION}, %", 0, 100),
    "caldera_score_ratio": Row(r"Score ratio against `native7` on DM-Caldera \*"),
    "generated_score_ratio": Row(r"Score ratio against `native7` on DM-Generated-0 \*"),
}


def measure(setup: Setup) -> Figures:
    """Train each seed, and play its bot against strong opponents and on the game's levels."""
    runs = league_runs(setup)
    bots = [run.champion for run in runs]
    return spreads_of([_figures_of(setup, run) for run in runs]) | on_real_levels(setup, bots)


def _figures_of(setup: Setup, run: TrainedRun) -> dict[str, float]:
    bot = run.champion
    earlier_self = neatbots.load_bot(f"{run.folder}@{setup.size(EARLY_GENERATION, 1)}")
    figures = {
        "cpu_minutes": run.cpu_seconds / 60,
        "native7_score_ratio": evaluated(setup, bot, "native7", matches=CLOSE_MATCHES).score_ratio.mean,
        "hunter7_score_ratio": evaluated(setup, bot, "hunter7", matches=CLOSE_MATCHES).score_ratio.mean,
        "hunter_score_ratio": evaluated(setup, bot, "hunter").score_ratio.mean,
        "reflex_champion_score_ratio": evaluated(setup, bot, "reflex-champion").score_ratio.mean,
    }
    for opponent in DUEL_OPPONENTS:
        figures[f"{opponent.replace('-', '_')}_duels_won"] = duels(setup, bot, opponent, 100).win_rate.mean
    return figures | {
        "early_self_duels_won": duels(setup, bot, earlier_self, CLOSE_MATCHES).win_rate.mean,
        "caldera_score_ratio": evaluated(setup, bot, "native7", map="DM-Caldera").score_ratio.mean,
        "generated_score_ratio": evaluated(setup, bot, "native7", map="DM-Generated-0").score_ratio.mean,
    }


def tables(figures: Figures) -> dict[str, Table]:
    """Make the tables of its strength and of the real levels."""
    return {
        "strength": spread_table("Three seeds", ROWS, figures),
        "levels": levels_table(figures["levels"], with_hunter=False),
    }


BENCHMARK = Benchmark(
    "How well the league's bot plays, over three seeds.",
    measure,
    tables,
    flags="--levels FOLDER",
)
