"""The runs of the presets `default`, `league` and `marathon`, which several benchmarks share."""

from collections.abc import Mapping
from typing import Any

from benchmarks.harness.setup import Setup
from benchmarks.harness.training import TrainedRun, trained

DEFAULT_SEEDS = 10
LEAGUE_SEEDS = MARATHON_SEEDS = 3
TINY_REFINEMENT = {
    "refinement.updates": 1,
    "refinement.seconds": 5,
    "refinement.opponents": ["hunter"],
    "refinement.duels.matches": 2,
    "refinement.crowds.matches": 2,
    "refinement.crowds.batches": 1,
}
TINY_WITH_REFINEMENT = TINY_REFINEMENT | {"refinement.after": 1}


def default_runs(setup: Setup, seeds: int = DEFAULT_SEEDS) -> list[TrainedRun]:
    """Return the first runs of `default`. The tiny mode has one."""
    return [trained(setup, "default", seed) for seed in range(setup.size(seeds, 1))]


def league_runs(setup: Setup, seeds: int = LEAGUE_SEEDS) -> list[TrainedRun]:
    """Return the first runs of `league`. The tiny mode has one."""
    return [trained(setup, "league", seed, tiny_settings=TINY_WITH_REFINEMENT) for seed in range(setup.size(seeds, 1))]


def marathon_runs(setup: Setup, name: str = "marathon", settings: Mapping[str, Any] | None = None) -> list[TrainedRun]:
    """Return the first runs of `marathon`, or of a named variant with other settings. The tiny mode has one."""
    seeds = range(setup.size(MARATHON_SEEDS, 1))
    return [
        trained(setup, "marathon", seed, name=name, settings=settings, tiny_settings={"stages": []}) for seed in seeds
    ]
