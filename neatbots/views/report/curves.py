"""Charts of how runs went, generation by generation."""

from collections.abc import Sequence
from html import escape
from statistics import fmean
from typing import Any

import numpy as np
import plotly.graph_objects as go

from neatbots.config.refinement import SELF
from neatbots.config.schema import Config
from neatbots.storage.generations import Generation, Stats
from neatbots.views import palette

Groups = dict[str, list[list[Stats]]]  # Each name has the statistics of runs that differ only in their seeds.
NAMED_SPECIES = 60  # Any further species are drawn together.


def learning_curve(groups: Groups, column: str, label: str) -> Any:
    """A line for each group, the mean of its runs, in a band from their least to their greatest."""
    figure = go.Figure(
        layout={"xaxis_title": "generation", "yaxis": {"title": label, "rangemode": "tozero"}, "showlegend": True}
    )
    for number, (name, runs) in enumerate(groups.items()):
        values: dict[float, list[float]] = {}
        for row in (row for run in runs for row in run if column in row):
            values.setdefault(row["generation"], []).append(row[column])
        xs, colour = sorted(values), palette.player_colour(number)
        if len(runs) > 1:
            outline = [max(values[x]) for x in xs] + [min(values[x]) for x in reversed(xs)]
            figure.add_scatter(
                x=xs + xs[::-1],
                y=outline,
                fill="toself",
                fillcolor=colour,
                opacity=0.18,
                mode="none",
                hoverinfo="skip",
                showlegend=False,
            )
        title = escape(name) + f" ({len(runs)} seeds)" * (len(runs) > 1)
        figure.add_scatter(
            x=xs,
            y=[fmean(values[x]) for x in xs],
            name=title,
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
