"""Measures the strength that `neatbots bots` gives for each built-in bot."""

import neatbots
from benchmarks.harness.catalogue import Benchmark, Figures
from benchmarks.harness.evaluating import evaluated
from benchmarks.harness.flag_matches import flag_matches
from benchmarks.harness.setup import Setup
from benchmarks.harness.tables import Table
from gamebots_client.play.modes import CTF, GATHER, MODES, TEAM, ModeName
from gamebots_sim.maps.loading import FLAG_MAP


def _strength(setup: Setup, name: str, mode: ModeName) -> float:
    """Play the matches that `MEASURES` in neatbots/api/bot_lists.py describes."""
    if mode == CTF:
        return float(flag_matches(setup, name, "ctf-script", FLAG_MAP, 30).win_rate.mean)
    if mode == GATHER:
        return float(evaluated(setup, name, map=None, matches=400).win_rate.mean)
    against = "hunter7" if mode == TEAM else "hunter"
    return float(evaluated(setup, name, against, mode=mode).score_ratio.mean)


def measure(setup: Setup) -> Figures:
    """Play every built-in bot against the yardstick of its game. The tiny mode plays one bot of each game."""
    bots = list(neatbots.list_bots().bots)
    chosen = setup.size(bots, list({bot.mode: bot for bot in bots}.values()))
    return {bot.name: {"mode": bot.mode, "strength": _strength(setup, bot.name, bot.mode)} for bot in chosen}


def tables(figures: Figures) -> dict[str, Table]:
    """Make one table of all the bots, with the strongest of each game first."""
    ranked = sorted(figures.items(), key=lambda entry: (list(MODES).index(entry[1]["mode"]), -entry[1]["strength"]))
    rows = [[f"`{name}`", MODES[bot["mode"]].title, f"{bot['strength']:.2f}"] for name, bot in ranked]
    return {"strengths": Table(["Bot", "Game", "Strength"], rows, label_columns=2)}


BENCHMARK = Benchmark("The strength of every built-in bot, as `neatbots bots` lists it.", measure, tables)
