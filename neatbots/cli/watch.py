"""The command `watch`."""

from typing import Annotated

from typer import Argument, Context, Option

import neatbots
from gamebots_client.play.modes import USUAL_TEAM_SIZE
from neatbots.cli import options, terminal
from neatbots.cli.flags import given
from neatbots.cli.options import between
from neatbots.cli.pages import show_page

REPLAY_ENDING = ".replay.json.gz"


def watch(
    context: Context,
    subject: Annotated[
        str | None,
        Argument(
            metavar="[BOT | REPLAY]",
            help=f"A bot, which plays a new match, or a replay file, whose name ends in {REPLAY_ENDING}.",
        ),
    ] = None,
    server: Annotated[
        str | None,
        Option(
            "--server",
            metavar="SERVER",
            help=f"Watch a GameBots2004 server live, in place of a bot or a replay: {options.SERVER_FORMS}",
        ),
    ] = None,
    against: options.Against = None,
    opponents: options.Opponents = 5,
    seconds: Annotated[float, between(1, 3600, "S", "The length of the new match, in game seconds.")] = 120.0,
    seed: options.Seed = 0,
    map: options.BotsMap = None,
    save: Annotated[
        str | None, Option(metavar="NAME", help=f"Save the match as NAME{REPLAY_ENDING}, and do not show it.")
    ] = None,
    port: Annotated[
        int,
        between(
            1,
            65535,
            "P",
            "The port of the browser page, which only this machine can reach. If it is busy, the next free one is "
            "used.",
        ),
    ] = 8080,
    record: options.Record = None,
    plugins: options.Plugins = None,
    difficulty: options.Difficulty = None,
    limits: options.Limits = None,
    traces: options.Traces = None,
    mode: options.Mode = None,
    team_size: options.TeamSize = USUAL_TEAM_SIZE,
) -> None:
    """Watch a match in 3D, in the browser.

    The match is a new one with a bot, a saved replay, or the game on a live server. The command prints an address to
    open, and runs until Ctrl-C. The page needs WebGL 2.
    """
    if save is not None:
        file = neatbots.watch(**given(context)).file
        terminal.say(f"Wrote {file}. To watch it:\n  {terminal.command_line('watch', file)}")
    else:
        show_page(neatbots.watch(**given(context)))
