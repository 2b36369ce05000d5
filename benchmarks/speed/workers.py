"""How much faster training is with two workers, beside the most that the machine's two cores can give."""

import multiprocessing
import time
from concurrent.futures import ProcessPoolExecutor
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any

import neatbots
from benchmarks.harness.catalogue import Benchmark, Figures
from benchmarks.harness.setup import Setup
from benchmarks.harness.tables import Table, median_and_range, with_stored_range
from benchmarks.harness.training import TINY_SETTINGS

TIMED_GENERATIONS = 15
WARM_UP = 12  # By this generation, every process has built each of the levels that take turns.
LABELS = {
    "workers_over_one": "One run with two workers, over one run with one",
    "runs_over_one": "Two separate runs at once, over one run with one worker",
    "workers_over_runs": "One run with two workers, over two separate runs",
}


def measure(setup: Setup) -> Figures:
    """Time one worker, two workers and two separate runs in turn, so that the machine's drift is alike for all."""
    settings = setup.size({"generations": WARM_UP + TIMED_GENERATIONS, "validation.every": 0}, TINY_SETTINGS)
    rounds = setup.size(5, 1)
    ratios: dict[str, list[float]] = {key: [] for key in LABELS}
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        for _ in range(rounds):
            one_worker = _seconds_of_training(1, settings)
            two_workers = _seconds_of_training(2, settings)
            runs = [pool.submit(_seconds_of_training, 1, settings) for _ in range(2)]
            per_run = fmean(run.result() for run in runs) / 2  # Two runs are done in that time.
            ratios["workers_over_one"].append(one_worker / two_workers)
            ratios["runs_over_one"].append(one_worker / per_run)
            ratios["workers_over_runs"].append(per_run / two_workers)
    return {"rounds": rounds} | {key: median_and_range(values) for key, values in ratios.items()}


def _seconds_of_training(workers: int, settings: dict[str, Any]) -> float:
    """Return the time by the clock that the default preset takes for the generations after the warm-up."""
    ends: dict[int, float] = {}
    with TemporaryDirectory() as folder:
        neatbots.train(
            folder,
            settings=settings,
            workers=workers,
            on_progress=lambda monitor: ends.setdefault(monitor.generation, time.perf_counter()),
            progress=False,
        )
    return ends[max(ends)] - ends[WARM_UP if WARM_UP in ends else 1]


def tables(figures: Figures) -> dict[str, Table]:
    """Make the table of the three ratios."""
    rows = [[label, with_stored_range(figures[key])] for key, label in LABELS.items()]
    return {"ratios": Table(["Generations per second", f"Ratio (range of {figures['rounds']} rounds)"], rows)}


BENCHMARK = Benchmark(
    summary="How much faster two workers train than one, and than two separate runs.",
    measure=measure,
    tables=tables,
    needs_idle_machine=True,
)
