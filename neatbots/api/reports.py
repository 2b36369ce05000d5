"""Charts a run."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from neatbots.api.arguments import (
    FigureFormat,
    PathLike,
    PathList,
    Plugins,
    as_list,
    check_figures,
    check_parent,
    checked,
    optional_path,
    optional_text,
)
from neatbots.api.results import Rows, StampedResult
from neatbots.errors import BadInput
from neatbots.reports.run_report import write_report
from neatbots.reports.section import save_charts
from neatbots.runs.bot_lookup import whole_run
from neatbots.runs.home_map import home_map


class Report(StampedResult):
    """A run's report.

    Attributes:
        page: The HTML file.
        files: The charts that were saved, if a folder was given for them.
        figures: Each chart as a Matplotlib figure, by a name such as "mean-fitness". A notebook shows one as it is.
        rows: The statistics behind the curves: a row for each generation, with the name of its `run`.
        provenance: The version, settings and seeds behind the runs.
    """

    page: Path
    files: list[Path]
    figures: Mapping[str, Figure]
    rows: Rows

    def as_data(self) -> dict[str, Any]:
        """Return what `neatbots report` prints as JSON."""
        return {"page": str(self.page), "figures": [str(file) for file in self.files]}

    def __repr__(self) -> str:
        return f"<Report {self.page}, with the figures {', '.join(self.figures)}>"


@checked
def report(
    runs: PathList | PathLike,
    *,
    map: PathLike | None = None,
    out: PathLike | None = None,
    figures: PathLike | None = None,
    figure_format: FigureFormat | None = None,
    plugins: Plugins = (),
    progress: bool = True,
) -> Report:
    """Write a page with a run's curves, its champion's network and habits, and a replay.

    Args:
        runs: A run's folder, or several. The curves compare them all, and the rest is about the first.
        map: Where the champion plays its new matches. By default that is the run's own level.
        out: The page's file. By default that is report.html in the first run's folder.
        figures: A folder in which each chart is saved too, for a paper.
        figure_format: "pdf", which is the default, or "svg".
        plugins: Python files that define the run's own parts.
        progress: Whether to show how many of the matches are played.

    Returns:
        The page, the saved files, and the charts as Matplotlib figures.

    Raises:
        BadInput: If a folder is not a run, the first run has no generation yet, or its level is not here.
    """
    if not runs:
        raise BadInput("a report needs at least one run")
    check_figures(figures, figure_format)
    folders = [whole_run(Path(run), "report") for run in as_list(runs)]
    first = folders[0]
    check_parent(optional_path(out))
    page = optional_path(out) or first.path / "report.html"
    if map is None and first.generation_numbers():
        map = home_map(first.champion())
    sections, provenance = write_report([folder.path for folder in folders], page, optional_text(map), progress)
    files = save_charts(sections, Path(figures), figure_format or "pdf", provenance) if figures is not None else []
    rows = [{"run": folder.name, **row} for folder in folders for row in folder.read_stats()]
    charts = {section.name: section.figure for section in sections}
    return Report(page=page, files=files, figures=charts, rows=rows, provenance=provenance)
