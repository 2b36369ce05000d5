"""The command `init`."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Option

from neatbots.cli import options, terminal
from neatbots.cli.flags import parse_settings
from neatbots.errors import BadInput
from neatbots.plugins import load_plugins

if TYPE_CHECKING:
    pass

UNITS = {"run_speed": "UU/s", "turn_rate": "units/s", "jump_height": "UU", "fire_rate": "shots/s"}
MEASURED_HEADING = "# Measured by neatbots doctor. Train with this file, or copy these keys into your own.\n"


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
    if bot:
        if preset or settings:
            raise BadInput("--preset and --set are for a configuration, and --bot writes a bot")
        _write_starter(file if options.is_given(context, "file") else Path())
        return
    load_plugins(plugins or [])
    from neatbots.files.writing import write_atomically
    from neatbots.runs.config.loading import DEFAULT, load_config
    from neatbots.runs.config.template import commented

    if file.exists():
        raise BadInput(f"{file} exists, and is left as it is; name another file")
    write_atomically(
        file, commented(load_config(None, preset, parse_settings(settings or [])), preset or DEFAULT).encode()
    )
    terminal.say(f"Wrote {file}. Edit it, then:\n  {terminal.command_line('train', file)}")


def _write_starter(place: Path) -> None:
    from neatbots.files.writing import write_atomically
    from neatbots.tournaments.submissions.scripts import starter_bytes

    file = place if place.suffix.lower() == ".py" else place / "bot.py"
    if os.path.lexists(file):
        raise BadInput(f"{file} exists, and is left as it is; name another folder")
    if os.path.isfile(file.parent):
        raise BadInput(f"{file.parent} is a file; name a folder for the bot")
    file.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(file, starter_bytes())
    submission = file.parent if file.name == "bot.py" else file
    terminal.say(f"Wrote {file}. Edit it, then:\n  {terminal.command_line('check', submission)}")
