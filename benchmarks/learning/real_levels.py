"""Measures how bots fare on the game's own levels, on which none of them has trained."""

from collections.abc import Sequence

import neatbots
from benchmarks.harness.catalogue import Figures
from benchmarks.harness.evaluating import evaluated
from benchmarks.harness.setup import STAND_IN_MAP, Setup
from benchmarks.harness.tables import Table
from benchmarks.learning.spreads import spread_text, spreads_of
from neatbots.api.arguments import BotLike

SUFFIX = ".nav.json"
# A bot copes with a level if it reaches all three of these.
LEAST_FRAG_RATIO = 1.0
LEAST_VISITED = 0.5
MOST_TRAPPED = 0.05


def roam(setup: Setup, bot: BotLike, level: str) -> dict[str, neatbots.Estimate]:
    """Play a bot alone on a level, where nothing but its own navigation moves it on, and return its measures."""
    return evaluated(setup, bot, map=level, opponents=0, matches=40, seconds=120.0).bot


def on_real_levels(setup: Setup, bots: Sequence[neatbots.Bot]) -> Figures:
    """Return each level's spreads over the bots, and the number of bots that cope with every level."""
    levels = {}
    coping = set(range(len(bots)))
    for name in level_names(setup):
        level = setup.real_level(name)
        hunter = roam(setup, "hunter", level)
        by_bot = []
        for bot in bots:
            alone = roam(setup, bot, level)
            by_bot.append(
                {
                    "frag_ratio": evaluated(setup, bot, map=level, matches=10).frag_ratio.mean,
                    "trapped": alone["trapped"].mean,
                    "visited": alone["map_visited"].mean / hunter["map_visited"].mean,
                }
            )
        coping &= {number for number, figures in enumerate(by_bot) if _copes(figures)}
        levels[name] = {**spreads_of(by_bot), "hunter_trapped": hunter["trapped"].mean}
    return {"levels": levels, "seeds_that_cope": len(coping)}


def level_names(setup: Setup) -> list[str]:
    """Return the names of the exported levels."""
    if setup.tiny:
        return [STAND_IN_MAP]
    return sorted(file.name.removesuffix(SUFFIX) for file in setup.levels_folder().glob(f"*{SUFFIX}"))


def _copes(figures: Figures) -> bool:
    return (
        figures["frag_ratio"] >= LEAST_FRAG_RATIO
        and figures["visited"] >= LEAST_VISITED
        and figures["trapped"] <= MOST_TRAPPED
    )


def levels_table(levels: Figures, *, with_hunter: bool) -> Table:
    """Make a row for each level. `with_hunter` adds a column for how long Hunter itself is trapped."""
    headings = ["Level", "Frag ratio", "Nav points visited, over Hunter's", "Time trapped, %"]
    rows = [
        [name, spread_text(level["frag_ratio"]), spread_text(level["visited"]), spread_text(level["trapped"], 1, 100)]
        for name, level in levels.items()
    ]
    if with_hunter:
        headings.append("Hunter's time trapped, %")
        for row, level in zip(rows, levels.values()):
            row.append(f"{100 * level['hunter_trapped']:.1f}")
    return Table(headings, rows)
