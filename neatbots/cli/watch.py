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
        str | None, Argument(metavar="[BOT | REPLAY]", help=f"A bot, or a file ending in {REPLAY_ENDING}.")
    ] = None,
    server: Annotated[str | None, Option("--server", metavar="SERVER", help="Watch this server live instead.")] = None,
    against: options.Against = "hunter",
    opponents: options.Opponents = 5,
    seconds: Annotated[float, between(1, 3600, "S")] = 120.0,
    seed: options.Seed = 0,
    map: options.BotsMap = None,
    save: Annotated[
        str | None, Option(metavar="NAME", help=f"Write the match to NAME{REPLAY_ENDING}, and do not show it.")
    ] = None,
    port: Annotated[int, between(1, 65535, "P", "On loopback; the next free one if it is busy.")] = 8080,
    record: options.Record = None,
    plugins: options.Plugins = None,
    difficulty: options.Difficulty = None,
    limits: options.Limits = None,
    traces: options.Traces = None,
    mode: options.Mode = None,
    team_size: options.TeamSize = USUAL_TEAM_SIZE,
) -> None:
    """Watch a match in 3D, in the browser. It is a bot in a new match, a saved replay, or a live server."""
    if save is not None:
        file = neatbots.watch(**given(context)).file
        terminal.say(f"Wrote {file}. To watch it:\n  {terminal.command_line('watch', file)}")
    else:
        show_page(neatbots.watch(**given(context)))
