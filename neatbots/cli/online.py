"""The commands `play` and `serve`."""

import sys
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Context, Option

import neatbots
from gamebots_client.play.modes import DEATHMATCH, ModeName
from neatbots.cli import options, reporting, terminal
from neatbots.cli.flags import given
from neatbots.errors import BadInput

if TYPE_CHECKING:
    from neatbots.api.remote_play import PlayResult


def play(
    context: Context,
    bot: options.BotName,
    server: options.Server,
    count: Annotated[int, Option(min=1, max=31, metavar="N", help="Copies of the bot.")] = 1,
    seconds: Annotated[
        float | None,
        Option(min=0, callback=options.a_number, metavar="S", help="Game seconds.  [default: until Ctrl-C]"),
    ] = None,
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


def _print_tallies(context: Context, result: "PlayResult") -> None:
    for player in result.players:
        terminal.say(
            f"{player.name}: {player.frags} frags, {player.deaths} deaths in {result.seconds:.0f} game seconds"
        )
    reporting.Output(context, result.provenance).finish(result.as_data())
    if result.players and result.difficulty is not None:
        terminal.say(f"The difficulty ended at {result.difficulty:.2f}.")


def serve(
    context: Context,
    maps: Annotated[
        list[str] | None, Option("--map", metavar="MAP", help="Repeatable.  [default: the built-in maps]")
    ] = None,
    host: Annotated[str, Option(metavar="H", help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[
        int, Option(min=0, max=65533, metavar="P", help="For bots; control and observer follow. 0 takes free ones.")
    ] = 3000,
    speed: Annotated[
        float, Option(min=0.01, max=1000, callback=options.a_number, metavar="X", help="Runs the whole clock faster.")
    ] = 1.0,
    max_players: Annotated[int, Option(min=1, max=32, metavar="N", help="Bots that it takes.")] = 31,
    seed: Annotated[int, Option(metavar="N")] = 0,
    delay: options.Delay = 0.0,
    stock: Annotated[
        bool, Option("--stock", help="Act as a server as installed: 15 bots, 25 frags, slow map changes.")
    ] = False,
    classroom: Annotated[
        bool, Option("--classroom", help="No cheats, pausing or observers, and a control port only for drawing.")
    ] = False,
    plugins: options.Plugins = None,
    weapon_stay: options.WeaponStay = False,
    page: Annotated[bool, Option("--page", help="Also serve the page of fight, so that people can join.")] = False,
    page_port: Annotated[
        int, Option(min=0, max=65535, metavar="P", help="For --page; the next free one if it is busy.")
    ] = 8080,
    mode: options.ServerMode = DEATHMATCH,
    friendly_fire: options.FriendlyFire = 0.0,
    no_weapon_stay: options.NoWeaponStay = False,
) -> None:
    """Run the simulator as a GameBots2004 server, until Ctrl-C."""
    server = neatbots.serve(**given_with_weapon_stay(context))
    with server as address:
        terminal.say(f"Serving {server.map}. Connect with --server {address}")
        if server.page:
            terminal.say(f"Open {server.page.address} in a browser. Ctrl-C stops.")
            if server.page.code:
                terminal.say(f"Others join at {server.page.public_address}, or with the code {server.page.code}.")
        sys.stdout.flush()
        server.wait()


def given_with_weapon_stay(context: Context) -> dict[str, Any]:
    """Return what the user typed, with the two flags of weapon stay as one argument."""
    arguments = given(context)
    if arguments.pop("no_weapon_stay", False):
        if "weapon_stay" in arguments:
            raise BadInput("give --weapon-stay or --no-weapon-stay, not both")
        arguments["weapon_stay"] = False
    return arguments
