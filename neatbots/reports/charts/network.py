"""Pictures of a network: a drawing of its links if they are few, and otherwise what its outputs depend on."""

from html import escape
from typing import Any

import numpy as np
import plotly.graph_objects as go

from evolution.dense import DENSE
from evolution.fixed import as_graph
from evolution.optimiser import Genome
from evolution.rewiring import Names
from gamebots_client.kernels.records import Array
from neatbots.recordings.replays import palette

ROW_PIXELS = 20
MOST_DRAWN_LINKS = 250
SHOWN_INPUTS = 40


def network_chart(genome: Genome, names: Names) -> Any:
    """Sensors that nothing reads are left out."""
    links = [(source, target, weight) for source, target, weight, enabled in genome["links"] if enabled]
    used = {end for link in links for end in link[:2]}
    hidden = sorted(key for key in used if key >= len(names.outputs))
    depth = dict.fromkeys(hidden, 1)
    inner = [(source, target) for source, target, _ in links if source in depth and target in depth]
    for _ in hidden:  # The passes are bounded, since a recurrent network has loops.
        for source, target in inner:
            if source != target:
                depth[target] = min(max(depth[target], depth[source] + 1), len(hidden))
    layers = sorted(set(depth.values()))
    depth = {key: 1 + layers.index(layer) for key, layer in depth.items()}
    last = max(depth.values(), default=0) + 1
    columns = [sorted((key for key in used if key < 0), reverse=True)]
    columns += [[key for key in hidden if depth[key] == layer] for layer in range(1, last)] + [
        list(range(len(names.outputs)))
    ]
    place = {key: (x, -(row + 0.5) / len(column)) for x, column in enumerate(columns) for row, key in enumerate(column)}
    figure = go.Figure(layout={"showlegend": False, "height": max(ROW_PIXELS * max(map(len, columns)) + 60, 300)})

    def name_of(key: int) -> str:
        return escape(names.inputs[-1 - key] if key < 0 else names.outputs[key]) if key not in depth else f"node {key}"

    for source, target, weight in links:
        (x0, y0), (x1, y1) = place[source], place[target]
        line = {"color": palette.POSITIVE if weight > 0 else palette.NEGATIVE, "width": min(0.5 + 2 * abs(weight), 5)}
        about = f"{name_of(source)} to {name_of(target)}: {weight:+.2f}"
        figure.add_scatter(
            x=[x0, (x0 + x1) / 2, x1],
            y=[y0, (y0 + y1) / 2, y1],
            mode="lines",
            line=line,
            opacity=0.6,
            hovertext=about,
            hoverinfo="text",
        )
    for keys, side in ((columns[0], "middle left"), (hidden, "top center"), (columns[-1], "middle right")):
        xs, ys, labels = [place[key][0] for key in keys], [place[key][1] for key in keys], [*map(name_of, keys)]
        figure.add_scatter(
            x=xs,
            y=ys,
            text=labels,
            mode="markers+text",
            textposition=side,
            marker={"size": 9, "color": "#333"},
            hoverinfo="skip",
            cliponaxis=False,
        )
    return figure.update_xaxes(visible=False, range=[-0.42 * last, 1.55 * last]).update_yaxes(
        visible=False, range=[-1, 0]
    )


def layers_chart(genome: Genome, names: Names) -> Any:
    """A large network's strongest links. Its hidden nodes get no names, and the weights are scaled to the largest."""
    # Only the links are drawn, so it does not matter that a recurrent base is not worked out as a graph would be.
    plain = genome | {"base": genome["base"] | {"recurrent": False}} if genome["kind"] == DENSE else genome
    graph = as_graph(plain, *map(len, names))
    links = sorted((link for link in graph["links"] if link[3]), key=lambda link: -abs(link[2]))
    shown, largest = links[:MOST_DRAWN_LINKS], max((abs(link[2]) for link in links), default=0.0) or 1.0
    figure = network_chart(graph | {"links": [[a, b, weight / largest, 1] for a, b, weight, _ in shown]}, names)
    figure.data[-2].update(text=None, marker_size=4)
    rows = max(len(figure.data[-1].x), len(figure.data[-3].x))
    about = f"The {len(shown)} strongest of {len(links):,} links. Blue ones excite, and red ones inhibit."
    return figure.add_annotation(text=about).update_layout(height=max(ROW_PIXELS * rows + 80, 500))


def dependence_chart(changes: Array, names: Names) -> Any:
    """`changes` is [input, output]. Each output's row is scaled to the input that moves it most."""
    shares = changes / np.maximum(changes.max(axis=0), 1e-12)
    shown = np.sort(np.argsort(-(shares**2).sum(axis=1), kind="stable")[:SHOWN_INPUTS])
    figure = go.Figure(layout={"height": ROW_PIXELS * len(names.outputs) + 200})
    figure.add_heatmap(
        x=[escape(names.inputs[place]) for place in shown],
        y=[*map(escape, names.outputs)],
        z=np.round(shares[shown].T, 2).tolist(),
        colorscale="Blues",
        xgap=1,
        ygap=1,
        colorbar={"thickness": 12, "len": 0.7, "tickformat": ".0%"},
        hovertemplate="%{y} depends on %{x}: %{z:.0%}<extra></extra>",
    )
    return figure.update_xaxes(tickangle=-50, dtick=1, automargin=True).update_yaxes(
        autorange="reversed", dtick=1, automargin=True
    )
