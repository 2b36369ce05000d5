"""The command `launch`."""

import sys
import time
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Option

from gamebots_client.play.modes import DEATHMATCH, TEAM
from neatbots.cli import options, terminal
from neatbots.plugins import load_plugins

if TYPE_CHECKING:
    from neatbots.arenas.launching.game_server import GameServer


def launch(
    context: Context,
    folder: Annotated[Path, Argument(metavar="GAME_FOLDER", help="Where UT2004 is installed, with the mod.")],
    map_name: Annotated[str | None, Option("--map", metavar="MAP", help="[default: DM-Asbestos]")] = None,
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
    load_plugins(plugins or [])
    options.require_served(mode)
    options.refuse_outside(context, mode, friendly_fire=(TEAM,))
    if password:
        options.refuse_given(context, "is for --no-password; other machines can reach a server that has one", "network")
    from neatbots.arenas.launching.game_server import GameServer, LaunchSettings
    from neatbots.arenas.launching.installation import find_installation

    game = find_installation(folder)
    stays = options.has_weapon_stay(mode, weapon_stay, no_weapon_stay)
    settings = LaunchSettings(
        game.find_map(map_name), port, password, stays, mode, friendly_fire, game_speed, public, network
    )
    if settings.is_local:
        terminal.note(
            "The control port has no password, so the server is told to listen on this machine only. "
            "--network lets other machines reach it."
        )
    elif not password:
        terminal.complain(
            "warning: anyone who can reach this machine's control port can run console commands", "yellow"
        )
    with ExitStack() as cleanup:
        servers: list[GameServer] = []
        for _ in range(count):
            terminal.note(f"Starting {game.program} on {settings.map}.")
            servers.append(server := GameServer(game, settings))
            cleanup.callback(server.close)
            terminal.say(
                f"Serving {server.map}. Connect with --server {server.address.spelled_out()}, "
                f"or in the game with: {server.join_command}"
            )
            sys.stdout.flush()
        flags = [word for server in servers for word in ("--server", server.address.spelled_out())]
        speed = ["--set", f"session.game_speed={game_speed:g}"] if game_speed > 1 else []
        terminal.note("\nCtrl-C ends it.")
        if password:
            terminal.note("Your other neatbots commands find the password of its GameBots ports by themselves.")
        terminal.note(f"Next, in another terminal:\n  {terminal.command_line('doctor', *flags[:2])}")
        preset = "teams" if mode == TEAM else "thesis"
        terminal.note(f"  {terminal.command_line('train', '--preset', preset, *flags, *speed)}")
        _wait_for_failure(servers)


def _wait_for_failure(servers: "list[GameServer]") -> None:
    """The others go on when one is given up, so this raises only with the last."""
    while True:
        time.sleep(0.2)
        for server in list(servers):
            if server.failure is not None:
                servers.remove(server)
                if not servers:
                    raise server.failure
                terminal.complain(f"warning: {server.failure}", "yellow")
