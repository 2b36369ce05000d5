"""Measures how much replaying people's traces helps UT^2 to get unstuck."""

import numpy as np

import neatbots
from benchmarks.harness.catalogue import Benchmark, Figures
from benchmarks.harness.evaluating import evaluated
from benchmarks.harness.setup import Setup
from benchmarks.harness.tables import Table, with_interval
from benchmarks.people.traces import traces_folder
from gamebots_client.play.match import Match
from neatbots.estimates import share_of
from neatbots.recordings.humanness.features import windows_of
from neatbots.recordings.humanness.sampling import sample_matches

MATCHES = 300
STALL_MATCHES = 200
# A stall is a second of running and then a second of standing. Five seconds later we look at how far the bot has got.
STALL_BEGINS, STALL_ENDS, LOOKED_AT = 4, 8, 28  # In ticks.
RUNNING, STANDING, ESCAPED = 300.0, 40.0, 400.0  # In UU from where the stall began.


def measure(setup: Setup) -> Figures:
    """Play `ut2-champion` on DM-Asbestos, with its scripted rule alone and with traces."""
    level = setup.real_level("DM-Asbestos")
    bots = {
        "rule": neatbots.load_bot("ut2-champion"),
        "traces": neatbots.load_bot("ut2-champion", traces=[traces_folder(setup)]),
    }
    figures = {}
    for name, bot in bots.items():
        crowd = evaluated(setup, bot, map=level, matches=MATCHES)
        alone = evaluated(setup, bot, map=level, matches=MATCHES, opponents=0)
        figures[name] = {
            **_stalls(setup, bot, level),
            "trapped_in_a_crowd": crowd.bot["trapped"],
            "frags": crowd.bot["frags"],
            "trapped_alone": alone.bot["trapped"],
        }
    return figures


def _stalls(setup: Setup, bot: neatbots.Bot, level: str) -> Figures:
    """Count the bot's stalls when it plays alone, and those from which it gets away."""
    matches = [Match(level, seed, setup.size(300, 20), (bot.seat(),)) for seed in range(setup.size(STALL_MATCHES, 2))]
    lives = [life for match in sample_matches(matches) for life in match]
    places = windows_of(lives, LOOKED_AT, 1)["location"]
    distances = np.linalg.norm(places - places[:, [STALL_BEGINS]], axis=2)
    was_running = distances[:, 0] > RUNNING
    stood_still = distances[:, STALL_BEGINS : STALL_ENDS + 1].max(axis=1) < STANDING
    escaped = distances[was_running & stood_still, -1] > ESCAPED
    return {"stalls": len(escaped), "escaped": share_of(escaped) if len(escaped) else None}


def tables(figures: Figures) -> dict[str, Table]:
    """Make a column for the rule alone, and one for the traces."""
    sides = figures["rule"], figures["traces"]

    def row(label: str, key: str, decimals: int, scale: float) -> list[str]:
        return [label, *(with_interval(side[key], decimals, scale) if side[key] else "" for side in sides)]

    rows = [
        [f"Stalls in {STALL_MATCHES} matches alone", *(side["stalls"] for side in sides)],
        row("Stalls that it got away from, %", "escaped", 0, 100),
        row(f"Time trapped in {MATCHES} matches with five Hunters, %", "trapped_in_a_crowd", 1, 100),
        row("Frags in each of those matches", "frags", 1, 1),
        row(f"Time trapped in {MATCHES} matches alone, %", "trapped_alone", 1, 100),
    ]
    return {"unstuck": Table(["`ut2-champion` on DM-Asbestos", "With the rule alone", "With traces"], rows)}


BENCHMARK = Benchmark(
    "How often UT^2 gets unstuck, with and without people's traces.",
    measure,
    tables,
    flags="--levels FOLDER --traces FOLDER",
)
