"""Measures teams in Qualls and Russomanno's game Defend and Gather: evolved, scripted, imitating and random."""

from dataclasses import replace
from functools import partial

import neatbots
from benchmarks.harness.catalogue import Benchmark, Figures
from benchmarks.harness.evaluating import evaluated
from benchmarks.harness.setup import Setup
from benchmarks.harness.tables import Table, with_interval
from benchmarks.harness.training import trained
from benchmarks.papers.imitation import taught
from gamebots_sim.modes.gather import ENDINGS
from neatbots.players.bot_files import Member

ROLES = ("collector", "protector")
LEVELS = ("DG-1", "DG-2", "DG-3", "DG-4")
SEEDS = 2
GAMES = 800
PUBLISHED_LAYERS = (15, 6)
TEAMS = {
    "seed_0": "`gather`, seed 0",
    "seed_1": "`gather`, seed 1",
    "idle_protector": "Seed 0 with an idle protector",
    "script": "`gather-script`",
    "imitators": "Imitators of that script",
    "random": "Random agents",
}
# The paper's own figures, for each level and then for all four. It does not give those that are empty.
PUBLISHED_WINS = [
    ["The paper's networks", "", "", "", "50", "76"],
    ["The paper's people", "95", "60", "30", "under 3", ""],
]
ENDING_HEADINGS = dict(zip(ENDINGS, ("Out of time", "Won: enemies killed", "Won: energy spent", "Lost: all dead")))


def measure(setup: Setup) -> Figures:
    """Evolve two teams and teach a third by imitation, and play each on the four levels."""
    runs = [trained(setup, "gather", seed) for seed in range(setup.size(SEEDS, 1))]
    imitators = {role: _imitator(setup, role) for role in ROLES}
    teams = {f"seed_{seed}": run.champion for seed, run in enumerate(runs)}
    teams |= {
        "idle_protector": _with_idle_protector(runs[0].champion),
        "script": neatbots.load_bot("gather-script"),
        "imitators": neatbots.team(imitators),
        "random": neatbots.load_bot("random"),
    }
    return {
        "cpu_minutes": [run.cpu_seconds / 60 for run in runs],
        "teams": {name: _play(setup, team) for name, team in teams.items()},
        "imitators": {
            role: {
                "ticks": bot.origin["rows"]["taught"],
                "held_out_error": bot.origin["held_out_error"],
                "error_of_the_mean": bot.origin["error_of_the_mean"],
            }
            for role, bot in imitators.items()
        },
    }


def _imitator(setup: Setup, role: str) -> neatbots.Bot:
    record = partial(neatbots.record, "gather-script", role=role, matches=setup.size(60, 3), progress=False)
    return taught(setup, role, record, hidden=PUBLISHED_LAYERS)


def _with_idle_protector(team: neatbots.Bot) -> neatbots.Bot:
    idle = Member("protector", 1, neatbots.load_bot("gather-idle").player)
    return replace(team, members=tuple(idle if member.role == idle.role else member for member in team.members))


def _play(setup: Setup, team: neatbots.Bot) -> Figures:
    result = evaluated(setup, team, mode="gather", map=None, matches=GAMES)
    return {
        "win_rate": result.win_rate,
        "levels": {name: level["win_rate"] for name, level in result["levels"].items()},
        "endings": result["endings"],
    }


def tables(figures: Figures) -> dict[str, Table]:
    """Make the tables of the wins, of how the games ended, and of the imitators' errors."""
    win_rows = list(PUBLISHED_WINS)
    ending_rows = []
    for name, team in figures["teams"].items():
        by_level = [f"{100 * team['levels'][level]:.0f}" if level in team["levels"] else "" for level in LEVELS]
        win_rows.append([TEAMS[name], *by_level, with_interval(team["win_rate"], 0, 100)])
        ending_rows.append([TEAMS[name], *(team["endings"][ending] for ending in ENDING_HEADINGS)])
    imitator_rows = [
        [role, f"{row['ticks']:,}", f"{row['held_out_error']:.2f}", f"{row['error_of_the_mean']:.2f}"]
        for role, row in figures["imitators"].items()
    ]
    return {
        "wins": Table(["Games won, %", "Level 1", "Level 2", "Level 3", "Level 4", "All"], win_rows),
        "endings": Table([f"Games of {GAMES}", *ENDING_HEADINGS.values()], ending_rows),
        "imitators": Table(["Role", "Ticks taught", "Held-out error", "Error of a constant"], imitator_rows),
    }


BENCHMARK = Benchmark("How often evolved, scripted and imitating teams win Defend and Gather.", measure, tables)
