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
from neatbots.api.game_options import Delay, Opponents, Share, refuse_unsuited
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
        """Stop the server or servers, and free their ports. A second call does nothing."""
        atexit.unregister(self.close)
        self._cleanup.close()

    def __exit__(self, *_: object) -> None:
        self.close()


@dataclass(frozen=True, eq=False)
class RunningMock(_Running):
    """A mock server that is running in this process, as `mock_server` and `serve` return it.

    In a `with` statement it gives its `address`, and stops at the end of the block. Otherwise it runs until `close` is
    called or the program ends. If one of the server's own opponents raises an error, they all stop thinking, and
    `close` raises that error.

    Attributes:
        address: The server's `host`, `port` for bots, `control_port`, `observer_port` and `password`. Pass it wherever
            a server is wanted.
        map: The name of the map that the server started on.
        page: The browser page of `serve(page=True)`, or None. People join at its `address`, or from other machines by
            its `public_address` or `code`.
    """

    address: Address
    map: str
    page: "PageServer | None" = None

    def wait(self) -> None:
        """Block until Ctrl-C, so that the program stays alive while the server runs.

        Raises:
            KeyboardInterrupt: When Ctrl-C is pressed. This method never returns normally.
        """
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
    """Start a mock GameBots2004 server for a test, on free ports of this machine.

    The mock server is the simulator behind the real protocol, so it needs no copy of the game. Several can run at once.

    ```python
    with neatbots.mock_server(against="hunter") as address:
        result = neatbots.play(MyBot, address, seconds=20)
    ```

    By default the game stands still while no client is in it. It then runs as fast as the bots answer each batch with a
    `PING`, as ours do, or at a real server's pace while there is a bot that does not.

    Args:
        map: The server's only map: a built-in map's name, a map file, a blueprint, or the common stem of a level's
            exported files. With neither this nor `maps`, it has the game's built-in maps, and starts on
            DM-Foundry or CTF-Outpost.
        maps: Several maps, in place of `map`. The server starts on the first, and a client can change only to these.
        mode: The game: "deathmatch", "team" for team deathmatch, or "ctf" for capture the flag. A client's bot that
            names no team is red.
        against: A bot, or a list of bots, that already plays on the server, on every map. With two teams they are
            blue. Left out, the server is empty unless `opponents` is given.
        opponents: How many such opponents there are in all. None means one of each bot in `against`. Without `against`,
            they are Hunters, or ctf-script in capture the flag.
        speed: Run the clock at this multiple of a real server's pace, whatever the clients do. None lets the clients
            set the pace, as described above.
        seed: The random seed of spawn places, aiming errors and the opponents' choices.
        password: The password that clients must give, in ASCII with no spaces or braces. The address carries it, so
            neatbots' own functions supply it automatically. An empty string means no password.
        stock: Whether to behave like a freshly installed server: at most 15 bots, matches that end at the game's
            shipped limits, 25 ticks a second, and map changes that take 9 s.
        classroom: Whether to lock the server down for a class. Cheats, pausing and observers are refused, and the
            control port accepts only debug drawing.
        max_players: How many bots may connect. None means 31. It cannot be combined with `stock`.
        delay: The game seconds by which the simulator delays every order, from 0 to 0.25, to imitate a slow connection.
        weapon_stay: Whether ordinary weapons stay in place when they are picked up. None means off in deathmatch, and
            on with teams.
        friendly_fire: With two teams, the share of its damage that a hit does to a teammate, from 0 to 1. None
            means 0.
        plugins: Python files to load first, which define your own bots, sensors, motors, fitness terms or optimisers.

    Returns:
        The server, which is already listening. Outside a `with` statement, use its `address` and call its `close`.

    Raises:
        BadInput: If an opponent cannot be loaded, or an argument is wrong or conflicts with another.
        MapError: If a map cannot be found or read.
    """
    if not re.fullmatch(r"[!-z|~]*", password):
        raise BadInput("`password=` should have no spaces or braces, and only ASCII, since it goes over the wire")
    if map is not None and maps:
        raise BadInput("give `map=` or `maps=`, not both")
    settings = MockSettings(
        served_maps(maps if map is None else [map], mode),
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
    line_ups = [iter(team_seats(bot, team, count)) for bot in load_changed(named or GAMES[mode].opponent)]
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
    """Start a mock GameBots2004 server that runs in real time, for other programs and people to join.

    For a test, use `mock_server`, which picks free ports and runs as fast as its clients. If the environment variable
    `NEATBOTS_PASSWORD` is set, clients must give that password.

    Args:
        maps: The maps that the server has. It starts on the first. Each is a built-in map's name, a map file, a
            blueprint, or the common stem of a level's exported files. Left out, it has the built-in maps.
        host: The network address to listen on. The default admits only this machine, and "0.0.0.0" admits any.
        port: The port for bots. The control port and the observer port are the next two. 0 picks free ports.
        speed: The pace of the game's clock, as a multiple of a real server's. Bots still get four batches in each game
            second.
        max_players: How many bots may connect. None means 31. It cannot be combined with `stock`.
        seed: The random seed of spawn places and aiming errors.
        delay: The game seconds by which the simulator delays every order, from 0 to 0.25, to imitate a slow connection.
        stock: Whether to behave like a freshly installed server: at most 15 bots, matches that end at the game's
            shipped limits, 25 ticks a second, and map changes that take 9 s.
        classroom: Whether to lock the server down for a class. Cheats, pausing and observers are refused, and the
            control port accepts only debug drawing.
        weapon_stay: Whether ordinary weapons stay in place when they are picked up. None means off in deathmatch, and
            on with teams.
        page: Whether to serve the browser page of `fight` too, so that people can play against the connected bots.
        page_port: The port of that page. None means 8080. If it is busy, the next free port is used, and 0 picks any
            free port.
        mode: The game: "deathmatch", "team" for team deathmatch, or "ctf" for capture the flag.
        friendly_fire: With two teams, the share of its damage that a hit does to a teammate, from 0 to 1. None
            means 0.
        plugins: Python files to load first, which define your own bots, sensors, motors, fitness terms or optimisers.

    Returns:
        The server, which is already listening. Its `wait` keeps a program alive until Ctrl-C.

    Raises:
        BadInput: If an argument is wrong, or conflicts with another.
        GameBotsError: If the server cannot listen on that host and port.
        MapError: If a map cannot be found or read.
    """
    if not page:
        refuse_given("is for `page=True`", page_port=page_port)
    password = os.environ.get(PASSWORD_VARIABLE, "")
    rules = _game_rules(mode, weapon_stay, friendly_fire)
    settings = MockSettings(
        served_maps(maps, mode), host, port, password=password, seed=seed, speed=speed, order_delay=delay, **rules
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
        level_json(level)  # Fill the cache in advance, since building this during play would stall the game.
    room = reactor_thread.call(Room, server.reactor, MockServerGame(server), server.settings.host)
    reactor_thread.call(room.server.listen, port)
    cleanup.callback(reactor_thread.call, room.close)
    return room.server


@dataclass(frozen=True, eq=False)
class LaunchedServers(_Running):
    """Running servers of the real game, as `launch` returns them.

    In a `with` statement it gives the servers' `addresses`, and stops them at the end of the block. Otherwise they run
    until `close` is called or the program ends.

    Attributes:
        servers: The servers. Each has its `address`, its `map`, and the `join_command` that a person types in the
            game's console to join it.
        preset: The name of the preset that suits training on these servers.
    """

    servers: tuple[GameServer, ...]
    preset: str

    @property
    def addresses(self) -> list[Address]:
        """Each server's address, with its password."""
        return [server.address for server in self.servers]

    def wait(self) -> None:
        """Block until Ctrl-C, so that the program stays alive while the servers run.

        A server that keeps crashing is abandoned with a warning.

        Raises:
            KeyboardInterrupt: When Ctrl-C is pressed. This method never returns normally.
            NeatbotsError: If the last server has been abandoned.
        """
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
    """Start private servers of the real game, Unreal Tournament 2004, with the GameBots2004 mod.

    A server that crashes is restarted on the same ports. Each runs on a copy of `UT2004.ini`, so yours is not changed.
    In capture the flag the translocator is turned off, since a remote bot cannot use it.

    This function has been tested against a program that stands in for the game, and not against the game itself.

    Args:
        folder: The folder in which the game is installed, with the mod in its `System` folder.
        map: The name of the game's map to start on. None means DM-Asbestos, or CTF-Citadel in capture the flag.
        count: How many servers to start. Their ports are ten apart.
        port: The first server's port for bots. If it is busy, the next free ports are used.
        password: Whether the GameBots ports need a password. It is `NEATBOTS_PASSWORD` if that is set, and otherwise
            random. Pogamut's bots cannot give a password, so they need False, with which the server listens on this
            machine only.
        weapon_stay: Whether ordinary weapons stay in place when they are picked up. None means off in deathmatch, and
            on with teams.
        game_speed: The value of `session.game_speed` that training will use. A faster game needs a higher tick rate,
            which is set when the server starts.
        mode: The game: "deathmatch", "team" for team deathmatch, or "ctf" for capture the flag.
        friendly_fire: With two teams, the share of its damage that a hit does to a teammate, from 0 to 1. None
            means 0.
        network: With `password=False`, whether other machines may reach the server anyway. Anyone who can reach its
            control port can then run console commands.
        public: Whether to leave the public server lists and the password for joining as `UT2004.ini` has them.
            Otherwise the server is not listed, and joining needs a random password.
        plugins: Python files to load first, which define your own bots, sensors, motors, fitness terms or optimisers.

    Returns:
        The servers, once all of them are ready. Their `wait` keeps a program alive until Ctrl-C.

    Raises:
        BadInput: If the folder lacks the game, the mod or the map, or an argument conflicts with another.
        NeatbotsError: If a server does not start.
    """
    rules = _game_rules(mode, weapon_stay, friendly_fire)
    if password:
        refuse_given("is for `password=False`; other machines can reach a server that has one", network=network)
    game = find_installation(Path(folder))
    settings = LaunchSettings(
        map=game.find_map(map, mode),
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
