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
        list[str] | None,
        Option(
            "--map",
            metavar="MAP",
            help=f"A map that the server has: {options.MAP_FORMS} Repeatable, and it starts on the first.  "
            "[default: the built-in maps]",
        ),
    ] = None,
    host: Annotated[
        str, Option(metavar="H", help="The network address to listen on. Use 0.0.0.0 to admit other machines.")
    ] = "127.0.0.1",
    port: Annotated[
        int,
        between(
            0, 65533, "P", "The port for bots. The control and observer ports are the next two. 0 picks free ports."
        ),
    ] = 3000,
    speed: Annotated[
        float, between(0.01, 1000, "X", "The pace of the game's clock, as a multiple of a real server's.")
    ] = 1.0,
    max_players: Annotated[int, between(1, 32, "N", "How many bots may connect.")] = 31,
    seed: Annotated[int, Option(metavar="N", help="The random seed of spawn places and aiming errors.")] = 0,
    delay: options.Delay = 0.0,
    stock: Annotated[
        bool,
        Option(
            "--stock",
            help="Behave like a freshly installed server: at most 15 bots, matches that end at the game's shipped "
            "limits, and slow map changes.",
        ),
    ] = False,
    classroom: Annotated[
        bool,
        Option(
            "--classroom",
            help="Lock the server down for a class: no cheats, pausing or observers, and a control port that accepts "
            "only debug drawing.",
        ),
    ] = False,
    plugins: options.Plugins = None,
    weapon_stay: options.WeaponStay = False,
    page: Annotated[
        bool,
        Option(
            "--page", help="Serve the browser game of fight too, so that people can play against the connected bots."
        ),
    ] = False,
    page_port: Annotated[
        int, between(0, 65535, "P", "The port of --page. If it is busy, the next free one is used.")
    ] = 8080,
    mode: options.ServerMode = DEATHMATCH,
    friendly_fire: options.FriendlyFire = 0.0,
    no_weapon_stay: options.NoWeaponStay = False,
) -> None:
    """Run the simulator as a mock GameBots2004 server.

    Any GameBots client can join it, including Pogamut's bots, and no copy of the game is needed. It runs until Ctrl-C.
    If the environment variable NEATBOTS_PASSWORD is set, clients must give that password.
    """
    server = neatbots.serve(**given(context))
    with server as address:
        terminal.say(f"Serving {server.map}. Connect with --server {address}")
        if server.page:
            say_where(server.page)
        server.wait()


def launch(
    context: Context,
    folder: Annotated[
        Path,
        Argument(
            metavar="GAME_FOLDER",
            help="The folder in which Unreal Tournament 2004 is installed, with the GameBots2004 mod.",
        ),
    ],
    map: Annotated[
        str | None,
        Option("--map", metavar="MAP", help="The name of the game's map to start on.  [default: DM-Asbestos]"),
    ] = None,
    count: Annotated[int, between(1, 64, "N", "How many servers to start. Their ports are ten apart.")] = 1,
    port: Annotated[
        int, between(2000, 31990, "P", "The first server's port for bots. If it is busy, the next free ports are used.")
    ] = 3000,
    password: Annotated[
        bool,
        Option(
            "--password/--no-password",
            help="Whether the GameBots ports need a password. Pogamut's bots cannot give one, so they need "
            "--no-password, which admits only this machine.",
        ),
    ] = True,
    weapon_stay: options.WeaponStay = False,
    game_speed: Annotated[
        float,
        between(
            1,
            50,
            "X",
            "The session.game_speed that training will use. A faster game needs a higher tick rate, which is set at "
            "launch.",
        ),
    ] = 1.0,
    plugins: options.Plugins = None,
    mode: options.ServerMode = DEATHMATCH,
    friendly_fire: options.FriendlyFire = 0.0,
    no_weapon_stay: options.NoWeaponStay = False,
    network: Annotated[
        bool,
        Option(
            "--network",
            help="With --no-password, admit other machines anyway. Anyone who can reach the control port can then run "
            "console commands.",
        ),
    ] = False,
    public: Annotated[
        bool,
        Option(
            "--public",
            help="Leave the public server lists and the password for joining as UT2004.ini has them. Otherwise the "
            "server is unlisted and has a random password.",
        ),
    ] = False,
) -> None:
    """Start a private server of the real game.

    This needs your own copy of Unreal Tournament 2004 with the GameBots2004 mod. The server runs until Ctrl-C, and is
    restarted if it crashes. Your UT2004.ini is not changed.
    """
    launched = neatbots.launch(**given(context))
    with launched as addresses:
        for server in launched.servers:
            ways = f"Connect with --server {server.address}, or in the game with: {server.join_command}"
            terminal.say(f"Serving {server.map}. {ways}")
        flags = [word for address in addresses for word in ("--server", address)]
        speed = ["--set", f"session.game_speed={game_speed:g}"] if game_speed > 1 else []
        terminal.note("\nCtrl-C ends it.")
        if password:
            terminal.note("Your other neatbots commands find the password of its GameBots ports automatically.")
        terminal.note(f"Next, in another terminal:\n  {terminal.command_line('doctor', *flags[:2])}")
        terminal.note(f"  {terminal.command_line('train', '--preset', launched.preset, *flags, *speed)}")
        launched.wait()
