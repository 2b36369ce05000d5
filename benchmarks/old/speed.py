"""The stages of a tick, two workers, growth and the first start. Run it on an idle machine.

python -m benchmarks.speed stages FOLDER_OF_EXPORTED_LEVELS | workers | growth | start
"""

import contextlib
import json
import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import fmean, median
from typing import Any

import psutil

from benchmarks.old.side_by_side import HERE, released_code
from neatbots.cli.flags import parse_settings
from neatbots.runs.config.loading import load_config
from neatbots.training.trainer import train

ROUNDS, WORKER_ROUNDS = 3, 10
PROGRAM = [sys.executable, "-m", "neatbots"]


def bench(*words: object) -> dict[str, Any]:
    done = subprocess.run([*PROGRAM, "bench", "--json", *map(str, words)], check=True, capture_output=True, text=True)
    result: dict[str, Any] = json.loads(done.stdout)
    return result


def stages(levels: str) -> None:
    runs = {
        "Thesis, DM-Asbestos": bench("--map", Path(levels, "DM-Asbestos")),
        "Thesis, DM-TrainingDay": bench("--map", Path(levels, "DM-TrainingDay")),
        "Reflex, DM-Foundry": bench("--preset", "reflex", "--generations", 10),
    }
    print("| |", *[f"{name} |" for name in runs], "\n|---|" + "--:|" * len(runs))
    for key in ("game_seconds_per_cpu_second", "shots", "deaths", "peak_memory_mb"):
        print(f"| {key} |", *[f"{run[key]:.1f} |" for run in runs.values()])
    costs = [run["microseconds_per_bot_tick"] for run in runs.values()]
    for stage in costs[0]:
        print(f"| {stage}, µs |", *[f"{cost[stage]:.1f} |" for cost in costs])


def timed_run(folder: Path, workers: int, *settings: str) -> list[tuple[float, float, int]]:
    """Returns the clock, this process's CPU time and its memory after each generation."""
    marks: list[tuple[float, float, int]] = []

    def mark(_: object) -> None:
        marks.append((time.perf_counter(), time.process_time(), psutil.Process().memory_info().rss))

    train(load_config(None, "reflex", parse_settings(settings)), folder, workers=workers, on_progress=mark)
    return marks[1:]


def _seconds_of_generations(workers: int) -> float:
    """The time is taken from the end of the first generation, by when the workers have started."""
    with tempfile.TemporaryDirectory() as folder:
        marks = timed_run(Path(folder), workers, "generations=11")
    return marks[-1][0] - marks[0][0]


def workers() -> None:
    """Two separate runs at once show what the machine's two cores can give."""
    rounds = []
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        for _ in range(WORKER_ROUNDS):
            one, two = _seconds_of_generations(1), _seconds_of_generations(2)
            apart = fmean(pool.map(_seconds_of_generations, (1, 1))) / 2
            rounds.append((one / two, one / apart, apart / two))
    names = "Two workers over one", "Two separate runs over one", "Two workers over two separate runs"
    for name, ratios in zip(names, zip(*rounds)):
        print(f"{name}: {median(ratios):.2f}, from {min(ratios):.2f} to {max(ratios):.2f}")


def growth(generations: str = "1000") -> None:
    def per_match(marks: list[tuple[float, float, int]], matches: int = 80) -> str:
        return f"{1000 * (marks[-1][1] - marks[0][1]) / (len(marks) - 1) / matches:.1f} ms of CPU a match"

    with tempfile.TemporaryDirectory() as folder:
        for size in (240, 2400):
            marks = timed_run(
                Path(folder, str(size)), 1, "generations=4", f"population.size={size}", "validation.every=0"
            )
            print(f"{size} genomes: {per_match(marks, size // 3)}, {marks[-1][2] / 2**20:.0f} MB of memory", flush=True)
        marks = timed_run(Path(folder, "long"), 1, f"generations={generations}")
        for count in (int(generations) // 10, int(generations)):
            print(f"{count} generations: {per_match(marks[:count])}, {marks[count - 1][2] / 2**20:.0f} MB of memory")
        print(f"{sum(file.stat().st_size for file in Path(folder, 'long').rglob('*')) / 2**20:.0f} MB of disk")
        began = time.perf_counter()
        subprocess.run([*PROGRAM, "report", str(Path(folder, "long"))], check=True, capture_output=True)
        size = Path(folder, "long", "report.html").stat().st_size / 2**20
        print(f"Its report: {time.perf_counter() - began:.0f} s, {size:.1f} MB")


def _first_generation(code: Path, cache: str) -> tuple[float, float]:
    """The seconds until the default run's first generation is saved, and the most MB that any of its processes had."""
    with tempfile.TemporaryDirectory() as folder:
        environment, began = os.environ | {"NEATBOTS_CACHE_DIR": cache, "PYTHONPATH": str(code)}, time.perf_counter()
        words, quiet = [*PROGRAM, "train", "--run", "run", "--generations", "1"], subprocess.DEVNULL
        process, memory = psutil.Popen(words, cwd=folder, env=environment, stdout=quiet, stderr=quiet), 0
        while not any(Path(folder).rglob("*.json.gz")):
            assert process.poll() is None
            with contextlib.suppress(psutil.NoSuchProcess):
                memory = max(memory, *[part.memory_info().rss for part in (process, *process.children())])
            time.sleep(0.2)
        took = time.perf_counter() - began
        process.wait()
    return took, memory / 2**20


def start() -> None:
    began = time.perf_counter()
    subprocess.run([*PROGRAM, "--help"], check=True, capture_output=True)
    print(f"--help: {time.perf_counter() - began:.2f} s")
    with released_code() as release:
        for _ in range(ROUNDS):
            with tempfile.TemporaryDirectory() as ours, tempfile.TemporaryDirectory() as theirs:
                (released, _), (first, memory) = _first_generation(release, theirs), _first_generation(HERE, ours)
                second = _first_generation(HERE, ours)[0]
            print(f"First run: {first:.0f} s and {memory:.0f} MB, {first / released:.2f} of the release's", end=" ")
            print(f"{released:.0f} s. Second run: {second:.1f} s", flush=True)


if __name__ == "__main__":
    commands: dict[str, Any] = {"stages": stages, "workers": workers, "growth": growth, "start": start}
    commands[sys.argv[1]](*sys.argv[2:])
