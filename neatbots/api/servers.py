"""Starts mock servers and servers of the real game."""

import atexit
import logging
import os
import re
import time
from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field, replace
from itertools import cycle, islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import Field

from gamebots_client.net import reactor_thread
from gamebots_client.net.address import DEFAULT_PORT, Address
from gamebots_client.net.passwords import PASSWORD_VARIABLE
from gamebots_client.net.reactor_thread import POLL_SECONDS
from gamebots_client.play.match import Seat
from gamebots_client.play.modes import BLUE, DEATHMATCH, MODES, NO_TEAM, ModeName
from gamebots_sim.maps.loading import served_maps
from gamebots_sim.mock_server.server import MockServer
from gamebots_sim.mock_server.settings import MockSettings, as_stock
from neatbots.api.arguments import (
    USUAL_PAGE_PORT,
    Bots,
    PathLike,
    PathList,
    Plugins,
    Port,
    as_list,
    checked,
    refuse_given,
)
from neatbots.api.bots import load_changed
from neatbots.api.game_options import USUAL_OPPONENT, Delay, Opponents, Share, refuse_unsuited
from neatbots.arenas.launching.game_server import GameServer, LaunchSettings
from neatbots.arenas.launching.installation import find_installation
from neatbots.arenas.running_mock import running_mock
from neatbots.arenas.server import compile_players, require_served
from neatbots.errors import BadInput
from neatbots.players.games import GAMES
from neatbots.players.lineups import numbered, team_seats

if TYPE_CHECKING:
    from neatbots.pages.site import PageServer

log = logging.getLogger(__name__)

ClockSpeed = Annotated[float, Field(ge=0.01, le=1000)]
MaxPlayers = Annotated[int, Field(ge=1, le=32)]


@dataclass(frozen=True, eq=False)
class _Running:
    """Servers that run until they are closed, or else until the program ends."""

    _cleanup: ExitStack = field(repr=False)

    def __post_init__(self) -> None:
        # This also keeps the garbage collector from stopping a server of which only the address is held.
        atexit.register(self.close)

    def close(self) -> None:
        """Stop serving, and free the ports. A second call does nothing."""
        atexit.unregister(self.close)
        self._cleanup.close()

    def __exit__(self, *_: object) -> None:
        self.close()


@dataclass(frozen=True, eq=False)
class RunningMock(_Running):
    """A mock server in this process. In a `with` statement it gives its address, and stops at the end.

    If one of its own bots raises an error, they all stop thinking, and `close` raises that error.
    """

    address: Address
    map: str  # It started on this map.
    page: "PageServer | None" = None  # People join at its `address`, or from elsewhere its `public_address` or `code`.

    def wait(self) -> None:
        """Wait for Ctrl-C, which raises KeyboardInterrupt."""
        while True:
            time.sleep(POLL_SECONDS)

    def __enter__(self) -> Address:
        return self.address


@checked
def mock_server(
    map: PathLike | None = None,
    *,
    maps: PathList = (),
    mode: ModeName = DEATHMATCH,
    against: Bots = (),
    opponents: Opponents | None = None,
    speed: ClockSpeed | None = None,
    seed: int = 0,
    password: str = "",
    stock: bool = False,
    classroom: bool = False,
    max_players: MaxPlayers | None = None,
    delay: Delay = 0.0,
    weapon_stay: bool | None = None,
    friendly_fire: Share | None = None,
    plugins: Plugins = (),
) -> RunningMock:
    """Start a mock server for a test, on free ports of this machine: `with neatbots.mock_server() as address:`.

    Its game stands still while no client is in it. It then runs as fast as the bots answer each batch with a PING, as
    ours do, and in real time while there is a bot that does not.

    Args:
        map: The only map. Without this or `maps`, it has the built-in ones, and starts on DM-Foundry.
        maps: Several maps. It starts on the first.
        mode: The game.
        against: The bot or bots that already play there, on every map. In a team game they are blue.
        opponents: How many of those there are. The default is one of each. Without `against` they are hunters.
        speed: Run the clock at this many times a real server's pace, whatever the clients do.
        seed: Decides spawns, aim errors and the opponents' choices.
        password: Clients must give this. The address carries it.
        stock: Act as a server as installed: 15 bots, 25 frags, slow map changes.
        classroom: Allow no cheats, pausing or observers, and have a control port only for drawing.
        max_players: How many bots may connect. The default is 31.
        delay: Game seconds by which clients' orders are held back.
        weapon_stay: Whether ordinary weapons stay when taken. The default is the game's own.
        friendly_fire: Multiplies the damage done to a teammate.
        plugins: Python files that define the opponents or their parts.

    Returns:
        The server, which is already listening. Outside a `with` statement, use its `address` and call its `close`.

    Raises:
        BadInput: If an argument is wrong, or does not go with another.
        MapError: If a map cannot be found or read.
    """
    if not re.fullmatch(r"[!-z|~]*", password):
        raise BadInput("`password=` should have no spaces or braces, and only ASCII, since it goes over the wire")
    if map is not None and maps:
        raise BadInput("give `map=` or `maps=`, not both")
    settings = MockSettings(
        served_maps(maps if map is None else [map]),
        port=0,
        password=password,
        seed=seed,
        speed=speed or 1.0,
        on_demand=speed is None,
        order_delay=delay,
        travel_pause=0.01,
        load_time=0.01,
        **_game_rules(mode, weapon_stay, friendly_fire),
    )
    settings = _with_restrictions(settings, stock, classroom, max_players)
    residents = _resident_seats(against, opponents, mode)
    compile_players(residents)
    cleanup = ExitStack()
    server = cleanup.enter_context(running_mock(settings, residents))
    return RunningMock(cleanup, server.address, server.host.level.name)


def _game_rules(mode: ModeName, weapon_stay: bool | None, friendly_fire: float | None) -> dict[str, Any]:
    """Return the settings that a mock and a real server share."""
    require_served(mode)
    refuse_unsuited(mode, friendly_fire=friendly_fire)
    if weapon_stay is None:
        weapon_stay = MODES[mode].weapon_stay
    return {"mode": mode, "weapon_stay": weapon_stay, "friendly_fire": friendly_fire or 0.0}


def _with_restrictions(settings: MockSettings, stock: bool, classroom: bool, max_players: int | None) -> MockSettings:
    if classroom:
        settings = replace(settings, cheats=False, bot_port_only=True, drawing_port=True)
    if stock:
        refuse_given("does not go with `stock=True`, which takes 15 bots", max_players=max_players)
        return as_stock(settings)
    return replace(settings, max_bots=max_players or settings.max_bots)


def _resident_seats(against: Bots, count: int | None, mode: ModeName) -> Sequence[Seat]:
    named = as_list(against)
    if count is None:
        count = len(named)
    team = BLUE if MODES[mode].has_teams else NO_TEAM
    line_ups = [iter(team_seats(bot, team, count)) for bot in load_changed(named or USUAL_OPPONENT)]
    return numbered([next(seats) for seats in islice(cycle(line_ups), count)])


@checked
def serve(
    *,
    maps: PathList = (),
    host: str = "127.0.0.1",
    port: Annotated[int, Field(ge=0, le=65533)] = DEFAULT_PORT,
    speed: ClockSpeed = 1.0,
    max_players: MaxPlayers | None = None,
    seed: int = 0,
    delay: Delay = 0.0,
    stock: bool = False,
    classroom: bool = False,
    weapon_stay: bool | None = None,
    page: bool = False,
    page_port: Port | None = None,
    mode: ModeName = DEATHMATCH,
    friendly_fire: Share | None = None,
    plugins: Plugins = (),
) -> RunningMock:
    """Start a mock server for other programs and people, in real time. For a test, `mock_server` is handier.

    Its password is that in the environment variable NEATBOTS_PASSWORD, if that is set.

    Args:
        maps: It starts on the first. The default is the built-in ones.
        host: The address to listen on.
        port: The port for bots, which those for control and observers follow. With 0, it takes free ones.
        speed: Runs the whole clock faster.
        max_players: How many bots may connect. The default is 31.
        seed: Decides spawns and aim errors.
        delay: Game seconds by which orders are held back.
        stock: Act as a server as installed: 15 bots, 25 frags, slow map changes.
        classroom: Allow no cheats, pausing or observers, and have a control port only for drawing.
        weapon_stay: Whether ordinary weapons stay when taken. The default is the game's own.
        page: Also serve the page of `fight`, so that people can join.
        page_port: The page's port, or the next free one. The default is 8080.
        mode: The game.
        friendly_fire: Multiplies the damage done to a teammate.
        plugins: Python files to load first.

    Returns:
        The server, which is already listening. Its `wait` keeps a program alive until Ctrl-C.

    Raises:
        BadInput: If an argument is wrong, or does not go with another.
        GameBotsError: If it cannot listen there.
    """
    if not page:
        refuse_given("is for `page=True`", page_port=page_port)
    password = os.environ.get(PASSWORD_VARIABLE, "")
    rules = _game_rules(mode, weapon_stay, friendly_fire)
    settings = MockSettings(
        served_maps(maps), host, port, password=password, seed=seed, speed=speed, order_delay=delay, **rules
    )
    if page:
        from neatbots.pages.fight.hosted_game import STEP

        settings = replace(settings, tick=STEP)
    settings = _with_restrictions(settings, stock, classroom, max_players)
    if not (classroom or password or host.startswith("127.") or host == "localhost"):
        log.warning("anyone who can reach %s can control this server; see `classroom=True`", host)
    with ExitStack() as cleanup:
        server = cleanup.enter_context(running_mock(settings))
        page_port = USUAL_PAGE_PORT if page_port is None else page_port
        site = _serve_page(server, page_port, cleanup) if page else None
        return RunningMock(cleanup.pop_all(), server.address, server.host.level.name, site)


def _serve_page(server: MockServer, port: int, cleanup: ExitStack) -> "PageServer":
    from neatbots.pages.fight.hosted_game import MockServerGame
    from neatbots.pages.fight.room import Room
    from neatbots.pages.page_data import level_json

    for level in server.levels.values():
        level_json(level)  # This is cached now, since the game would stand still while it is made.
    room = reactor_thread.call(Room, server.reactor, MockServerGame(server), server.settings.host)
    reactor_thread.call(room.server.listen, port)
    cleanup.callback(reactor_thread.call, room.close)
    return room.server


@dataclass(frozen=True, eq=False)
class LaunchedServers(_Running):
    """Servers of the real game. In a `with` statement this gives their addresses, and ends them at the end."""

    servers: tuple[GameServer, ...]  # Each has its `address`, its `map`, and the `join_command` that people type.
    preset: str  # This preset suits training on them.

    @property
    def addresses(self) -> list[Address]:
        """Each server's address, with its password."""
        return [server.address for server in self.servers]

    def wait(self) -> None:
        """Wait for Ctrl-C. A server that keeps dying is given up with a warning, and the last raises NeatbotsError."""
        running = list(self.servers)
        while True:
            time.sleep(POLL_SECONDS)
            for server in list(running):
                if server.failure is not None:
                    running.remove(server)
                    if not running:
                        raise server.failure
                    log.warning("%s", server.failure)

    def __enter__(self) -> list[Address]:
        return self.addresses


@checked
def launch(
    folder: PathLike,
    *,
    map: str | None = None,
    count: Annotated[int, Field(ge=1, le=64)] = 1,
    port: Annotated[int, Field(ge=2000, le=31990)] = DEFAULT_PORT,
    password: bool = True,
    weapon_stay: bool | None = None,
    game_speed: Annotated[float, Field(ge=1, le=50)] = 1.0,
    mode: ModeName = DEATHMATCH,
    friendly_fire: Share | None = None,
    network: bool = False,
    public: bool = False,
    plugins: Plugins = (),
) -> LaunchedServers:
    """Start private servers of the real game, with GameBots2004. One that dies is started again.

    Args:
        folder: Where UT2004 is installed, with the mod.
        map: The default is DM-Asbestos.
        count: How many servers to start.
        port: The port for bots. The first free ports from here on are taken.
        password: Whether the ports of GameBots have one. Pogamut's bots cannot answer it.
        weapon_stay: Whether ordinary weapons stay when taken. The default is the game's own.
        game_speed: The speed that training will set, which needs a higher tick rate.
        mode: The game.
        friendly_fire: Multiplies the damage done to a teammate.
        network: Let other machines reach a server that has no password.
        public: Leave the public server lists and the game's password as UT2004.ini has them.
        plugins: Python files to load first.

    Returns:
        The servers, once all are ready. Their `wait` keeps a program alive until Ctrl-C.

    Raises:
        BadInput: If the folder lacks the game, the mod or the map, or an argument does not go with another.
        NeatbotsError: If a server does not start.
    """
    rules = _game_rules(mode, weapon_stay, friendly_fire)
    if password:
        refuse_given("is for `password=False`; other machines can reach a server that has one", network=network)
    game = find_installation(Path(folder))
    settings = LaunchSettings(
        map=game.find_map(map),
        port=port,
        password=password,
        game_speed=game_speed,
        public=public,
        network=network,
        **rules,
    )
    if settings.is_local:
        log.info(
            "The control port has no password, so the server is told to listen on this machine only. "
            "`network=True` lets other machines reach it."
        )
    elif not password:
        log.warning("anyone who can reach this machine's control port can run console commands")
    with ExitStack() as cleanup:
        servers = tuple(cleanup.enter_context(closing(GameServer(game, settings))) for _ in range(count))
        preset = GAMES[mode].preset if MODES[mode].has_teams else "thesis"
        return LaunchedServers(cleanup.pop_all(), servers, preset)
