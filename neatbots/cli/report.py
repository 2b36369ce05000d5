"""The command `report`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Context

import neatbots
from neatbots.cli import options, reporting, terminal
from neatbots.cli.flags import given


def report(
    context: Context,
    runs: Annotated[
        list[Path], Argument(metavar="RUN...", help="Several are compared; the details are the first one's.")
    ],
    map: options.BotsMap = None,
    plugins: options.Plugins = None,
    figures: options.Figures = None,
    figure_format: options.FigureFormat = "pdf",
    as_json: reporting.Json = False,
) -> None:
    """Chart a run, in RUN/report.html. It has the run's curves, its champion's network and habits, and a replay."""
    result = neatbots.report(**given(context))
    if result.files:
        terminal.note(f"Wrote {len(result.files)} charts to {figures}.")
    reporting.Output(context, result).finish()
    terminal.say(f"Wrote {result.page}; open it in a browser.")
