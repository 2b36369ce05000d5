"""Measures what the fitted gait, the fitness term `humanness` and refinement each add to the preset `humanlike`."""

from benchmarks.harness.catalogue import Benchmark, Figures
from benchmarks.harness.setup import Setup
from benchmarks.harness.tables import Table
from benchmarks.harness.training import trained
from benchmarks.learning.humanlike import TINY_HUMANNESS
from benchmarks.learning.refinement_ablations import refined
from benchmarks.learning.telling_apart import LEVELS, level_table, skill_and_humanness

EVOLVED_GENERATIONS = 96  # The preset's refinement begins after these.
REFINED_GENERATIONS = 15
LABELS = {
    "gait_and_term": "The gait and the term: `humanlike` before refinement",
    "gait_alone": "The gait without the term",
    "term_alone": "The term without the gait: `default` with the term",
    "term_refined": f"That bot after {REFINED_GENERATIONS} generations of refinement",
}


def measure(setup: Setup) -> Figures:
    """Evolve bots with both parts and with each alone, refine the one with only the term, and measure them all."""
    gait_and_term = trained(
        setup,
        "humanlike",
        name="gait_and_term",
        settings={"generations": EVOLVED_GENERATIONS},
        tiny_settings=TINY_HUMANNESS,
    )
    gait_alone = trained(
        setup, "humanlike", name="gait_alone", settings={"generations": EVOLVED_GENERATIONS, "fitness.humanness": 0}
    )
    term_alone = trained(
        setup,
        "default",
        name="term_alone",
        settings={"generations": EVOLVED_GENERATIONS, "fitness.humanness": 200},
        tiny_settings=TINY_HUMANNESS,
    )
    reward = {"refinement.reward.humanness": 10}
    bots = {
        "gait_and_term": gait_and_term.champion,
        "gait_alone": gait_alone.champion,
        "term_alone": term_alone.champion,
        "term_refined": refined(setup, "term_refined", term_alone.champion, REFINED_GENERATIONS, reward),
    }
    if setup.tiny:  # Each bot is measured by the same steps, which take several seconds.
        bots = {"term_refined": bots["term_refined"]}
    return skill_and_humanness(setup, bots)


def tables(figures: Figures) -> dict[str, Table]:
    """Make a table for each level."""
    return {level: level_table(level, LABELS, figures) for level in LEVELS}


BENCHMARK = Benchmark(
    "What the gait and the fitness term each add to the humanness of `humanlike`.",
    measure,
    tables,
    flags="--levels FOLDER --traces FOLDER",
)
