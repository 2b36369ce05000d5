"""The command `export`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

import neatbots
from neatbots.cli import options, reporting, terminal
from neatbots.cli.flags import given


def export(
    context: Context,
    subject: Annotated[
        str, Argument(metavar="BOT | REPLAY", help="A bot, or a replay file, whose name ends in .replay.json.gz.")
    ],
    out: Annotated[
        Path | None,
        Option(
            metavar="DIR", help="The folder for the files.  [default: the bot's or replay's name, followed by -export]"
        ),
    ] = None,
    figure_format: options.FigureFormat = "svg",
    as_json: reporting.Json = False,
    plugins: options.Plugins = None,
) -> None:
    """Export a bot's network, or a replay as tables.

    A network is written as ONNX and as a drawing. A NEAT genome is also written for neat-python, with its
    configuration. A replay is written as events.csv and trajectories.csv.
    """
    result = neatbots.export(**given(context))
    terminal.say("Wrote:\n" + "\n".join(f"  {file}" for file in result.files))
    reporting.Output(context, result).finish()
