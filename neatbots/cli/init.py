"""The command `init`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

import neatbots
from neatbots.cli import options, terminal
from neatbots.cli.flags import given
from neatbots.errors import BadInput


def init(
    context: Context,
    file: Annotated[
        Path,
        Argument(
            metavar="[FILE]",
            show_default=False,
            help="The configuration file to write, by default neatbots.yaml. With --bot, the folder for bot.py, by "
            "default the current one.",
        ),
    ] = Path("neatbots.yaml"),
    preset: options.Preset = None,
    settings: options.Settings = None,
    plugins: options.Plugins = None,
    bot: Annotated[
        bool, Option("--bot", help="Write a starter script for a hand-written bot, in place of a configuration.")
    ] = False,
) -> None:
    """Write a configuration file or a starter bot.

    The configuration has every key of a preset, each with a comment that explains it, ready to edit and give to train.
    With --bot, the command writes a short hand-written bot, ready to edit and give to check. An existing file is never
    replaced.
    """
    if not bot:
        written = neatbots.init_config(**given(context))
        terminal.say(f"Wrote {written}. Edit it, then:\n  {terminal.command_line('train', written)}")
        return
    if preset or settings:
        raise BadInput("--preset and --set are for a configuration, and --bot writes a bot")
    written = neatbots.init_bot(file if "file" in given(context) else ".")
    submission = written.parent if written.name == "bot.py" else written
    terminal.say(f"Wrote {written}. Edit it, then:\n  {terminal.command_line('check', submission)}")
