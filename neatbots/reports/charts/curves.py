"""Charts of how runs went, generation by generation."""

from collections.abc import Sequence
from html import escape
from itertools import accumulate
from statistics import fmean
from typing import Any

import numpy as np
import plotly.graph_objects as go

from gamebots_client.kernels.records import Array
from neatbots.recordings.replays import palette
from neatbots.runs.config.refinement import SELF
from neatbots.runs.config.schema import Config
from neatbots.runs.generations import Generation, Stats

Groups = dict[str, list[list[Stats]]]  # Each name has the statistics of runs that differ only in their seeds.
NAMED_SPECIES = 60  # Any further species are drawn together.


def game_hours(run: list[Stats]) -> list[float]:
    """The length of all its training matches, up to the end of each generation."""
    return list(accumulate(row["game_seconds"] / 3600 for row in run))


def _band(runs: list[list[Stats]], column: str, by_time: bool) -> tuple[list[float], Array]:
    """The values are [run, place], with NaN where a run has not begun or has ended.

    Seeds need not have played equally long by a generation, so each run is interpolated to the places of all.
    """
    lines = [
        [
            (x, row[column])
            for x, row in zip(game_hours(run) if by_time else [r["generation"] for r in run], run)
            if column in row
        ]
        for run in runs
    ]
    xs = sorted({x for line in lines for x, _ in line})
    return xs, np.array([np.interp(xs, at, ys, np.nan, np.nan) for at, ys in map(np.transpose, filter(None, lines))])


def learning_curve(groups: Groups, column: str, label: str, by_time: bool = False) -> Any:
    """A line for each group, the mean of its runs, in a band from their least to their greatest."""
    axes = {"xaxis_title": "game hours" if by_time else "generation", "yaxis": {"title": label, "rangemode": "tozero"}}
    figure = go.Figure(layout=axes | {"showlegend": True})
    for number, (name, runs) in enumerate(groups.items()):
        (xs, values), colour = _band(runs, column, by_time), palette.player_colour(number)
        if not xs:
            continue
        if len(runs) > 1:
            outline = [*np.nanmax(values, axis=0).tolist(), *np.nanmin(values, axis=0)[::-1].tolist()]
            style = {"fill": "toself", "fillcolor": colour, "opacity": 0.18, "mode": "none"}
            figure.add_scatter(x=xs + xs[::-1], y=outline, hoverinfo="skip", showlegend=False, **style)
        figure.add_scatter(
            x=xs,
            y=np.nanmean(values, axis=0).tolist(),
            name=escape(name) + f" ({len(runs)} seeds)" * (len(runs) > 1),
            line_color=colour,
            mode="lines" + "+markers" * (len(xs) < 30),
        )
    return figure


def species_chart(generations: Sequence[Generation]) -> Any:
    sizes: dict[int, list[int]] = {}
    for place, saved in enumerate(generations):
        for species, size in saved.summary().species_sizes.items():
            sizes.setdefault(species, [0] * len(generations))[place] = size
    figure, xs = (
        go.Figure(layout={"xaxis_title": "generation", "yaxis_title": "genomes", "showlegend": False}),
        [saved.generation for saved in generations],
    )
    largest = sorted(sizes, key=lambda key: -sum(sizes[key]))
    layers: dict[str, Any] = {f"species {key}": sizes[key] for key in sorted(largest[:NAMED_SPECIES])}
    if largest[NAMED_SPECIES:]:
        layers["others"] = np.sum([sizes[key] for key in largest[NAMED_SPECIES:]], axis=0)
    for number, (name, counts) in enumerate(layers.items()):
        figure.add_scatter(
            x=xs, y=counts, name=name, stackgroup="all", line={"width": 0, "color": palette.player_colour(number + 1)}
        )
    return figure


def terms_chart(generations: Sequence[Generation], config: Config) -> Any:
    """What each term adds to the mean fitness."""
    lines: dict[str, dict[int, float]] = {}
    for saved in generations:
        for term, weight in config.at_generation(saved.generation).fitness.items():
            mean = fmean(genome["scores"].get(term, 0.0) for genome in saved.summary().genomes)
            lines.setdefault(term, {})[saved.generation] = weight * mean
    figure = go.Figure(
        layout={"xaxis_title": "generation", "yaxis_title": "points of mean fitness", "showlegend": True}
    )
    for number, (term, line) in enumerate(lines.items()):
        figure.add_scatter(
            x=list(line),
            y=list(line.values()),
            name=escape(term),
            mode="lines",
            line_color=palette.player_colour(number),
        )
    return figure


def league_chart(generations: Sequence[Generation], fixture: str) -> Any:
    """The share of recent games won against each member of the league, with the past selves as one."""
    lines: dict[str, dict[int, list[float]]] = {}
    for saved in generations:
        for key, payoff in saved.league_payoffs.items():
            name, _, kind = key.rpartition(", ")
            if kind == fixture:
                line = lines.setdefault("past selves" if name.startswith(SELF) else name, {})
                line.setdefault(saved.generation, []).append(payoff.get("won", 0.5))
    axis = {"title": "won", "tickformat": ".0%", "range": [0, 1.02]}
    figure = go.Figure(layout={"xaxis_title": "generation", "yaxis": axis, "showlegend": True})
    for number, (name, line) in enumerate(sorted(lines.items())):
        figure.add_scatter(
            x=list(line), y=[*map(fmean, line.values())], name=escape(name), line_color=palette.player_colour(number)
        )
    return figure
