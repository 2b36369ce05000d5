"""Writes a run's report, and returns its charts as Matplotlib figures."""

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
    """The result of `report`: the page that was written, and its charts as figures that you can change.

    Attributes:
        page: The HTML file.
        files: The chart files that were saved. It is empty unless a folder was given as `figures`. Unlike a figure that
            you save yourself, these files hold the provenance in their properties.
        figures: Each chart as a Matplotlib figure, by a name such as "mean-fitness". A notebook displays one that ends
            a cell.
        rows: The statistics behind the curves: a row for each generation, with the name of its `run`.
        provenance: The version, settings and seeds that produced the runs.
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
    """Write an HTML report on a run, with its learning curves, its champion's network and habits, and a replay.

    The champion plays a few new matches for the report. The page is one file that works offline. Its replay contains
    the whole level, so do not pass on the report of a level that is not yours to share.

    Args:
        runs: A run's folder, or a list of them. The learning curves compare all the runs, and the rest of the page is
            about the first.
        map: The map for the champion's new matches: a built-in map's name, a map file, a blueprint, or the common stem
            of a level's exported files. None means the run's own.
        out: The HTML file to write. None means `report.html` in the first run's folder.
        figures: A folder in which to save each chart as a separate file too. None saves no charts.
        figure_format: The file format of those charts: "pdf" or "svg". None means "pdf".
        plugins: Python files to load first, which define your own bots, sensors, motors, fitness terms or optimisers.
        progress: Whether to show progress while the call runs.

    Returns:
        The page, the saved files, and the charts as Matplotlib figures.

    Raises:
        BadInput: If a folder is not a run, the first run has no generation yet, or its map is not on this machine.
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
