"""One section of a report: a title, a line about it, and a chart."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from neatbots.files.tables import Stamp
from neatbots.reports.charts.chart import Chart, save_chart


class Section(NamedTuple):
    """A chart with its title, and a sentence that says how to read it. A page may also show a table beneath it."""

    title: str
    about: str
    figure: Chart
    table: Sequence[tuple[str, Sequence[str]]] = ()  # Each row is a name and its entries. The first is the heading.

    @property
    def name(self) -> str:
        """The title in a form that serves as the chart's file name, and as its id in a page."""
        return re.sub(r"\W+", "-", self.title.lower().replace("'", ""))


def save_charts(sections: Iterable[Section], folder: Path, form: str, made_by: Stamp) -> list[Path]:
    """Save each section's chart in `folder`, as "pdf" or "svg", and return the files."""
    folder.mkdir(parents=True, exist_ok=True)
    files = {folder / f"{section.name}.{form}": section for section in sections}
    for file, section in files.items():
        save_chart(section.figure, file, section.title, made_by)
    return list(files)
