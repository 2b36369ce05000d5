"""The Pareto front, as a line for each genome across the objectives."""

from html import escape
from typing import Any

import numpy as np
import plotly.graph_objects as go

from evolution.pareto import objectives_of, signs_of
from neatbots.evaluation.fronts import front_of
from neatbots.recordings.replays import palette
from neatbots.runs.generations import Generation


def front_chart(saved: Generation, weights: dict[str, float]) -> Any:
    weights = signs_of(weights)
    front = front_of(saved.parents(), weights)
    points = objectives_of([genome["scores"] for genome in front], weights)
    heights = (points - points.min(axis=0)) / np.maximum(np.ptp(points, axis=0), 1e-12)
    figure = go.Figure(layout={"showlegend": True, "yaxis": {"tickvals": [0, 1], "ticktext": ["worst", "best"]}})
    for number, (genome, row) in enumerate(zip(front, heights)):
        figure.add_scatter(
            x=[*map(escape, weights)],
            y=row.tolist(),
            name=str(genome["id"]),
            line={"color": palette.player_colour(number), "width": 3.5 if number == 0 else 1.2},
            hovertext=[f"genome {genome['id']}: {genome['scores'][name]:g}" for name in weights],
            hoverinfo="text",
        )
    return figure
