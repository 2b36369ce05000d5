"""The command `play`."""

from functools import partial
from typing import Annotated, Literal

from typer import Context, Option

import neatbots
from gamebots_client.play.modes import ModeName
from neatbots.cli import options, reporting, terminal
from neatbots.cli.flags import given
from neatbots.cli.options import between


def play(
    context: Context,
    bot: options.BotName,
    server: options.Server,
    count: Annotated[int, between(1, 31, "N", "Copies of the bot.")] = 1,
    seconds: Annotated[float | None, between(0, None, "S", "Game seconds.  [default: until Ctrl-C]")] = None,
    record: options.Record = None,
    plugins: options.Plugins = None,
    map: Annotated[str | None, Option("--map", metavar="MAP", help="For a server that this command starts.")] = None,
    difficulty: options.LiveDifficulty = None,
    limits: options.Limits = None,
    traces: options.Traces = None,
    mode: Annotated[
        ModeName | None,
        Option(metavar="deathmatch|team", help="[default: a running server's, or for a new one the bot's own]"),
    ] = None,
    team: Annotated[Literal["red", "blue"] | None, Option(help="In team deathmatch.  [default: red]")] = None,
    as_json: reporting.Json = False,
) -> None:
    """Join a server with a saved bot. It stays across map changes."""
    neatbots.play(**given(context), progress=False, on_leave=partial(_print_tallies, context))
    if seconds is None:  # Only Ctrl-C can have ended it, which the exit status should say.
        raise KeyboardInterrupt


def _print_tallies(context: Context, result: "neatbots.PlayResult") -> None:
    for player in result.players:
        tally = f"{player.frags} frags, {player.deaths} deaths"
        terminal.say(f"{player.name}: {tally} in {result.seconds:.0f} game seconds")
    reporting.Output(context, result).finish()
    if result.players and result.difficulty is not None:
        terminal.say(f"The difficulty ended at {result.difficulty:.2f}.")
