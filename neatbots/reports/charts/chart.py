"""The Matplotlib figure that every chart is drawn on, and how it goes into a file or a page.

Nothing here uses pyplot. Matplotlib's settings are ours only while a `styled` function runs, so a user's own settings
neither change our charts nor are changed by them.
"""

import io
import math
import textwrap
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from xml.dom import minidom

import matplotlib.style
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.rcsetup import cycler
from numpy.typing import ArrayLike

from neatbots.files.tables import Stamp, stamp_text
from neatbots.files.writing import write_keeping
from neatbots.recordings.replays import palette
from neatbots.terminal_text import harmless

WIDTH, WIDE, HEIGHT = 5.5, 10.0, 3.1  # All sizes are in inches.
LEGEND_LINE, LEGEND_KEY, LETTER = 0.19, 0.5, 0.075  # A line's height, and the widths of a key and of a letter.
MOST_DOTS = 30  # A line through fewer points than this has a dot on each.
STYLE = {
    "font.size": 9,
    "font.sans-serif": ["DejaVu Sans", "Arial"],
    "text.parse_math": False,  # A name with dollar signs stays text.
    "pdf.fonttype": 42,  # Publishers refuse the Type 3 fonts that are the default.
    "svg.fonttype": "none",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.titlesize": 9,
    "axes.xmargin": 0.02,
    "axes.prop_cycle": cycler(linestyle=["-", "--", ":"]) * cycler(color=palette.PLAYERS),
    "grid.color": "#e4e7eb",
    "lines.markersize": 3.5,
}
styled = matplotlib.style.context(["default", STYLE])


class Chart(Figure):
    """A figure whose parts can have tooltips on a page. Make it and draw on it in a `styled` function."""

    def __init__(self, width: float = WIDTH, height: float = HEIGHT) -> None:
        super().__init__(figsize=(width, height), layout="constrained")
        self._tooltips: dict[str, str] = {}

    @property
    def is_wide(self) -> bool:
        """Whether the chart needs both columns of a page."""
        return self.get_figwidth() > WIDTH

    def add_tooltip(self, artist: Artist, text: str) -> None:
        """Give a part of the chart a tooltip, which shows when the chart is in a page."""
        name = f"tooltip-{len(self._tooltips)}"
        artist.set_gid(name)
        self._tooltips[name] = harmless(text)

    def add_line(self, axes: Axes, xs: Sequence[float], ys: ArrayLike, label: str, **style: Any) -> Line2D:
        """Plot a line that has its label as its tooltip."""
        (line,) = axes.plot(xs, ys, label=label, marker="o" if len(xs) < MOST_DOTS else "", **style)
        self.add_tooltip(line, label)
        return line

    def add_legend(self, artists: Sequence[Any], *, above: bool = False) -> None:
        """List these artists' labels in as many columns as fit. The figure grows to make room for them."""
        if not artists:
            return
        most_letters = int((self.get_figwidth() - LEGEND_KEY) / LETTER)
        labels = [textwrap.fill(harmless(artist.get_label()), most_letters) for artist in artists]
        column_width = LEGEND_KEY + LETTER * max(map(len, labels))
        columns = min(max(int(self.get_figwidth() / column_width), 1), len(labels))
        place: Any = "outside upper center" if above else "outside lower center"
        # Matplotlib leaves out a label that begins with an underscore, so the texts are put in afterwards.
        legend = self.legend(artists, [""] * len(labels), loc=place, ncols=columns, frameon=False, columnspacing=1)
        for text, label in zip(legend.get_texts(), labels):
            text.set_text(label)
        lines = sum(label.count("\n") + 1 for label in labels)
        self.set_figheight(self.get_figheight() + LEGEND_LINE * math.ceil(lines / columns))

    def as_svg(self, name: str = "chart") -> str:
        """Return the chart as an `<svg>` element with its tooltips. `name` keeps its ids distinct within a page."""
        svg = minidom.parseString(_picture(self, "svg", salt=name)).getElementsByTagName("svg")[0]
        svg.removeChild(svg.getElementsByTagName("metadata")[0])
        for group in svg.getElementsByTagName("g"):
            if group.getAttribute("id") in self._tooltips:
                title = minidom.Document().createElement("title")
                title.appendChild(minidom.Document().createTextNode(self._tooltips[group.getAttribute("id")]))
                group.insertBefore(title, group.firstChild)
            if group.hasAttribute("id"):
                group.removeAttribute("id")
        return svg.toxml()

    def _repr_svg_(self) -> str:
        """Let a notebook display the chart, which it would otherwise do only after pyplot has been used."""
        return self.as_svg()


@styled
def _picture(figure: Figure, form: str, dpi: int = 200, salt: str = "neatbots", **metadata: Any) -> bytes:
    picture = io.BytesIO()
    with matplotlib.rc_context({"svg.hashsalt": salt}), warnings.catch_warnings():
        if form == "svg":  # An SVG holds plain text, which a viewer can show in any font that has the letters.
            warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not support")
        figure.savefig(picture, format=form, dpi=dpi, metadata=metadata)
    return picture.getvalue()


def save_chart(figure: Figure, file: Path, title: str, made_by: Stamp, dpi: int = 200) -> None:
    """Save a figure in the format that the file's ending names.

    The title and the stamp go in the file's properties, since a paper gives a figure its own caption. The date is left
    out, so that the same figure always gives the same file.
    """
    form = file.suffix[1:].lower()
    stamp_key, date_key = ("Subject", "CreationDate") if form == "pdf" else ("Description", "Date")
    metadata: dict[str, Any] = {stamp_key: stamp_text(made_by), date_key: None}
    write_keeping(file, _picture(figure, form, dpi, Title=harmless(title), **metadata))
