"""Measures the preset `humanlike` beside our other bots: its strength, and how often it is told from people."""

from pathlib import Path
from statistics import median

import neatbots
from benchmarks.harness.catalogue import Benchmark, Figures
from benchmarks.harness.setup import Setup
from benchmarks.harness.stored import StoredResult
from benchmarks.harness.tables import Table
from benchmarks.harness.training import TrainedRun, trained
from benchmarks.learning.main_runs import TINY_WITH_REFINEMENT
from benchmarks.learning.telling_apart import LEVELS, level_table, skill_and_humanness

SEEDS = 2
BUILT_IN = ("reflex-champion", "ut2-champion", "native7", "hunter")
LABELS = {
    "seed_0": "**`humanlike`**, seed 0",
    "seed_1": "**`humanlike`**, seed 1",
    "limited_default": "`default` with a person's limits",
    "default": "`default`",
    **{name.replace("-", "_"): f"`{name}`" for name in BUILT_IN},
}
# The bots of the picture, each with its marker.
MARKERS = {"hunter": "o", "native7": "s", "reflex_champion": "D", "ut2_champion": "^", "default": "v"}
TINY_HUMANNESS = {"humanness.seconds": 11}


def trained_humanlike(setup: Setup, seed: int = 0) -> TrainedRun:
    """Return the preset's run from a seed."""
    return trained(setup, "humanlike", seed, tiny_settings=TINY_WITH_REFINEMENT | TINY_HUMANNESS)


def measure(setup: Setup) -> Figures:
    """Train two seeds of the preset, and measure them and the other bots on two levels."""
    runs = [trained_humanlike(setup, seed) for seed in range(setup.size(SEEDS, 1))]
    bots = {f"seed_{seed}": run.champion for seed, run in enumerate(runs)}
    if not setup.tiny:  # The other bots take the same steps, and each would add several seconds.
        default = trained(setup, "default").champion
        bots["limited_default"] = neatbots.load_bot(default, limits="person")
        bots["default"] = default
        bots |= {name.replace("-", "_"): neatbots.load_bot(name) for name in BUILT_IN}
    return {
        "cpu_minutes": median(run.cpu_seconds for run in runs) / 60,
        "bots": skill_and_humanness(setup, bots),
    }


def tables(figures: Figures) -> dict[str, Table]:
    """Make a table for each level."""
    return {level: level_table(level, LABELS, figures["bots"]) for level in LEVELS}


def draw(figures: Figures, file: Path) -> None:
    """Draw each bot's humanness against its strength, with a panel for each level and a line for the stored floor."""
    from matplotlib.figure import Figure

    floor = StoredResult.read("humanness-floor").figures["replayed"]["median"]
    strongest = max(bot[level]["frag_ratio"][0] for bot in figures["bots"].values() for level in LEVELS if level in bot)
    figure = Figure(figsize=(11, 4.2), layout="constrained")
    panels = figure.subplots(1, len(LEVELS), sharey=True)
    for panel, (level, title) in zip(panels, LEVELS.items()):
        for name, bot in figures["bots"].items():
            if level not in bot:
                continue
            point = bot[level]["frag_ratio"][0], 100 * bot[level]["told_apart"]
            if name in MARKERS:
                panel.scatter(*point, marker=MARKERS[name], s=60, alpha=0.8, label=name.replace("_", "-"))
            elif name.startswith("seed_"):
                panel.scatter(*point, marker="*", s=170, color="#e4572e", label="humanlike" if name == "seed_0" else "")
        panel.axhline(
            100 * floor,
            color="grey",
            linestyle=":",
            label="people's own moves,\nreplayed by a bot",
        )
        panel.axvline(1, color="lightgrey", zorder=0)
        panel.set(
            title=title, xlabel="Strength: frags over the mean Hunter's", xlim=(0, 1.1 * strongest), ylim=(102, 68)
        )
    panels[0].set_ylabel("Told from people by a classifier, %\n(higher up is more like them)")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside right center", frameon=False)
    figure.savefig(file, dpi=100)


BENCHMARK = Benchmark(
    "How often a classifier tells each bot's movement from people's, and how well each fights.",
    measure,
    tables,
    flags="--levels FOLDER --traces FOLDER",
    pictures={"humanness.png": draw},
)
