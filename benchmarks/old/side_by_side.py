"""Our speed beside the release's and ViZDoom's. Both sides run at once on one core, and count their own CPU seconds.

A machine's speed drifts, and this way it drifts for both. It needs Linux, and a clone of the repository.

python -m benchmarks.side_by_side FOLDER_OF_EXPORTED_LEVELS
"""

import contextlib
import io
import os
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median

import psutil

RELEASE, ROUNDS = "5f77e1a", 3
HERE = Path(__file__).resolve().parents[1]

Side = tuple[Path, Sequence[str]]  # These are the code to run, and the words for contender.py.


@contextlib.contextmanager
def released_code() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.run(["git", "archive", RELEASE], cwd=HERE, check=True, capture_output=True).stdout
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(folder, filter="data")
        yield Path(folder)


def _await(process: psutil.Popen, word: str) -> list[str]:
    return next(line.split() for line in process.stdout if line.startswith(word))


def race(*sides: Side) -> list[float]:
    """Returns each side's game seconds per CPU second. The faster goes on working until the slower is done."""
    with tempfile.TemporaryDirectory() as folder:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "cwd": folder}
        script = [sys.executable, "-P", str(HERE / "benchmarks" / "contender.py")]
        processes = [
            psutil.Popen([*script, *words], env=os.environ | {"PYTHONPATH": str(code)}, **pipes)
            for code, words in sides
        ]
        try:
            for process in processes:
                _await(process, "ready")
                for part in (process, *process.children(recursive=True)):
                    for thread in part.threads():
                        os.sched_setaffinity(thread.id, {min(os.sched_getaffinity(0))})
            for process in processes:
                print(file=process.stdin, flush=True)
            return [float(_await(process, "speed")[1]) for process in processes]
        finally:
            for process in processes:
                for part in (*process.children(recursive=True), process):
                    part.kill()
                process.wait()


def compare(name: str, ours: Side, other: Side) -> None:
    rounds = [race(ours, other) for _ in range(ROUNDS)]
    ratios = sorted(one / another for one, another in rounds)
    speeds = " | ".join(f"{median(side):,.0f}" for side in zip(*rounds))
    print(f"| {name} | {speeds} | {median(ratios):.2f} | {ratios[0]:.2f} to {ratios[-1]:.2f} |", flush=True)


def main(levels: str) -> None:
    asbestos, training_day = (
        ["thesis", "generations=20", f"map={Path(levels, name).resolve()}"]
        for name in ("DM-Asbestos", "DM-TrainingDay")
    )
    runs = {"Thesis, DM-Asbestos": asbestos, "Thesis, DM-TrainingDay": training_day}
    print("| | Ours | The other | Times | Range |\n|---|--:|--:|--:|--:|")
    with released_code() as release:
        for name, words in runs.items():
            compare(f"{name}, beside the release", (HERE, words), (release, words))
        ours, theirs = (
            [preset, "generations=10"] for preset in ("reflex", "default")
        )  # The release calls it `default`.
        compare("Reflex, DM-Foundry, beside the release", (HERE, ours), (release, theirs))
    for name, words in runs.items():
        compare(f"{name}, beside ViZDoom", (HERE, words), (HERE, ["vizdoom"]))


if __name__ == "__main__":
    main(sys.argv[1])
