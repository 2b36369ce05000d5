"""One section of a report: a title, a line about it, and a chart."""

import re
from collections.abc import Iterable
from html import escape
from pathlib import Path
from typing import Any, NamedTuple

import plotly.io

from neatbots.files.tables import Stamp
from neatbots.reports.charts.chart_files import save_chart
from neatbots.terminal_text import harmless, harmless_data

LAYOUT = {
    "template": "simple_white",
    "margin": {"l": 55, "r": 15, "t": 10, "b": 45},
    "legend": {"orientation": "h", "y": -0.22},
}


class Section(NamedTuple):
    title: str
    about: str
    figure: Any
    wide: bool = False
    beside: str = ""  # This is HTML.

    @property
    def name(self) -> str:
        return re.sub(r"\W+", "-", self.title.lower().replace("'", ""))

    def html(self) -> str:
        figure = self.figure
        own = {key: value for key in ("margin", "legend") if (value := figure.layout[key].to_plotly_json())}
        figure.update_layout(**LAYOUT, height=figure.layout.height or 340).update_layout(own)
        options = {"config": {"displayModeBar": False, "responsive": True}, "div_id": self.name}
        chart = plotly.io.to_html(
            harmless_data(figure.to_dict()),
            validate=False,
            include_plotlyjs=False,
            full_html=False,
            auto_play=False,
            default_height=figure.layout.height,
            **options,
        )
        chart = f'<div class="beside">{chart}{harmless(self.beside)}</div>' if self.beside else chart
        heading = harmless(f"<h2>{escape(self.title, quote=False)}</h2><p>{escape(self.about)}</p>")
        return f'<section class="{"wide" if self.wide else ""}">{heading}{chart}</section>'


def save_charts(sections: Iterable[Section], folder: Path, form: str, made_by: Stamp) -> list[Path]:
    """A replay moves, so it is no chart for paper."""
    folder.mkdir(parents=True, exist_ok=True)
    files = {folder / f"{one.name}.{form}": one for one in sections if not one.figure.frames}
    for file, one in files.items():
        save_chart(one.figure, file, one.title, made_by, one.wide)
    return list(files)
