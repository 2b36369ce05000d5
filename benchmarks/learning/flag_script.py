"""Measures `ctf-script` against the simpler teams, and on levels from the game."""

from benchmarks.harness.catalogue import Benchmark, Figures
from benchmarks.harness.flag_matches import flag_matches, real_flag_level, record_in_words
from benchmarks.harness.setup import Setup
from benchmarks.harness.tables import Table, with_range

MATCHES, IDLE_MATCHES = 100, 20
YARDSTICKS = ("ctf-rush", "ctf-fight", "ctf-example")
OWN_LEVELS = ("CTF-Outpost", "CTF-Ramparts")
REAL_LEVELS = ("CTF-1on1-Joust", "CTF-BP2-Concentrate", "CTF-Citadel")


def measure(setup: Setup) -> Figures:
    """Play each yardstick on our levels, and an idle team on the real ones."""
    yardsticks = {
        name: {level: flag_matches(setup, "ctf-script", name, level, MATCHES)["record"] for level in OWN_LEVELS}
        for name in YARDSTICKS
    }
    real_levels = {}
    for level in REAL_LEVELS:
        rows = flag_matches(setup, "ctf-script", "ctf-idle", real_flag_level(setup, level), IDLE_MATCHES).rows
        captures = [row["team_score"] for row in rows]
        real_levels[level] = {"red": captures[::2], "blue": captures[1::2]}
    return {"yardsticks": yardsticks, "real_levels": real_levels}


def tables(figures: Figures) -> dict[str, Table]:
    """Make a row for each yardstick, and a row for each real level."""
    yardsticks = [[f"`{name}`", *map(record_in_words, found.values())] for name, found in figures["yardsticks"].items()]
    real_levels = [
        [level, *[with_range(captures, 0) for captures in found.values()]]
        for level, found in figures["real_levels"].items()
    ]
    return {
        "yardsticks": Table(["Against", *[f"Won, drawn and lost on {level}" for level in OWN_LEVELS]], yardsticks),
        "real-levels": Table(["Level", "Captures as red", "Captures as blue"], real_levels),
    }


BENCHMARK = Benchmark(
    "How the scripted team for capture the flag does against simpler teams, and on real levels.",
    measure,
    tables,
    flags="--levels FOLDER",
)
