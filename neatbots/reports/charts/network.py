"""Pictures of a network: a drawing of its links if there are few, or else a table of what its outputs depend on."""

import numpy as np
from matplotlib.ticker import PercentFormatter

from evolution.dense import DENSE
from evolution.fixed import as_graph
from evolution.optimiser import Genome
from evolution.rewiring import Names
from gamebots_client.kernels.records import Array
from neatbots.recordings.replays import palette
from neatbots.reports.charts.chart import HEIGHT, WIDE, WIDTH, Chart, styled
from neatbots.terminal_text import harmless

ROW_HEIGHT = 0.19  # In inches.
MOST_NARROW_ROWS, MOST_NARROW_COLUMNS = 32, 5  # A drawing with more of either is wide.
MOST_DRAWN_LINKS = 250
SHOWN_INPUTS = 40
LISTED_LINKS = 5
COLOUR_KEY = "Blue links have positive weights, and orange ones negative."

WeightedLink = tuple[int, int, float]  # A link's source, target and weight. Inputs have negative keys.


def _enabled_links(genome: Genome, names: Names) -> list[WeightedLink]:
    """Return the enabled links of any kind of genome."""
    if genome["kind"] == DENSE:
        # Only the links are drawn, so a recurrent base can safely be treated as feed-forward here.
        genome = genome | {"base": genome["base"] | {"recurrent": False}}
    graph = as_graph(genome, len(names.inputs), len(names.outputs))
    return [(source, target, weight) for source, target, weight, enabled in graph["links"] if enabled]


def can_draw_whole(genome: Genome, names: Names) -> bool:
    """Return whether a network has few enough links to tell them apart."""
    return genome["kind"] != DENSE and len(_enabled_links(genome, names)) <= MOST_DRAWN_LINKS


def _columns(links: list[WeightedLink], outputs: int) -> list[list[int]]:
    """Return the nodes from left to right: the inputs that are read, each layer of hidden nodes, and the outputs."""
    used = {end for link in links for end in link[:2]}
    hidden = sorted(key for key in used if key >= outputs)
    depth = dict.fromkeys(hidden, 1)
    inner = [(source, target) for source, target, _ in links if source != target and {source, target} <= depth.keys()]
    for _ in hidden:  # The passes are bounded, since a recurrent network has loops.
        for source, target in inner:
            depth[target] = min(max(depth[target], depth[source] + 1), len(hidden))
    layers = [[key for key in hidden if depth[key] == layer] for layer in sorted(set(depth.values()))]
    return [sorted((key for key in used if key < 0), reverse=True), *layers, list(range(outputs))]


@styled
def network_chart(genome: Genome, names: Names) -> Chart:
    """Draw a network's nodes and links. A large network shows only its strongest links, and no hidden nodes' names."""
    every_link = _enabled_links(genome, names)
    is_whole = can_draw_whole(genome, names)
    links = every_link
    full_weight = 1.0
    if not is_whole:
        links = sorted(every_link, key=lambda link: -abs(link[2]))[:MOST_DRAWN_LINKS]
        full_weight = max((abs(link[2]) for link in links), default=0.0) or 1.0
    columns = _columns(links, len(names.outputs))
    inputs, outputs = columns[0], columns[-1]
    rows = max(map(len, columns if is_whole else (inputs, outputs)))
    is_wide = not is_whole or rows > MOST_NARROW_ROWS or len(columns) > MOST_NARROW_COLUMNS
    chart = Chart(WIDE if is_wide else WIDTH, max(ROW_HEIGHT * (rows + 2), HEIGHT))
    axes = chart.add_subplot(ylim=(1, 0))
    axes.set_axis_off()
    if not is_whole:
        axes.set_title(f"The {len(links)} strongest of {len(every_link):,} links. {COLOUR_KEY}")

    place = {key: (x, (row + 0.5) / len(column)) for x, column in enumerate(columns) for row, key in enumerate(column)}
    labels = {key: harmless(names.inputs[-1 - key]) for key in inputs}
    labels.update({key: harmless(names.outputs[key]) for key in outputs})
    for source, target, weight in links:
        colour = palette.POSITIVE if weight > 0 else palette.NEGATIVE
        width = min(0.4 + 1.4 * abs(weight) / full_weight, 3.6)
        (line,) = axes.plot(*zip(place[source], place[target]), color=colour, ls="-", linewidth=width, alpha=0.6)
        if source == target:  # A link from a node to itself is a ring round it.
            line.set(marker="o", markersize=12, fillstyle="none", markeredgewidth=width)
        ends = [labels.get(key, f"node {key}") for key in (source, target)]
        chart.add_tooltip(line, f"{ends[0]} to {ends[1]}: {weight:+.2f}")
    sizes = [36 if is_whole or key in labels else 8 for key in place]
    xs, ys = zip(*place.values())
    axes.scatter(xs, ys, s=sizes, color="#333", linewidths=0, zorder=3, clip_on=False)

    def write(keys: list[int], offset: tuple[int, int], side: str) -> None:
        for key in keys:
            text = labels.get(key, f"node {key}")
            axes.annotate(text, place[key], offset, textcoords="offset points", ha=side, va="center", size=8)

    write(inputs, (-7, 0), "right")
    write(outputs, (7, 0), "left")
    if is_whole:
        write([key for key in place if key not in labels], (0, 8), "center")
    return chart


def strongest_links(genome: Genome, names: Names) -> list[tuple[str, list[str]]]:
    """Return the name of each output and hidden node that has links, with the sources and weights of its strongest."""

    def name_of(key: int) -> str:
        if key < 0:
            return names.inputs[-1 - key]
        return names.outputs[key] if key < len(names.outputs) else f"node {key}"

    links = sorted(_enabled_links(genome, names), key=lambda link: -abs(link[2]))
    rows = []
    for key in sorted({target for _, target, _ in links}):
        entries = [f"{name_of(source)} {weight:+.2f}" for source, target, weight in links if target == key]
        if len(entries) > LISTED_LINKS:
            entries[LISTED_LINKS:] = [f"and {len(entries) - LISTED_LINKS} weaker"]
        rows.append((name_of(key), entries))
    return rows


@styled
def dependence_chart(changes: Array, names: Names) -> Chart:
    """Shade how far each output moves with each input. `changes` is [input, output].

    Each output's row is scaled to the input that moves it most.
    """
    shares = changes / np.maximum(changes.max(axis=0), 1e-12)
    shown = np.sort(np.argsort(-(shares**2).sum(axis=1), kind="stable")[:SHOWN_INPUTS])
    chart = Chart(WIDE, ROW_HEIGHT * len(names.outputs) + 1.6)
    axes = chart.add_subplot(frame_on=False)
    cells = axes.pcolormesh(shares[shown].T, cmap="Blues", vmin=0, vmax=1, edgecolors="white", lw=0.5, rasterized=True)
    input_labels = [harmless(names.inputs[place]) for place in shown]
    axes.set_xticks(np.arange(len(shown)) + 0.5, input_labels, rotation=50, ha="right", rotation_mode="anchor")
    axes.set_yticks(np.arange(len(names.outputs)) + 0.5, [*map(harmless, names.outputs)])
    axes.tick_params(length=0, labelsize=8)
    axes.invert_yaxis()
    chart.colorbar(cells, shrink=0.7, pad=0.02, format=PercentFormatter(1.0))
    return chart
