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
            metavar="[FILE]", help="With --bot, a folder for its bot.py; by default this one.", show_default=False
        ),
    ] = Path("neatbots.yaml"),
    preset: options.Preset = None,
    settings: options.Settings = None,
    plugins: options.Plugins = None,
    bot: Annotated[bool, Option("--bot", help="Write a starter for a hand-written bot instead.")] = False,
) -> None:
    """Write a configuration, or with --bot a starter bot."""
    if not bot:
        written = neatbots.init_config(**given(context))
        terminal.say(f"Wrote {written}. Edit it, then:\n  {terminal.command_line('train', written)}")
        return
    if preset or settings:
        raise BadInput("--preset and --set are for a configuration, and --bot writes a bot")
    written = neatbots.init_bot(file if "file" in given(context) else ".")
    submission = written.parent if written.name == "bot.py" else written
    terminal.say(f"Wrote {written}. Edit it, then:\n  {terminal.command_line('check', submission)}")
