"""What each part of the method adds, for docs/results.md. It needs the runs of `benchmarks.playing`.

python -m benchmarks.ablations default FOLDER_OF_EXPORTED_LEVELS | refinement | outputs
"""

import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from dataclasses import replace
from multiprocessing import get_context
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

from benchmarks.old.playing import ALONE, DUEL, RUNS, Judge, judge_in, runs_of
from benchmarks.old.results import neatbots
from evolution import dense
from neatbots.arenas.simulator import SimArena
from neatbots.players.bot_files import Bot, save_bot
from neatbots.players.layout import Layout
from neatbots.runs.bot_lookup import find_bot

SEEDS = 3
SHORT = 8  # Each variant of refinement gets this many generations.
DEFAULT_VARIANTS = {"No stages": ["stages=[]"], "No generated levels": ["generated_levels=0"]}
REFINEMENT_VARIANTS = {
    "The whole league": [],
    "Only `hunter` to play": ["refinement.opponents=[hunter]", "refinement.past_selves=0"],
    "No added sensors or motors": ["refinement={sensors: [], motors: []}"],
}
STRENGTH = "| | Over `native7`'s score | Over `hunter7`'s | In duels, over `native7`'s | Won, % |\n|---|" + "--:|" * 4


def _on_one_core(words: list[Any]) -> None:
    neatbots(*words, "--workers", 1)


def _train_all(commands: list[list[Any]]) -> None:
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        list(pool.map(_on_one_core, commands))


def _folder(name: str, seed: int = 0) -> Path:
    return RUNS / f"{'-'.join(name.lower().replace('`', '').split())}-seed{seed}"


def _flags(settings: list[str]) -> list[str]:
    return [word for setting in settings for word in ("--set", setting)]


def default(levels: str) -> None:
    _train_all(
        [
            ["train", "--seed", seed, "--run", _folder(name, seed), *_flags(settings)]
            for name, settings in DEFAULT_VARIANTS.items()
            for seed in range(SEEDS)
        ]
    )
    groups = {"The default": runs_of("default")[:SEEDS], "`reflex-champion`": ["reflex-champion"]}
    groups |= {name: [_folder(name, seed) for seed in range(SEEDS)] for name in DEFAULT_VARIANTS}
    asbestos = str(Path(levels, "DM-Asbestos"))
    print(
        "| | Frags over Hunter's | On DM-Asbestos | Trapped there, % | Trapped on DM-Generated-0, % |\n|---|"
        + "--:|" * 4
    )
    with closing(SimArena()) as arena:
        judge = judge_in(arena)
        for name, runs in groups.items():
            bots = [find_bot(str(run)) for run in runs]
            ratios = [[judge(bot, map=level, matches=20)["frag_ratio"] for bot in bots] for level in (None, asbestos)]
            trapped = [
                [judge(bot, map=level, **ALONE)["bot"]["trapped"] for bot in bots]
                for level in (asbestos, "generated-0")
            ]
            cells = [", ".join(f"{one:.2f}" for one in row) for row in ratios]
            cells += [", ".join(f"{100 * one:.0f}" for one in row) for row in trapped]
            print(f"| {name} | {' | '.join(cells)} |", flush=True)


def _print_strength(name: str, bots: list[Bot], judge: Judge) -> None:
    crowds = [
        fmean(judge(bot, against, matches=20)["score_ratio"] for bot in bots) for against in ("native7", "hunter7")
    ]
    duels = [judge(bot, "native7", **DUEL) for bot in bots]
    ratio, won = (fmean(duel[key] for duel in duels) for key in ("score_ratio", "win_rate"))
    print(f"| {name} | {crowds[0]:.2f} | {crowds[1]:.2f} | {ratio:.2f} | {100 * won:.0f} |", flush=True)


def refinement() -> None:
    source = find_bot(str(runs_of("default")[0]))
    save_bot(
        unlinked := RUNS / "unlinked.json", Bot("", source.player | {"genome": source.player["genome"] | {"links": []}})
    )
    variants = {name: (runs_of("default")[0], settings) for name, settings in REFINEMENT_VARIANTS.items()}
    variants["No evolution before it"] = unlinked, []
    short = ["--generations", SHORT, "--set", f"refinement.ppo.cooling={14 * SHORT}", "--set", "validation.every=0"]
    _train_all(
        [["refine", bot, "--run", _folder(name), *short, *_flags(more)] for name, (bot, more) in variants.items()]
    )
    print(STRENGTH)
    with closing(SimArena()) as arena:
        for name, bot in {"No refinement": source, **{name: find_bot(str(_folder(name))) for name in variants}}.items():
            _print_strength(name, [bot], judge_in(arena))


def _altered(bot: Bot, change: Callable[[dense.LayerWeights, list[str]], None]) -> Bot:
    genome, names = bot.player["genome"], Layout(bot.player["sensors"], bot.player["motors"]).names()
    weights = dense.weights_of(genome, *map(len, names))
    change(dense.split(weights, dense.widths_of(genome, *map(len, names))), list(names.outputs))
    return replace(bot, player=dict(bot.player) | {"genome": genome | {"weights": dense.pack(weights)}})


def _unrefined(*prefixes: str) -> Callable[[dense.LayerWeights, list[str]], None]:
    """These outputs go back to what the evolved network gives."""

    def change(parts: dense.LayerWeights, outputs: list[str]) -> None:
        chosen = np.char.startswith(np.array(outputs)[:, None], prefixes).any(axis=1)
        parts.direct[:, chosen] = parts.weights[-1][:, chosen] = parts.biases[-1][chosen] = 0.0

    return change


def outputs() -> None:
    bots = [find_bot(str(run)) for run in runs_of("league")]
    cuts = {
        "Nothing": (),
        "Moving": ("forward", "strafe"),
        "Jumps, dodges and crouching": ("jump", "double_jump", "dodge", "crouch"),
        "Aiming and firing": ("turn", "pitch", "range", "fire", "alt_fire"),
        "Goals": ("wish.",),
    }
    print(STRENGTH)
    with closing(SimArena()) as arena:
        for name, prefixes in cuts.items():
            _print_strength(
                name, [_altered(bot, _unrefined(*prefixes)) if prefixes else bot for bot in bots], judge_in(arena)
            )


if __name__ == "__main__":
    commands: dict[str, Any] = {"default": default, "refinement": refinement, "outputs": outputs}
    commands[sys.argv[1]](*sys.argv[2:])
