"""Charts of how runs went, generation by generation."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate
from statistics import fmean

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from gamebots_client.kernels.records import Array
from neatbots.recordings.replays import palette
from neatbots.reports.charts.chart import Chart, styled
from neatbots.runs.config.refinement import SELF
from neatbots.runs.config.schema import Config
from neatbots.runs.generations import Generation, Stats
from neatbots.terminal_text import harmless

Groups = dict[str, list[list[Stats]]]  # By name, the statistics of runs that differ only in their seeds.
NAMED_SPECIES = 60  # Any further species are drawn together.


def game_hours(run: list[Stats]) -> list[float]:
    """Return the total game hours of a run's training matches, up to the end of each generation."""
    return list(accumulate(row["game_seconds"] / 3600 for row in run))


def _new_chart(label: str, by_time: bool = False) -> tuple[Chart, Axes]:
    chart = Chart()
    axes = chart.add_subplot(xlabel="game hours" if by_time else "generation", ylabel=harmless(label))
    axes.grid(axis="y")
    if not by_time:
        axes.xaxis.set_major_locator(MaxNLocator(8, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
    return chart, axes


def _aligned(runs: list[list[Stats]], column: str, by_time: bool) -> tuple[list[float], Array]:
    """Return the x of every point of these runs, and the values there as [run, x], with NaN outside a run.

    Different seeds may have played for different times by the same generation, so each run is interpolated to the
    points of all the runs.
    """
    curves = []
    for run in runs:
        xs = game_hours(run) if by_time else [row["generation"] for row in run]
        curve = {x: row[column] for x, row in zip(xs, run) if column in row}
        if curve:
            curves.append(curve)
    xs = sorted(set().union(*curves))
    return xs, np.array([np.interp(xs, list(curve), list(curve.values()), np.nan, np.nan) for curve in curves])


@styled
def learning_curve(groups: Groups, column: str, label: str, by_time: bool = False) -> Chart:
    """Draw the mean of each group's runs as a line, in a band from their minimum to their maximum."""
    chart, axes = _new_chart(label, by_time)
    for number, (name, runs) in enumerate(groups.items()):
        xs, values = _aligned(runs, column, by_time)
        if not xs:
            continue
        colour = palette.player_colour(number)
        if len(runs) > 1:
            name = f"{name} ({len(runs)} seeds)"
            axes.fill_between(xs, np.nanmin(values, axis=0), np.nanmax(values, axis=0), color=colour, alpha=0.18, lw=0)
        chart.add_line(axes, xs, np.nanmean(values, axis=0), name, color=colour)
    chart.add_legend(axes.get_lines())
    axes.update_datalim([(0, 0)], updatex=False)
    if column == "test_frag_ratio":
        axes.axhline(1, color="#222", linestyle=":", linewidth=1)
    if column == "test_win_rate":
        _show_shares(axes)
    return chart


def _show_shares(axes: Axes) -> None:
    axes.set_ylim(-0.03, 1.03)
    axes.yaxis.set_major_formatter(PercentFormatter(1.0))


@styled
def species_chart(generations: Sequence[Generation]) -> Chart:
    """Draw the size of each species in each generation, as stacked areas."""
    sizes: dict[int, Array] = defaultdict(lambda: np.zeros(len(generations)))
    for place, generation in enumerate(generations):
        for species, size in generation.summary().species_sizes.items():
            sizes[species][place] = size
    largest = sorted(sizes, key=lambda species: -sizes[species].sum())
    layers = {f"species {species}": sizes[species] for species in sorted(largest[:NAMED_SPECIES])}
    if len(largest) > NAMED_SPECIES:
        layers["others"] = np.sum([sizes[species] for species in largest[NAMED_SPECIES:]], axis=0)
    chart, axes = _new_chart("genomes")
    xs = np.array([generation.generation for generation in generations], float)
    if len(xs) == 1:  # An area needs a width.
        xs = xs + (-0.5, 0.5)
    below = np.zeros(len(xs))
    for number, (name, counts) in enumerate(layers.items(), 1):
        area = axes.fill_between(xs, below, below + counts, color=palette.player_colour(number), alpha=0.7, lw=0)
        chart.add_tooltip(area, name)
        below = below + counts
    axes.margins(0)
    axes.yaxis.set_major_locator(MaxNLocator(8, integer=True, steps=[1, 2, 5, 10]))
    return chart


def _lines_chart(lines: dict[str, dict[int, float]], label: str) -> Chart:
    """Draw a line for each name, through its values by generation."""
    chart, axes = _new_chart(label)
    chart.add_legend([chart.add_line(axes, list(line), list(line.values()), name) for name, line in lines.items()])
    return chart


@styled
def terms_chart(generations: Sequence[Generation], config: Config) -> Chart:
    """Draw what each term adds to the mean fitness."""
    lines: dict[str, dict[int, float]] = defaultdict(dict)
    for generation in generations:
        genomes = generation.summary().genomes
        for term, weight in config.at_generation(generation.generation).fitness.items():
            lines[term][generation.generation] = weight * fmean(genome["scores"].get(term, 0.0) for genome in genomes)
    return _lines_chart(lines, "points of mean fitness")


@styled
def league_chart(generations: Sequence[Generation], match_kind: str) -> Chart:
    """Draw the share of recent games won against each member of the league. Past selves count as one member."""
    lines: dict[str, dict[int, float]] = defaultdict(dict)
    for generation in generations:
        shares = defaultdict(list)
        for key, payoff in generation.league_payoffs.items():
            name, _, kind = key.rpartition(", ")
            if kind == match_kind:
                shares["past selves" if name.startswith(SELF) else name].append(payoff.get("won", 0.5))
        for name, won in shares.items():
            lines[name][generation.generation] = fmean(won)
    chart = _lines_chart(dict(sorted(lines.items())), "won")
    _show_shares(chart.axes[0])
    return chart
