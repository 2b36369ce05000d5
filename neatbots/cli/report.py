"""The command `report`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Context

from neatbots.cli import options, reporting, terminal
from neatbots.plugins import load_plugins

REPLAY_ENDING = ".replay.json.gz"


def report(
    context: Context,
    runs: Annotated[
        list[Path], Argument(metavar="RUN...", help="Several are compared; the details are the first one's.")
    ],
    map_name: options.BotsMap = None,
    plugins: options.Plugins = None,
    figures: options.Figures = None,
    figure_format: options.FigureFormat = "pdf",
    as_json: reporting.Json = False,
) -> None:
    """Chart a run, in RUN/report.html. It has the run's curves, its champion's network and habits, and a replay."""
    load_plugins(plugins or [])
    if figures is None:
        options.refuse_given(context, "is for the charts that --figures saves", "figure_format")
    from neatbots.reports.run_report import write_report
    from neatbots.runs.bot_lookup import whole_run
    from neatbots.runs.home_map import home_map

    first, *_ = [whole_run(run, "report") for run in runs]
    if map_name is None and first.generation_numbers():
        map_name = home_map(first.champion())
    sections, made_by = write_report(runs, runs[0] / "report.html", map_name)
    saved, reporter = reporting.save_figures(sections, figures, figure_format, made_by), reporting.Reporter(context)
    reporter.made_by = made_by
    reporter.finish({"page": str(runs[0] / "report.html"), "figures": saved})
    terminal.say(f"Wrote {runs[0] / 'report.html'}; open it in a browser.")
