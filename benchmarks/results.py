"""Trains and judges everything in docs/results.md, and prints its tables. Run again, it goes on where it stopped.

python -m benchmarks.results champions|presets|proposals [FOLDER_OF_EXPORTED_LEVELS]
"""

import json
import subprocess
import sys
from pathlib import Path
from statistics import median
from typing import Any

RUNS = Path("runs", "results")
SEEDS = 5
TCP_MATCHES = 6  # Each champion plays this many, which take 50 times as long as in process.


def neatbots(*words: object, show: bool = False) -> str:
    command = [sys.executable, "-m", "neatbots", *map(str, words)]
    return subprocess.run(command, check=True, text=True, stdout=None if show else subprocess.PIPE).stdout


def evaluate(run: Path | str, *words: object) -> dict[str, Any]:
    result: dict[str, Any] = json.loads(neatbots("eval", run, "--json", *words))
    return result


def champions(levels: list[str]) -> None:
    neatbots("compare", "default", "--seeds", SEEDS, "--out", RUNS, show=True)
    unseen = ["DM-Cloister", "DM-Caldera", *[str(Path(folder, "DM-TrainingDay")) for folder in levels]]
    columns: dict[str, list[float]] = {}
    for seed in range(SEEDS):
        run = RUNS / f"default-seed{seed}"
        home = evaluate(run)
        row = {"Frags over the mean Hunter's": home["frag_ratio"], "Frags per death": home["frags_per_death"]}
        row |= {
            f"Share of {label}": home["bot"][name]
            for name, label in (("still", "time standing still"), ("map_visited", "the map visited"))
        }
        row |= {f"Frag ratio on {Path(name).name}": evaluate(run, "--map", name)["frag_ratio"] for name in unseen}
        row["Score over the mean Hunter's"] = home["score_ratio"]
        row["Frag ratio against hunter7"] = evaluate(run, "--against", "hunter7")["frag_ratio"]
        row["Score ratio against native7"] = evaluate(run, "--against", "native7")["score_ratio"]
        tcp = ("--server", "mock", "--matches", TCP_MATCHES)
        for label, words in (
            ("50 ms late", ("--delay", 0.05)),
            ("over TCP", tcp),
            ("over TCP, 50 ms late", (*tcp, "--delay", 0.05)),
        ):
            row[f"Frags kept {label}"] = evaluate(run, *words)["bot"]["frags"] / home["bot"]["frags"]
        for label, value in row.items():
            columns.setdefault(label, []).append(value)
    print("| Training seed |", *[f"{seed} |" for seed in range(SEEDS)], "Median |\n|---|" + "--:|" * (SEEDS + 1))
    for label, values in columns.items():
        print(f"| {label} |", *[f"{value:.2f} |" for value in values], f"**{median(values):.2f}** |")


def presets(_: list[str]) -> None:
    neatbots("compare", "default", "thesis", "rtneat", "curriculum", "--seeds", 3, "--out", RUNS, show=True)


def proposals(_: list[str]) -> None:
    files = sorted(Path(__file__).with_name("proposals").glob("*.yaml"))
    budget = ("--generations", 30, "--set", "session.seconds=30", "--set", "validation.every=15", "--matches", 20)
    neatbots("compare", "default", *files, "--seeds", 3, *budget, "--out", RUNS / "proposals", show=True)


if __name__ == "__main__":
    {"champions": champions, "presets": presets, "proposals": proposals}[sys.argv[1]](sys.argv[2:])
