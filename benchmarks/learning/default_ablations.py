"""Measures what stages, the consensus and generated levels add to the preset `default`, by training without each."""

from typing import Any

import neatbots
from benchmarks.harness.catalogue import Benchmark, Figures
from benchmarks.harness.evaluating import evaluated
from benchmarks.harness.setup import Setup
from benchmarks.harness.tables import Table
from benchmarks.harness.training import trained
from benchmarks.learning.main_runs import default_runs
from benchmarks.learning.real_levels import roam

SEEDS = 3
MATCHES = 20
VARIANTS: dict[str, dict[str, Any]] = {
    "no_stages": {"stages": []},
    "no_consensus": {"validation.consensus": False, "validation.candidates": 4},
    "no_generated_levels": {"generated_levels": 0},
}
LABELS = {
    "default": "`default`",
    "no_stages": "Without stages",
    "no_consensus": "Without the consensus",
    "no_generated_levels": "Without generated levels",
    "reflex_champion": "`reflex-champion`",
}


def measure(setup: Setup) -> Figures:
    """Train three seeds of each variant, and play them on their own level and on two that they never saw."""
    groups = {"default": [run.champion for run in default_runs(setup, SEEDS)]}
    for name, settings in VARIANTS.items():
        seeds = range(setup.size(SEEDS, 1))
        groups[name] = [trained(setup, "default", seed, name=name, settings=settings).champion for seed in seeds]
    groups["reflex_champion"] = [neatbots.load_bot("reflex-champion")]
    asbestos = setup.real_level("DM-Asbestos")
    return {
        name: {
            "frag_ratio": [evaluated(setup, bot, matches=MATCHES).frag_ratio.mean for bot in bots],
            "asbestos_frag_ratio": [
                evaluated(setup, bot, map=asbestos, matches=MATCHES).frag_ratio.mean for bot in bots
            ],
            "asbestos_trapped": [roam(setup, bot, asbestos)["trapped"].mean for bot in bots],
            "generated_trapped": [roam(setup, bot, "DM-Generated-0")["trapped"].mean for bot in bots],
        }
        for name, bots in groups.items()
    }


def tables(figures: Figures) -> dict[str, Table]:
    """Make a row for each variant. Each cell lists the figure of each seed."""
    rows = [
        [
            LABELS[name],
            *(", ".join(f"{ratio:.2f}" for ratio in row[key]) for key in ("frag_ratio", "asbestos_frag_ratio")),
            *(
                ", ".join(f"{100 * share:.0f}" for share in row[key])
                for key in ("asbestos_trapped", "generated_trapped")
            ),
        ]
        for name, row in figures.items()
    ]
    headings = ["Bot", "Frag ratio on DM-Foundry", "Frag ratio on DM-Asbestos"]
    headings += ["Trapped on DM-Asbestos, %", "Trapped on DM-Generated-0, %"]
    return {"variants": Table(headings, rows)}


BENCHMARK = Benchmark(
    "What stages, the consensus and generated levels add to the default.", measure, tables, flags="--levels FOLDER"
)
