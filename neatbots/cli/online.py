"""The commands `play` and `serve`."""

import math
import os
import signal
import sys
import time
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from typing import Annotated, Any, Literal

from typer import Context, Option

from gamebots_client.play.modes import DEATHMATCH, NO_TEAM, TEAM, TEAM_NAMES, ModeName
from neatbots.cli import bot_options, options, reporting, terminal
from neatbots.cli.pages import open_page
from neatbots.errors import BadInput
from neatbots.plugins import load_plugins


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
    map_name: Annotated[
        str | None, Option("--map", metavar="MAP", help="For a server that this command starts.")
    ] = None,
    difficulty: bot_options.LiveDifficulty = None,
    limits: bot_options.Limits = None,
    traces: bot_options.Traces = None,
    mode: Annotated[
        ModeName | None,
        Option(metavar="deathmatch|team", help="[default: a running server's, or for a new one the bot's own]"),
    ] = None,
    team: Annotated[Literal["red", "blue"] | None, Option(help="In team deathmatch.  [default: red]")] = None,
    as_json: reporting.Json = False,
) -> None:
    """Join a server with a saved bot. It stays across map changes."""
    load_plugins(plugins or [])
    if mode:
        options.refuse_outside(context, mode, team=(TEAM,))
    options.start_recording(record, [server])
    from gamebots_client.net import reactor_thread
    from gamebots_client.net.reconnecting_client import ReconnectingClient
    from neatbots.arenas.server import MOCK, compile_players, is_game_folder, reach
    from neatbots.players.composite import CompositePlayer
    from neatbots.players.difficulty import AutoDifficulty
    from neatbots.players.lineups import team_seats
    from neatbots.runs.bot_lookup import find_bot
    from neatbots.runs.home_map import home_map

    if map_name and server.lower() != MOCK and not is_game_folder(server):
        raise BadInput("play joins the map that a running server is on, so it takes no --map")
    changes, auto = bot_options.Adjustments(difficulty, limits, traces, live=True), AutoDifficulty()
    (loaded,) = changes.applied_to(find_bot(bot))
    mode = mode or (TEAM if team else None)
    options.require_served(mode or loaded.mode)
    if server.lower() == MOCK and not map_name:
        map_name = home_map(loaded, mode)
    seats = [
        replace(seat, name=seat.name + f"-{number}" * (count > 1), native=False)
        for number, seat in enumerate(team_seats(loaded, TEAM_NAMES.index(team) if team else NO_TEAM, count), 1)
    ]
    compile_players(seats)
    with ExitStack() as cleanup:
        address = reach(server, [map_name], cleanup, mode=mode or loaded.mode)
        players = partial(CompositePlayer, auto=auto)
        client = ReconnectingClient(reactor_thread.get_reactor(), address, seats, players, auto.note, mode)
        try:
            reactor_thread.run(client.play(math.inf if seconds is None else seconds))
        finally:
            reactor_thread.run(client.leave())
            for seat, tally in zip(seats, client.tallies) if client.played else []:
                terminal.say(
                    f"{seat.name}: {tally['frags']} frags, {tally['deaths']} deaths in {client.played:.0f} game seconds"
                )
            tallies = (
                [
                    {"name": seat.name} | dict(zip(tally.dtype.names, tally.tolist()))
                    for seat, tally in zip(seats, client.tallies)
                ]
                if client.played
                else []
            )
            reporting.Reporter(context).finish({"seconds": client.played, "players": tallies})
            if changes.is_auto and client.played:
                terminal.say(f"The difficulty ended at {auto():.2f}.")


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
    child: Annotated[bool, Option(hidden=True)] = False,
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
    if child:  # Its parent decides when it stops.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
    load_plugins(plugins or [])
    options.require_served(mode)
    if not child:
        options.refuse_outside(context, mode, friendly_fire=(TEAM,))
    if not page:
        options.refuse_given(context, "is for --page", "page_port")
    if stock:
        options.refuse_given(context, "does not go with --stock, which takes 15 bots", "max_players")
    from gamebots_client.net import reactor_thread
    from gamebots_client.net.passwords import PASSWORD_VARIABLE
    from gamebots_sim.maps.loading import DEFAULT_MAP, builtin_maps
    from gamebots_sim.mock_server.server import MockServer
    from gamebots_sim.mock_server.settings import STOCK, STOCK_TEAM_LIMITS, MockSettings
    from gamebots_sim.mock_server.warm_up import compile_mock_kernels
    from neatbots.players.composite import CompositePlayer

    password = "" if child else os.environ.get(PASSWORD_VARIABLE, "")
    names = tuple(maps or dict.fromkeys([DEFAULT_MAP, *builtin_maps()]))
    settings = MockSettings(names, host, port, max_players, password, seed, speed, lockstep=child, order_delay=delay)
    if stock:
        settings = replace(settings, **STOCK | (STOCK_TEAM_LIMITS if mode == TEAM else {}))
    stays = options.has_weapon_stay(mode, weapon_stay, no_weapon_stay)
    settings = replace(settings, weapon_stay=stays, mode=mode, friendly_fire=friendly_fire)
    settings = replace(settings, cheats=not classroom, bot_port_only=classroom, drawing_port=classroom)
    if page and not stock:
        from neatbots.pages.fight.hosted_game import STEP

        settings = replace(settings, tick=STEP)
    if not (classroom or password or host.startswith("127.") or host == "localhost"):
        terminal.complain(f"warning: anyone who can reach {host} can control this server; see --classroom", "yellow")
    server = MockServer(reactor_thread.get_reactor(), settings, CompositePlayer)
    compile_mock_kernels(names[0], CompositePlayer)

    pages = _page_of(server, host) if page else None

    async def start() -> None:
        server.start()

    reactor_thread.run(start())
    terminal.say(f"Serving {server.host.level.name}. Connect with --server {server.address.spelled_out()}")
    if pages:
        open_page(pages, page_port)
    sys.stdout.flush()
    if child:
        sys.stdin.read()
        return
    while True:
        time.sleep(1)


def _page_of(server: Any, host: str) -> Any:
    from neatbots.pages.fight.hosted_game import MockServerGame
    from neatbots.pages.fight.room import Room
    from neatbots.pages.page_data import level_json

    for level in server.levels.values():
        level_json(level)
    return Room(server.reactor, MockServerGame(server), host).server
