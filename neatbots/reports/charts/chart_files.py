"""Saves the pages' charts as PDF or SVG. Plotly would need a browser for that, so Matplotlib draws them again.

It knows the kinds of trace and the settings that our own charts use, and no others.
"""

import base64
import io
from html import unescape
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure
from matplotlib.image import imread
from matplotlib.ticker import MaxNLocator, PercentFormatter

from neatbots.files.tables import Stamp, stamp_text
from neatbots.files.writing import write_keeping
from neatbots.terminal_text import harmless

PIXELS_PER_INCH, WIDTH, WIDE, USUAL_HEIGHT = 100, 5.5, 9.0, 340  # The widths are in inches.
POINTS_PER_PIXEL = 0.72
STYLE: Any = {
    "font.size": 9,
    "text.parse_math": False,  # A name with dollar signs stays text.
    "pdf.fonttype": 42,  # Publishers refuse the Type 3 fonts that are the default.
    "svg.fonttype": "none",
    "svg.hashsalt": "neatbots",
    "axes.spines.top": False,
    "axes.spines.right": False,
}
TEXT_PLACES = {"middle left": (-6, 0, "right"), "middle right": (6, 0, "left"), "top center": (0, 8, "center")}


def _text(markup: str) -> str:
    """Plotly's texts are HTML, and a figure's are plain."""
    return harmless(unescape(markup))


def _plain(values: Any) -> list[Any]:
    return [_text(value) if isinstance(value, str) else value for value in (() if values is None else values)]


def _label(trace: Any) -> str | None:
    """Matplotlib hides a label that begins with an underscore, so each begins with a space."""
    return f" {_text(trace.name)}" if trace.name and trace.showlegend is not False else None


def _scatter(axes: Any, trace: Any, stacks: dict[str, Any]) -> None:
    xs, ys, mode = _plain(trace.x), _plain(trace.y), trace.mode or "lines"
    if trace.fill == "toself":
        axes.fill(xs, ys, color=trace.fillcolor, alpha=trace.opacity, linewidth=0)
    elif trace.stackgroup:
        below = stacks.get(trace.stackgroup, 0.0)
        stacks[trace.stackgroup] = below + np.array(ys)
        axes.fill_between(xs, below, stacks[trace.stackgroup], color=trace.line.color, alpha=0.6, linewidth=0)
    else:
        line = {"linewidth": POINTS_PER_PIXEL * (trace.line.width or 2), "linestyle": "-" * ("lines" in mode)}
        dots = {"marker": "o" * ("markers" in mode), "markersize": POINTS_PER_PIXEL * (trace.marker.size or 5)}
        colour = trace.line.color or trace.marker.color
        axes.plot(xs, ys, color=colour, alpha=trace.opacity, label=_label(trace), **line, **dots)
    for x, y, text in zip(xs, ys, _plain(trace.text) if "text" in mode else ()):
        right, up, side = TEXT_PLACES[trace.textposition]
        axes.annotate(text, (x, y), (right, up), textcoords="offset points", ha=side, va="center", size=8)


def _bars(axes: Any, traces: list[Any]) -> None:
    """Level bars are stacked, and upright ones stand side by side."""
    left = 0.0
    for number, trace in enumerate(traces):
        style = {"color": trace.marker.color, "label": _label(trace)}
        if trace.orientation == "h":
            axes.barh(_plain(trace.y), trace.x, left=left, **style)
            left = left + np.array(trace.x)
        else:
            width = 0.85 * (float(np.diff(trace.x).min()) if len(trace.x) > 1 else 1.0) / len(traces)
            axes.bar(np.array(trace.x) + (number - (len(traces) - 1) / 2) * width, trace.y, width, **style)


def _heat_map(axes: Any, trace: Any) -> None:
    values, edges = np.array(trace.z, float), []
    for axis, places in ((axes.xaxis, _plain(trace.x)), (axes.yaxis, _plain(trace.y))):
        if isinstance(places[0], str):
            axis.set_ticks(range(len(places)), places)
            places = list(np.arange(len(places) + 1) - 0.5)
        edges.append(places)
    colours = matplotlib.colors.LinearSegmentedColormap.from_list(
        "", [(share, np.array(colour[4:-1].split(","), float) / 255) for share, colour in trace.colorscale]
    )
    mesh = axes.pcolormesh(*edges, values, cmap=colours, vmin=trace.zmin, vmax=trace.zmax, alpha=trace.opacity)
    form = PercentFormatter(1.0) if trace.colorbar.tickformat else None
    axes.figure.colorbar(mesh, ax=axes, shrink=0.7, label=trace.colorbar.title.text or "", format=form)


def _set_axis(axes: Any, letter: str, wanted: Any) -> None:
    axis, limits = getattr(axes, f"{letter}axis"), getattr(axes, f"set_{letter}lim")
    axis.set_label_text(_text(wanted.title.text or ""))
    if wanted.range:
        limits(*wanted.range)
    elif wanted.rangemode == "tozero":
        limits(min(0.0, axis.get_view_interval()[0]), None)
    if wanted.autorange == "reversed":
        axis.set_inverted(True)
    if wanted.tickformat:
        axis.set_major_formatter(PercentFormatter(1.0, decimals=0))
    if wanted.title.text == "generation":
        axis.set_major_locator(MaxNLocator(integer=True))
    if wanted.tickvals:
        axis.set_ticks(wanted.tickvals, wanted.ticktext and _plain(wanted.ticktext))
    if wanted.tickangle:
        for label in axis.get_ticklabels():
            label.set(rotation=-wanted.tickangle, ha="right", rotation_mode="anchor")
    if wanted.scaleanchor:
        axes.set_aspect("equal")
    if wanted.visible is False:
        axes.set_axis_off()


def _draw(axes: Any, traces: list[Any], layout: Any) -> None:
    for image in layout.images:
        pixels = imread(io.BytesIO(base64.b64decode(image.source.partition(",")[2])))
        axes.imshow(pixels, extent=(image.x, image.x + image.sizex, image.y + image.sizey, image.y))
    stacks: dict[str, Any] = {}
    for trace in traces:
        if trace.type == "scatter":
            _scatter(axes, trace, stacks)
        elif trace.type == "heatmap":
            _heat_map(axes, trace)
    _bars(axes, [trace for trace in traces if trace.type == "bar"])
    for line in layout.shapes:
        axes.axhline(line.y0, color=line.line.color, linestyle=":", linewidth=1)


def as_figure(chart: Any, wide: bool = False) -> Figure:
    layout = chart.layout
    size = WIDE if wide else WIDTH, (layout.height or USUAL_HEIGHT) / PIXELS_PER_INCH
    figure = Figure(figsize=size, layout="constrained")
    panels = list(dict.fromkeys((trace.xaxis or "x")[1:] for trace in chart.data)) or [""]
    columns = len({layout[f"xaxis{panel}"].domain for panel in panels})
    for number, panel in enumerate(panels):
        axes = figure.add_subplot(-(-len(panels) // columns), columns, number + 1)
        _draw(axes, [trace for trace in chart.data if (trace.xaxis or "x")[1:] == panel], layout)
        for letter in "xy":
            _set_axis(axes, letter, layout[f"{letter}axis{panel}"])
        if layout.annotations:
            axes.set_title(_text(layout.annotations[number].text), size=9)
    labels = figure.axes[0].get_legend_handles_labels()[1]
    if layout.showlegend is not False and labels:
        per_row = max(int(size[0] / (0.6 + 0.07 * max(map(len, labels)))), 1)
        figure.set_figheight(size[1] + 0.2 * -(-len(labels) // per_row))
        figure.legend(loc="outside lower center", ncols=min(per_row, len(labels)), frameon=False, handletextpad=0.3)
    return figure


def picture_metadata(form: str, title: str, made_by: Stamp) -> dict[str, Any]:
    """A picture has no date, so the same one always gives the same file."""
    if form == "pdf":
        return {"Title": harmless(title), "Subject": stamp_text(made_by), "CreationDate": None}
    return {"Title": harmless(title), "Description": stamp_text(made_by)} | ({"Date": None} if form == "svg" else {})


def save_chart(chart: Any, file: Path, title: str, made_by: Stamp, wide: bool = False) -> None:
    """The title and the stamp go in the file's properties, since a paper gives a figure its own caption."""
    form, picture = file.suffix[1:].lower(), io.BytesIO()
    with matplotlib.rc_context(STYLE):
        as_figure(chart, wide).savefig(picture, format=form, metadata=picture_metadata(form, title, made_by), dpi=200)
    write_keeping(file, picture.getvalue())
