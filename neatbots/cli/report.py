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
        list[Path],
        Argument(
            metavar="RUN...",
            help="The folders of training runs. The learning curves compare them all, and the rest of the page is "
            "about the first.",
        ),
    ],
    map: options.BotsMap = None,
    plugins: options.Plugins = None,
    figures: options.Figures = None,
    figure_format: options.FigureFormat = "pdf",
    as_json: reporting.Json = False,
) -> None:
    """Write an HTML report on a training run.

    The report is RUN/report.html, one file that works offline. It has the learning curves, the champion's network and
    habits, and a replay of a new match.
    """
    result = neatbots.report(**given(context))
    if result.files:
        terminal.note(f"Wrote {len(result.files)} charts to {figures}.")
    reporting.Output(context, result).finish()
    terminal.say(f"Wrote {result.page}; open it in a browser.")
