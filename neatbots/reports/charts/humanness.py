"""The people's and a bot's distributions of each feature, side by side, and what they show in words."""

import numpy as np
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from neatbots.recordings.humanness.classifier import Separation, Tell, tells_of
from neatbots.recordings.humanness.features import FIGHTING, Feature
from neatbots.recordings.replays import palette

COLUMNS, BINS, ROW_HEIGHT = 3, 16, 190


def verdict_of(found: Separation) -> str:
    low, high = found.interval
    return f"A fresh classifier tells it from people {found.accuracy:.0%} of the time ({low:.0%} to {high:.0%})."


def sentence_of(tell: Tell) -> str:
    bot, people = (
        f"{round(value, 1 if FIGHTING[tell.feature].scale > 1 else 2):g}" for value in (tell.bot, tell.people)
    )
    return f"It {tell.words} ({FIGHTING[tell.feature].label}: {bot}, and people {people})."


def distributions(found: Separation, features: dict[str, Feature], most: int | None = None) -> go.Figure:
    """The most telling feature comes first."""
    names = [tell.feature for tell in tells_of(found.people, found.bot, features)][:most]
    rows = -(-len(names) // COLUMNS)
    titles = [features[name].label for name in names]
    figure = make_subplots(rows, COLUMNS, subplot_titles=titles, vertical_spacing=0.4 / rows, horizontal_spacing=0.05)
    for place, name in enumerate(names):
        column, scale = list(features).index(name), features[name].scale
        sides = [side.features[:, column] * scale for side in (found.people, found.bot)]
        values = np.unique(np.concatenate(sides).round(2))
        low, high = np.percentile(np.concatenate(sides), (0.5, 99.5))
        # A count takes few values, and bins that did not fit their spacing would show a comb.
        spacing = float(np.median(np.diff(values))) if len(values) > 1 else 1.0
        width = spacing * max(np.ceil((high - low) / BINS / spacing), 1)
        edges = np.arange(low - spacing / 2, high + width, width)
        for label, side, colour in zip(("people", "the bot"), sides, (palette.POSITIVE, palette.NEGATIVE)):
            shares = np.histogram(side.clip(low, high), edges)[0] / len(side)
            bar = go.Bar(
                x=edges[:-1] + width / 2, y=shares.round(3), name=label, marker_color=colour, legendgroup=label
            )
            figure.add_trace(bar.update(showlegend=place == 0), place // COLUMNS + 1, place % COLUMNS + 1)
    figure.update_yaxes(tickformat=".0%").update_annotations(font_size=13)
    legend = {"orientation": "h", "y": 1 + 30 / (ROW_HEIGHT * rows), "yanchor": "bottom"}
    return figure.update_layout(height=ROW_HEIGHT * rows + 100, bargap=0.15, legend=legend, margin={"t": 60})
