"""Sums up a figure over several training seeds by its least, median and greatest value."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from benchmarks.harness.catalogue import Figures
from benchmarks.harness.tables import Table, median_and_range

Spread = dict[str, float]  # Its keys are `least`, `median` and `greatest`.


class Row(NamedTuple):
    """How a figure is shown: its label, its decimals, and its scale, which is 100 for a percentage."""

    label: str
    decimals: int = 2
    scale: float = 1.0


def spreads_of(seeds: Sequence[Mapping[str, float]]) -> dict[str, Spread]:
    """Turn the figures of each seed into the spread of each figure."""
    return {key: median_and_range([seed[key] for seed in seeds]) for key in seeds[0]}


def spread_text(spread: Spread, decimals: int = 2, scale: float = 1.0) -> str:
    """Word a spread as "1.46 (0.84 to 1.66)"."""
    least, middle, greatest = _texts(spread, decimals, scale)
    return f"{middle} ({least} to {greatest})"


def spread_table(heading: str, rows: Mapping[str, Row], figures: Figures) -> Table:
    """Make a table with a column for each part of a spread. The keys of `rows` are those of the figures to show."""
    cells = []
    for key, row in rows.items():
        least, middle, greatest = _texts(figures[key], row.decimals, row.scale)
        cells.append([row.label, least, f"**{middle}**", greatest])
    return Table([heading, "Least", "Median", "Greatest"], cells)


def _texts(spread: Spread, decimals: int, scale: float) -> list[str]:
    return [f"{spread[key] * scale:.{decimals}f}" for key in ("least", "median", "greatest")]
