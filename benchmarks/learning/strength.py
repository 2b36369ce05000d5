"""Measures a bot against the two strongest scripted opponents, for the ablations of the league."""

from collections.abc import Mapping, Sequence
from statistics import fmean

import neatbots
from benchmarks.harness.catalogue import Figures
from benchmarks.harness.evaluating import duels, evaluated
from benchmarks.harness.setup import Setup
from benchmarks.harness.tables import Table

MATCHES = 20


def strength_of(setup: Setup, bots: Sequence[neatbots.Bot]) -> Figures:
    """Return the bots' mean figures against five `native7`, against five `hunter7`, and in duels with `native7`."""

    def score_ratio(against: str) -> float:
        return fmean(evaluated(setup, bot, against, matches=MATCHES).score_ratio.mean for bot in bots)

    in_duels = [duels(setup, bot, "native7") for bot in bots]
    return {
        "native7_score_ratio": score_ratio("native7"),
        "hunter7_score_ratio": score_ratio("hunter7"),
        "duel_score_ratio": fmean(result.score_ratio.mean for result in in_duels),
        "duels_won": fmean(result.win_rate.mean for result in in_duels),
    }


def strength_table(heading: str, labels: Mapping[str, str], figures: Figures) -> Table:
    """Make a row for each result of `strength_of` in `figures`, under its label."""
    ratios = ("native7_score_ratio", "hunter7_score_ratio", "duel_score_ratio")
    rows = [
        [labels[name], *(f"{row[key]:.2f}" for key in ratios), f"{100 * row['duels_won']:.0f}"]
        for name, row in figures.items()
    ]
    headings = [heading, "Score ratio against `native7`", "Against `hunter7`", "In duels with `native7`"]
    return Table([*headings, "Those duels won, %"], rows)
