"""The speed of the environments for reinforcement learning: `vector_env` beside `single_env`."""

import time
from collections.abc import Callable
from statistics import median
from typing import Any

import numpy as np

from benchmarks.harness.catalogue import Benchmark, Figures
from benchmarks.harness.setup import Setup
from benchmarks.harness.tables import Table, median_and_range, with_stored_range
from gamebots_client.kernels.records import Array

STEPS_PER_READING = 100  # The CPU clock is read once in this many steps, since reading it takes time too.


def measure(setup: Setup) -> Figures:
    """Give the two environments turns of one CPU second, so that the machine's drift is alike for both."""
    from neatbots.rl import deathmatch_v0

    count = setup.size(64, 4)
    turns = setup.size(21, 1)
    turn_seconds = setup.size(1.0, 0.1)
    single = deathmatch_v0.single_env()
    vector = deathmatch_v0.vector_env(count)

    def step_single(action: Array) -> None:
        _, _, terminated, truncated, _ = single.step(action)
        if terminated or truncated:
            single.reset()

    single.reset(seed=0)
    vector.reset(seed=0)  # From then on it resets each ended match by itself.
    rng = np.random.default_rng(0)
    single_speeds = []
    vector_speeds = []
    for _ in range(turns + 1):
        single_speeds.append(_calls_per_cpu_second(step_single, _random_actions(single, rng), turn_seconds))
        vector_speeds.append(count * _calls_per_cpu_second(vector.step, _random_actions(vector, rng), turn_seconds))
    del single_speeds[0], vector_speeds[0]  # The first turn loads or compiles the kernels.
    return {
        "matches": count,
        "single_steps": median(single_speeds),
        "vector_steps": median(vector_speeds),
        "ratio": median_and_range([many / one for many, one in zip(vector_speeds, single_speeds)]),
    }


def _random_actions(env: Any, rng: np.random.Generator) -> Array:
    return rng.uniform(-1, 1, (STEPS_PER_READING, *env.action_space.shape)).astype(np.float32)


def _calls_per_cpu_second(step: Callable[[Array], object], actions: Array, seconds: float) -> float:
    calls = 0
    began = time.process_time()
    while time.process_time() - began < seconds:
        for action in actions:
            step(action)
        calls += len(actions)
    return calls / (time.process_time() - began)


def tables(figures: Figures) -> dict[str, Table]:
    """Make the table of both environments' speeds."""
    vector = f"`vector_env({figures['matches']})`"
    rows = [
        ["`single_env()`", f"{figures['single_steps']:,.0f}", ""],
        [vector, f"{figures['vector_steps']:,.0f}", with_stored_range(figures["ratio"], 1)],
    ]
    return {"speeds": Table(["Environment", "Agent steps per CPU second", "Over `single_env` (range)"], rows)}


BENCHMARK = Benchmark(
    summary="Steps per CPU second of `vector_env(64)`, beside `single_env`.",
    measure=measure,
    tables=tables,
)
