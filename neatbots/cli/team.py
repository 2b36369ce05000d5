"""The command `team`."""

from typing import Annotated

from typer import Argument, Option

import neatbots
from gamebots_client.play.modes import ModeName
from neatbots.cli import options, terminal
from neatbots.errors import BadInput


def team(
    roles: Annotated[
        list[str],
        Argument(metavar="ROLE=BOT...", help="The bot that plays each role, such as collector=imitator.json."),
    ],
    out: options.BotFile,
    mode: Annotated[
        ModeName | None,
        Option(
            help="The game that the team plays.  [default: gather if a role is collector or protector, or else team]"
        ),
    ] = None,
    plugins: options.Plugins = None,
) -> None:
    """Combine bots into a team, saved as one bot file."""
    pairs = []
    for word in roles:
        role, _, bot = word.partition("=")
        if not bot:
            raise BadInput(f"give ROLE=BOT, such as collector=imitator.json, not {word!r}")
        pairs.append((role, bot))
    neatbots.team(pairs, out=out, mode=mode, plugins=plugins or [])
    terminal.say(f"Wrote {out}. Next:\n  {terminal.command_line('eval', out)}")
