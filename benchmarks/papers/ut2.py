"""Repeats the two experiments of Schrum, Karpov and Miikkulainen's paper on UT^2."""

from statistics import median

import neatbots
from benchmarks.harness.catalogue import Benchmark, Figures
from benchmarks.harness.evaluating import TINY_SECONDS, evaluated
from benchmarks.harness.setup import Setup
from benchmarks.harness.tables import Table, p_value, with_interval
from benchmarks.harness.training import TrainedRun, trained
from benchmarks.papers.verdicts import SIGNIFICANT, claims_table
from neatbots.estimates import contrast

MAPS = ("DM-Cloister", "DM-Caldera", "DM-Foundry")
SEEDS = 3  # A front of 20 genomes is noisy, so one run would say little.
SECONDS = 500.0
EPSILONS = ("epsilon_additive", "epsilon_multiplicative")


def trained_ut2(setup: Setup, seed: int = 0) -> TrainedRun:
    """Return the preset's run from a seed."""
    return trained(setup, "ut2", seed, tiny_settings={"stages": []})


def measure(setup: Setup) -> Figures:
    """Compare each run's first and last fronts, and the evolved controller with a random one, on three maps."""
    runs = [trained_ut2(setup, seed) for seed in range(setup.size(SEEDS, 1))]
    maps = setup.size(MAPS, MAPS[:1])
    return {
        "cpu_minutes": median(run.cpu_seconds for run in runs) / 60,
        "fronts": [_fronts(setup, run, seed, name) for name in maps for seed, run in enumerate(runs)],
        "scores": {name: _against_random(setup, runs[0].champion, name) for name in maps},
    }


def _fronts(setup: Setup, run: TrainedRun, seed: int, map_name: str) -> Figures:
    result = neatbots.front(
        run.folder,
        map=map_name,
        matches=setup.size(10, 1),
        seconds=setup.size(SECONDS, TINY_SECONDS),
        workers=setup.workers,
        progress=False,
    )
    return {
        "map": map_name,
        "seed": seed,
        "first": result.first.indicators._asdict(),
        "last": result.last.indicators._asdict(),
    }


def _against_random(setup: Setup, bot: neatbots.Bot, map_name: str) -> Figures:
    evolved = evaluated(setup, bot, map=map_name, seconds=SECONDS)
    random = evaluated(setup, bot.changed(motors=[{"ut2": {"random": True}}]), map=map_name, seconds=SECONDS)
    test = contrast([row["score"] for row in evolved.rows], [row["score"] for row in random.rows])
    return {"evolved": evolved.bot["score"], "random": random.bot["score"], "p_value": test.p_value}


def _is_significantly_better(scores: Figures) -> bool:
    is_significant = scores["p_value"] is not None and scores["p_value"] < SIGNIFICANT
    return is_significant and scores["evolved"][0] > scores["random"][0]


def tables(figures: Figures) -> dict[str, Table]:
    """Make the tables of the claims, the fronts and the scores."""
    fronts = figures["fronts"]
    claims = [
        (
            "The hypervolume rises from the first parents to the last (Figure 5)",
            [front["last"]["hypervolume"] > front["first"]["hypervolume"] for front in fronts],
            "pairs of a map and a seed",
        ),
        (
            "The epsilon indicators fall, as all but one did in the paper (Figure 6)",
            [front["last"][name] < front["first"][name] for front in fronts for name in EPSILONS],
            "indicators",
        ),
        (
            "The evolved controller scores significantly more than a random one (Figure 7)",
            [_is_significantly_better(scores) for scores in figures["scores"].values()],
            "maps",
        ),
    ]
    front_rows = [
        [
            f"{front['map']}, seed {front['seed']}",
            *(f"{front['first'][name]:.2f} → {front['last'][name]:.2f}" for name in ("hypervolume", *EPSILONS)),
        ]
        for front in fronts
    ]
    score_rows = [
        [name, with_interval(scores["evolved"], 1), with_interval(scores["random"], 1), p_value(scores["p_value"])]
        for name, scores in figures["scores"].items()
    ]
    return {
        "claims": claims_table(claims),
        "fronts": Table(["First → last", "Hypervolume", "Additive epsilon", "Multiplicative epsilon"], front_rows),
        "scores": Table(["Map", "Evolved controller's score", "Random controller's score", "p"], score_rows),
    }


BENCHMARK = Benchmark("Whether UT^2's Pareto front advances, and beats a random controller.", measure, tables)
