"""Compares the presets and the thesis's proposals, for docs/results.md. Run again, it goes on where it stopped.

python -m benchmarks.results presets|proposals
"""

import json
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

RUNS = Path("runs", "results")


def neatbots(*words: object, show: bool = False) -> str:
    command = [sys.executable, "-m", "neatbots", *map(str, words)]
    return subprocess.run(command, check=True, text=True, stdout=None if show else subprocess.PIPE).stdout


def evaluate(run: Path | str, *words: object) -> dict[str, Any]:
    result: dict[str, Any] = json.loads(neatbots("eval", run, "--json", *words))
    return result


def table(headings: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    lines = [list(headings), ["---", *["--:"] * (len(list(headings)) - 1)], *rows]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)


def presets() -> None:
    neatbots("compare", "reflex", "thesis", "rtneat", "curriculum", "--seeds", 3, "--out", RUNS, show=True)


def proposals() -> None:
    files = sorted(Path(__file__).with_name("proposals").glob("*.yaml"))
    budget = ("--generations", 30, "--set", "session.seconds=30", "--set", "validation.every=15", "--matches", 20)
    neatbots("compare", "reflex", *files, "--seeds", 3, *budget, "--out", RUNS / "proposals", show=True)


if __name__ == "__main__":
    {"presets": presets, "proposals": proposals}[sys.argv[1]]()
