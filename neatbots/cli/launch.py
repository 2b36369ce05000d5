"""The command `launch`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

import neatbots
from gamebots_client.play.modes import DEATHMATCH
from neatbots.cli import options, terminal
from neatbots.cli.online import given_with_weapon_stay


def launch(
    context: Context,
    folder: Annotated[Path, Argument(metavar="GAME_FOLDER", help="Where UT2004 is installed, with the mod.")],
    map: Annotated[str | None, Option("--map", metavar="MAP", help="[default: DM-Asbestos]")] = None,
    count: Annotated[int, Option(min=1, max=64, metavar="N", help="How many servers to start.")] = 1,
    port: Annotated[
        int, Option(min=2000, max=31990, metavar="P", help="For bots. The first free ports from here on are taken.")
    ] = 3000,
    password: Annotated[
        bool, Option("--password/--no-password", help="Pogamut's bots cannot answer one, so they need --no-password.")
    ] = True,
    weapon_stay: options.WeaponStay = False,
    game_speed: Annotated[
        float,
        Option(
            min=1,
            max=50,
            callback=options.a_number,
            metavar="X",
            help="The speed that training will set, which needs a higher tick rate.",
        ),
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
    launched = neatbots.launch(**given_with_weapon_stay(context))
    with launched as addresses:
        for server in launched.servers:
            terminal.say(
                f"Serving {server.map}. Connect with --server {server.address}, "
                f"or in the game with: {server.join_command}"
            )
        sys.stdout.flush()
        flags = [word for address in addresses for word in ("--server", address)]
        speed = ["--set", f"session.game_speed={game_speed:g}"] if game_speed > 1 else []
        terminal.note("\nCtrl-C ends it.")
        if password:
            terminal.note("Your other neatbots commands find the password of its GameBots ports by themselves.")
        terminal.note(f"Next, in another terminal:\n  {terminal.command_line('doctor', *flags[:2])}")
        terminal.note(f"  {terminal.command_line('train', '--preset', launched.preset, *flags, *speed)}")
        launched.wait()
