"""Trains and judges the default bot and the league's, for docs/results.md. Run again, it goes on where it stopped.

python -m benchmarks.playing train-default|train-league
python -m benchmarks.playing default|league FOLDER_OF_EXPORTED_LEVELS
python -m benchmarks.playing tcp

Training is timed, so run it on an idle machine, after a first run has compiled the kernels.
"""

import json
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np

from benchmarks.old.results import evaluate as evaluate_by_command
from benchmarks.old.results import neatbots
from neatbots.arenas.simulator import SimArena
from neatbots.evaluation import playing
from neatbots.players.bot_files import Bot
from neatbots.runs.bot_lookup import find_bot
from neatbots.runs.run_folder import RunFolder

RUNS = Path("runs", "playing")
SEEDS = {"default": 10, "league": 3}
CLOSE_MATCHES = 200  # Thirty matches leave a ratio uncertain by 0.1, which is too much for the closest opponents.
TCP_MATCHES = 8  # Each bot plays this many, which take 50 times as long as in process.
DUEL = {"map": "DM-Cloister", "opponents": 1}
ALONE = {"opponents": 0, "matches": 40, "seconds": 120.0}

Judge = Callable[..., dict[str, Any]]


def runs_of(preset: str) -> list[Path]:
    return [RUNS / f"{preset}-seed{seed}" for seed in range(SEEDS[preset])]


def train(preset: str) -> None:
    """Notes how long the whole command took, and which generation was the newest after five and fifteen minutes."""
    for seed, run in enumerate(runs_of(preset)):
        if not run.exists():
            began = time.time()
            neatbots("train", "--preset", preset, "--seed", seed, "--run", run)
            took, folder = time.time() - began, RunFolder(run)
            ends = [folder.generation_file(n).stat().st_mtime - began for n in folder.generation_numbers()]
            newest = {f"at_{minutes}_minutes": sum(end < 60 * minutes for end in ends) for minutes in (5, 15)}
            (run / "timing.json").write_text(json.dumps({"seconds": took} | newest))


def timing(run: Path) -> dict[str, float]:
    return json.loads((run / "timing.json").read_text())


def bot_after(run: Path, minutes: int) -> str:
    return f"{run}@{timing(run)[f'at_{minutes}_minutes']}"


def judge_in(arena: SimArena) -> Judge:
    def judge(bot: Bot, against: str = "hunter", **trial: Any) -> dict[str, Any]:
        return playing.evaluate(bot, find_bot(against), playing.MatchSettings(**trial), arena).as_data()

    return judge


def print_table(heading: str, columns: Sequence[Mapping[str, float]]) -> None:
    print(f"| {heading} | Least | Median | Greatest |\n|---|--:|--:|--:|")
    for label in columns[0]:
        values = [column[label] for column in columns]
        form = ".0f" if max(values) > 15 else ".2f"
        print(f"| {label} | {min(values):{form}} | **{median(values):{form}}** | {max(values):{form}} |")
    print(flush=True)


def on_real_levels(bots: Sequence[Bot], folder: str, judge: Judge) -> None:
    def spread(values: np.ndarray, form: str) -> str:
        return f"{median(values):{form}} ({min(values):{form}} to {max(values):{form}})"

    print(
        "| Level | Frags over Hunter's | Trapped, % | Hunter, trapped | Nav points, over Hunter's |\n|---|" + "--:|" * 4
    )
    at_home = np.ones(len(bots), dtype=bool)
    for file in sorted(Path(folder).glob("*.nav.json")):
        hunter = judge(find_bot("hunter"), map=str(file), **ALONE)["bot"]
        alone = [judge(bot, map=str(file), **ALONE)["bot"] for bot in bots]
        frags = np.array([judge(bot, map=str(file), matches=10)["frag_ratio"] for bot in bots])
        trapped = np.array([100 * one["trapped"] for one in alone])
        visited = np.array([one["map_visited"] / hunter["map_visited"] for one in alone])
        at_home &= (frags >= 1) & (trapped <= 5) & (visited >= 0.5)
        cells = spread(frags, ".2f"), spread(trapped, ".1f"), f"{100 * hunter['trapped']:.1f}", spread(visited, ".2f")
        print(f"| {file.name.removesuffix('.nav.json')} | {' | '.join(cells)} |", flush=True)
    print("Seeds that on every level have Hunter's frags and half its points, and are trapped at most 5% of the time:")
    print(*np.flatnonzero(at_home))


def default(folder: str) -> None:
    with closing(SimArena()) as arena:
        judge, columns = judge_in(arena), []
        for run in runs_of("default"):
            bot, tests = find_bot(str(run)), [row for row in RunFolder(run).read_stats() if "test_frag_ratio" in row]
            home = judge(bot)
            columns.append(
                {
                    "Seconds to train": timing(run)["seconds"],
                    "Frags over the mean Hunter's": home["frag_ratio"],
                    "Frags per death": home["frags_per_death"],
                    "The same ratio in the test of generation 15": tests[1]["test_frag_ratio"],
                    "Score over the mean `hunter7`'s": judge(bot, "hunter7")["score_ratio"],
                    "Score over the mean `native7`'s": judge(bot, "native7")["score_ratio"],
                    "Duels won against `native7`, %": 100 * judge(bot, "native7", **DUEL)["win_rate"],
                }
            )
        print_table("Ten seeds", columns)
        on_real_levels([find_bot(str(run)) for run in runs_of("default")], folder, judge)


def league(folder: str) -> None:
    with closing(SimArena()) as arena:
        judge, columns = judge_in(arena), []
        for run in runs_of("league"):
            bot, early = find_bot(bot_after(run, 15)), bot_after(run, 5)
            column = {
                "Seconds to train": timing(run)["seconds"],
                "Generations in fifteen minutes, of 200": timing(run)["at_15_minutes"],
                "Generations in five": timing(run)["at_5_minutes"],
            }
            for name in ("native7", "hunter7"):
                column[f"Score over the mean `{name}`'s"] = judge(bot, name, matches=CLOSE_MATCHES)["score_ratio"]
            for name in ("hunter", "reflex-champion"):
                column[f"Score over the mean `{name}`'s"] = judge(bot, name)["score_ratio"]
            for name in ("native7", "hunter7", "dodge-champion", "ut2-champion", "duel-champion", "reflex-champion"):
                column[f"Duels won against `{name}`, %"] = 100 * judge(bot, name, matches=100, **DUEL)["win_rate"]
            column["Duels won against itself at five minutes, %"] = (
                100 * judge(bot, early, matches=200, **DUEL)["win_rate"]
            )
            for name in ("DM-Caldera", "DM-Generated-0"):
                column[f"Score over the mean `native7`'s on {name}"] = judge(bot, "native7", map=name)["score_ratio"]
            columns.append(column)
        print_table("Three seeds", columns)
        on_real_levels([find_bot(bot_after(run, 15)) for run in runs_of("league")], folder, judge)


def tcp() -> None:
    for preset in SEEDS:
        columns, late = [], ("--delay", 0.05)
        for run in runs_of(preset)[:3]:
            home = evaluate_by_command(run)["bot"]["frags"]
            ways = {"in process": late, "over TCP": (*late, "--server", "mock", "--matches", TCP_MATCHES)}
            columns.append(
                {name: evaluate_by_command(run, *words)["bot"]["frags"] / home for name, words in ways.items()}
            )
        print_table(f"Frags that `{preset}` keeps with orders 50 ms late", columns)


if __name__ == "__main__":
    commands: dict[str, Any] = {"default": default, "league": league, "tcp": tcp}
    commands |= {"train-default": lambda: train("default"), "train-league": lambda: train("league")}
    commands[sys.argv[1]](*sys.argv[2:])
