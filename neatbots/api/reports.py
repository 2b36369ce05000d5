"""Charts a run."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from neatbots.api.arguments import FigureFormat, PathLike, PathList, check_folder, checked, refuse_given
from neatbots.errors import BadInput
from neatbots.files.tables import Stamp
from neatbots.plugins import load_plugins
from neatbots.reports.run_report import write_report
from neatbots.reports.section import save_charts
from neatbots.runs.bot_lookup import whole_run
from neatbots.runs.home_map import home_map


@dataclass(frozen=True, repr=False)
class Report:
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
    figures: dict[str, Figure]
    rows: list[dict[str, Any]]
    provenance: Stamp

    def as_data(self) -> dict[str, Any]:
        """Return what `neatbots report` prints as JSON."""
        return {"page": str(self.page), "figures": [str(file) for file in self.files]}

    def __repr__(self) -> str:
        return f"<Report {self.page}, with the figures {', '.join(self.figures)}>"


@checked
def report(
    runs: PathList,
    *,
    map: PathLike | None = None,
    out: PathLike | None = None,
    figures: PathLike | None = None,
    figure_format: FigureFormat | None = None,
    plugins: PathList = (),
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
    load_plugins(plugins)
    if not runs:
        raise BadInput("a report needs at least one run")
    if figures is None:
        refuse_given("is for the charts that `figures=` saves", figure_format=figure_format)
    check_folder(figures=figures)
    figures_folder = None if figures is None else Path(figures)
    folders = [whole_run(Path(run), "report") for run in runs]
    first = folders[0]
    page = first.path / "report.html" if out is None else Path(out)
    if out is not None and not page.parent.is_dir():
        raise BadInput(f"there is no folder {page.parent}")
    if map is None and first.generation_numbers():
        map = home_map(first.champion())
    map_name = None if map is None else str(map)
    sections, provenance = write_report([folder.path for folder in folders], page, map_name, progress)
    files = save_charts(sections, figures_folder, figure_format or "pdf", provenance) if figures_folder else []
    rows = [{"run": folder.name, **row} for folder in folders for row in folder.read_stats()]
    return Report(page, files, {section.name: section.figure for section in sections}, rows, provenance)
