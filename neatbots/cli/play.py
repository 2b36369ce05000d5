"""The command `play`."""

from functools import partial
from typing import Annotated, Literal

from typer import Context, Option

import neatbots
from gamebots_client.play.modes import ModeName
from neatbots.cli import options, reporting, terminal
from neatbots.cli.flags import given
from neatbots.cli.options import between
from neatbots.plurals import count_of


def play(
    context: Context,
    bot: options.BotName,
    server: options.Server,
    count: Annotated[int, between(1, 31, "N", "How many copies of the bot join.")] = 1,
    seconds: Annotated[
        float | None, between(0, None, "S", "How long to play, in game seconds.  [default: until Ctrl-C]")
    ] = None,
    record: options.Record = None,
    plugins: options.Plugins = None,
    map: Annotated[
        str | None,
        Option(
            "--map",
            metavar="MAP",
            help="The map of a server that this command starts. A running server keeps its own map.",
        ),
    ] = None,
    difficulty: options.LiveDifficulty = None,
    limits: options.Limits = None,
    traces: options.Traces = None,
    mode: Annotated[
        ModeName | None,
        Option(
            metavar="deathmatch|team|ctf",
            help="The game: deathmatch, team deathmatch, or capture the flag.  [default: a running server's, or else "
            "the game that the bot was trained for]",
        ),
    ] = None,
    team: Annotated[
        Literal["red", "blue"] | None, Option(help="With two teams, the team to join.  [default: red]")
    ] = None,
    as_json: reporting.Json = False,
) -> None:
    """Let a bot play on a GameBots2004 server.

    The bot joins as any client would, changes none of the server's settings, and stays when the map changes. Its frags
    (kills) and deaths are printed when it leaves.
    """
    neatbots.play(**given(context), progress=False, on_leave=partial(_print_tallies, context))
    if seconds is None:  # Only Ctrl-C can have ended it, which the exit status should say.
        raise KeyboardInterrupt


def _print_tallies(context: Context, result: "neatbots.PlayResult") -> None:
    for player in result.players:
        tally = f"{count_of(player.frags, 'frag')}, {count_of(player.deaths, 'death')}"
        if takes := int(player.tally["takes"]):
            tally += f", {count_of(takes, 'take')}, {count_of(int(player.tally['captures']), 'capture')}"
        terminal.say(f"{player.name}: {tally} in {count_of(round(result.seconds), 'game second')}")
    reporting.Output(context, result).finish()
    if result.players and result.difficulty is not None:
        terminal.say(f"The difficulty ended at {result.difficulty:.2f}.")
