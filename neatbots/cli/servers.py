"""The commands `serve` and `launch`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

import neatbots
from gamebots_client.play.modes import DEATHMATCH
from neatbots.cli import options, terminal
from neatbots.cli.flags import given
from neatbots.cli.options import between
from neatbots.cli.pages import say_where


def serve(
    context: Context,
    maps: Annotated[
        list[str] | None, Option("--map", metavar="MAP", help="Repeatable.  [default: the built-in maps]")
    ] = None,
    host: Annotated[str, Option(metavar="H", help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, between(0, 65533, "P", "For bots; control and observer follow. 0 takes free ones.")] = 3000,
    speed: Annotated[float, between(0.01, 1000, "X", "Runs the whole clock faster.")] = 1.0,
    max_players: Annotated[int, between(1, 32, "N", "Bots that it takes.")] = 31,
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
    page_port: Annotated[int, between(0, 65535, "P", "For --page; the next free one if it is busy.")] = 8080,
    mode: options.ServerMode = DEATHMATCH,
    friendly_fire: options.FriendlyFire = 0.0,
    no_weapon_stay: options.NoWeaponStay = False,
) -> None:
    """Run the simulator as a GameBots2004 server, until Ctrl-C."""
    server = neatbots.serve(**given(context))
    with server as address:
        terminal.say(f"Serving {server.map}. Connect with --server {address}")
        if server.page:
            say_where(server.page)
        server.wait()


def launch(
    context: Context,
    folder: Annotated[Path, Argument(metavar="GAME_FOLDER", help="Where UT2004 is installed, with the mod.")],
    map: Annotated[str | None, Option("--map", metavar="MAP", help="[default: DM-Asbestos]")] = None,
    count: Annotated[int, between(1, 64, "N", "How many servers to start.")] = 1,
    port: Annotated[int, between(2000, 31990, "P", "For bots. The first free ports from here on are taken.")] = 3000,
    password: Annotated[
        bool, Option("--password/--no-password", help="Pogamut's bots cannot answer one, so they need --no-password.")
    ] = True,
    weapon_stay: options.WeaponStay = False,
    game_speed: Annotated[
        float, between(1, 50, "X", "The speed that training will set, which needs a higher tick rate.")
    ] = 1.0,
    plugins: options.Plugins = None,
    mode: options.ServerMode = DEATHMATCH,
    friendly_fire: options.FriendlyFire = 0.0,
    no_weapon_stay: options.NoWeaponStay = False,
    network: Annotated[
        bool, Option("--network", help="With --no-password, let other machines reach the server all the same.")
    ] = False,
    public: Annotated[
        bool, Option("--public", help="Leave the public server lists and the game's password as UT2004.ini has them.")
    ] = False,
) -> None:
    """Start a private server of the real game, with GameBots2004. It runs until Ctrl-C."""
    launched = neatbots.launch(**given(context))
    with launched as addresses:
        for server in launched.servers:
            ways = f"Connect with --server {server.address}, or in the game with: {server.join_command}"
            terminal.say(f"Serving {server.map}. {ways}")
        flags = [word for address in addresses for word in ("--server", address)]
        speed = ["--set", f"session.game_speed={game_speed:g}"] if game_speed > 1 else []
        terminal.note("\nCtrl-C ends it.")
        if password:
            terminal.note("Your other neatbots commands find the password of its GameBots ports by themselves.")
        terminal.note(f"Next, in another terminal:\n  {terminal.command_line('doctor', *flags[:2])}")
        terminal.note(f"  {terminal.command_line('train', '--preset', launched.preset, *flags, *speed)}")
        launched.wait()
