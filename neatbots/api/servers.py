"""Starts mock and real servers, checks a server, and lets a bot play on one."""

import atexit
import logging
import math
import os
import re
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field, fields, replace
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from typing import Annotated, Any, Literal

import yaml
from pydantic import Field, SkipValidation

from gamebots_client.kernels.records import Record
from gamebots_client.net import reactor_thread
from gamebots_client.net.address import DEFAULT_PORT, Address, server_text
from gamebots_client.net.passwords import PASSWORD_VARIABLE
from gamebots_client.net.reconnecting_client import ReconnectingClient
from gamebots_client.play import tallies
from gamebots_client.play.match import Seat
from gamebots_client.play.modes import BLUE, DEATHMATCH, MODES, NO_TEAM, TEAM, TEAM_NAMES, ModeName
from gamebots_sim.maps.loading import served_maps
from gamebots_sim.mock_server.server import MockServer
from gamebots_sim.mock_server.settings import MockSettings, as_stock
from neatbots.api.arguments import (
    BotLike,
    Delay,
    Opponents,
    PathLike,
    PathList,
    Port,
    ServerLike,
    Share,
    checked,
    recording_traffic,
    refuse_given,
    refuse_unsuited,
)
from neatbots.api.bots import Difficulty, LimitsLike, load_changed
from neatbots.arenas.doctor.checks import Doctor, Finding
from neatbots.arenas.doctor.measuring import EXPECTED
from neatbots.arenas.launching.game_server import GameServer, LaunchSettings
from neatbots.arenas.launching.installation import find_installation
from neatbots.arenas.running_mock import running_mock
from neatbots.arenas.server import compile_players, is_mock, is_started_by_us, reach, require_served
from neatbots.errors import BadInput
from neatbots.files.tables import Stamp
from neatbots.files.writing import write_keeping
from neatbots.players.composite import CompositePlayer
from neatbots.players.difficulty import AutoDifficulty
from neatbots.players.games import GAMES
from neatbots.players.limiter import AUTO
from neatbots.players.lineups import numbered, team_seats
from neatbots.plugins import load_plugins
from neatbots.progress import progress_meter
from neatbots.runs.home_map import home_map
from neatbots.runs.stamps import stamp_call

log = logging.getLogger(__name__)

ClockSpeed = Annotated[float, Field(ge=0.01, le=1000)]
MaxPlayers = Annotated[int, Field(ge=1, le=32)]

USUAL_PAGE_PORT = 8080
POLL_SECONDS = 0.2  # Windows does not let Ctrl-C break an endless wait.
MEASURED_HEADING = "# Measured by neatbots doctor. Train with this file, or copy these keys into your own.\n"


@dataclass(frozen=True, eq=False)
class PageAddress:
    """Where people can join a mock server in a browser."""

    address: str  # This is for this machine.
    public_address: str  # This is for other machines.
    code: str  # Others may type this in instead. It is empty if only this machine can reach the page.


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
    page: PageAddress | None = None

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
    against: SkipValidation[BotLike | Sequence[BotLike]] = (),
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
    plugins: PathList = (),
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
    load_plugins(plugins)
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
    )
    settings = _with_rules(settings, mode, stock, classroom, max_players, weapon_stay, friendly_fire)
    residents = _resident_seats(against, opponents, mode)
    compile_players(residents)
    cleanup = ExitStack()
    server = cleanup.enter_context(running_mock(settings, residents))
    return RunningMock(cleanup, server.address, server.host.level.name)


def _with_rules(
    settings: MockSettings,
    mode: ModeName,
    stock: bool,
    classroom: bool,
    max_players: int | None,
    weapon_stay: bool | None,
    friendly_fire: float | None,
) -> MockSettings:
    require_served(mode)
    refuse_unsuited(mode, friendly_fire=friendly_fire)
    settings = replace(
        settings,
        mode=mode,
        max_bots=max_players or settings.max_bots,
        weapon_stay=MODES[mode].weapon_stay if weapon_stay is None else weapon_stay,
        friendly_fire=friendly_fire or 0.0,
        cheats=not classroom,
        bot_port_only=classroom,
        drawing_port=classroom,
    )
    if stock:
        refuse_given("does not go with `stock=True`, which takes 15 bots", max_players=max_players)
        return as_stock(settings)
    return settings


def _resident_seats(against: BotLike | Sequence[BotLike], count: int | None, mode: ModeName) -> Sequence[Seat]:
    named = against if isinstance(against, Sequence) and not isinstance(against, str) else [against]
    if count is None:
        count = len(named)
    team = BLUE if MODES[mode].has_teams else NO_TEAM
    line_ups = [iter(team_seats(bot, team, count)) for bot in load_changed(named or ["hunter"])]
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
    plugins: PathList = (),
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
    load_plugins(plugins)
    if not page:
        refuse_given("is for `page=True`", page_port=page_port)
    password = os.environ.get(PASSWORD_VARIABLE, "")
    settings = MockSettings(served_maps(maps), host, port, password=password, seed=seed, speed=speed, order_delay=delay)
    if page:
        from neatbots.pages.fight.hosted_game import STEP

        settings = replace(settings, tick=STEP)
    settings = _with_rules(settings, mode, stock, classroom, max_players, weapon_stay, friendly_fire)
    if not (classroom or password or host.startswith("127.") or host == "localhost"):
        log.warning("anyone who can reach %s can control this server; see `classroom=True`", host)
    with ExitStack() as cleanup:
        server = cleanup.enter_context(running_mock(settings))
        page_address = None
        if page:
            page_address = cleanup.enter_context(_page_of(server, USUAL_PAGE_PORT if page_port is None else page_port))
        return RunningMock(cleanup.pop_all(), server.address, server.host.level.name, page_address)


@contextmanager
def _page_of(server: MockServer, port: int) -> Iterator[PageAddress]:
    from neatbots.pages.fight.hosted_game import MockServerGame
    from neatbots.pages.fight.room import Room
    from neatbots.pages.page_data import level_json

    for level in server.levels.values():
        level_json(level)  # This is cached now, since the game would stand still while it is made.
    room = reactor_thread.call(Room, server.reactor, MockServerGame(server), server.settings.host)
    site = room.server
    reactor_thread.call(site.listen, port)
    try:
        yield PageAddress(site.address, site.public_address, site.code)
    finally:
        reactor_thread.call(room.close)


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
    plugins: PathList = (),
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
    load_plugins(plugins)
    require_served(mode)
    refuse_unsuited(mode, friendly_fire=friendly_fire)
    if password:
        refuse_given("is for `password=False`; other machines can reach a server that has one", network=network)
    game = find_installation(Path(folder))
    settings = LaunchSettings(
        map=game.find_map(map),
        port=port,
        password=password,
        weapon_stay=MODES[mode].weapon_stay if weapon_stay is None else weapon_stay,
        mode=mode,
        friendly_fire=friendly_fire or 0.0,
        game_speed=game_speed,
        public=public,
        network=network,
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


@dataclass(frozen=True)
class PlayerTally:
    """What one bot did, as its own messages from the server show."""

    name: str
    score: int  # This is its frags, less its suicides and team kills.
    frags: int
    deaths: int
    suicides: int
    damage_dealt: int
    damage_taken: int
    pickups: int
    distance: float  # It moved this many UU.
    accuracy: float  # This share of the ticks in which it fired hit another player.
    tally: Mapping[str, float] = field(repr=False)  # This has everything that is counted, such as "wall_bumps".

    @classmethod
    def of(cls, name: str, row: Record) -> "PlayerTally":
        """Make one from a row of tallies."""
        tally = dict(zip(row.dtype.names, row.tolist()))
        shown = {one.name: tally[one.name] for one in fields(cls) if one.name in tally}
        return cls(name, **shown, pickups=int(tallies.pickups(row)), accuracy=float(tallies.accuracy(row)), tally=tally)


@dataclass(frozen=True)
class PlayResult:
    """What bots did on a server, over all the maps that they played."""

    seconds: float  # They played for this many game seconds.
    players: tuple[PlayerTally, ...]  # There is one for each copy of the bot, or none if they never got in.
    difficulty: float | None  # With difficulty="auto", it ended at this.
    provenance: Stamp = field(repr=False)

    @property
    def rows(self) -> list[dict[str, Any]]:
        """A row for each player, with its name and all that is counted."""
        return [{"name": player.name, **player.tally} for player in self.players]

    def as_data(self) -> dict[str, Any]:
        """Return the result as plain data."""
        return {"seconds": self.seconds, "players": self.rows}


@checked
def play(
    bot: BotLike,
    server: ServerLike,
    *,
    seconds: Annotated[float, Field(ge=0, allow_inf_nan=True)] | None = None,
    count: Annotated[int, Field(ge=1, le=31)] = 1,
    map: PathLike | None = None,
    mode: ModeName | None = None,
    team: Literal["red", "blue"] | None = None,
    difficulty: Difficulty | None = None,
    limits: LimitsLike | None = None,
    traces: PathList = (),
    record: PathLike | None = None,
    plugins: PathList = (),
    progress: bool = True,
    on_leave: Callable[[PlayResult], None] | None = None,
) -> PlayResult:
    """Join a server with a bot. It uses only the port for bots, changes no setting, and stays across map changes.

    Args:
        bot: Whatever `load_bot` takes.
        server: An Address, "HOST[:PORT]", the game's folder to start a server in, or "mock".
        seconds: Game seconds to play. Without this it plays until Ctrl-C, and then returns.
        count: Copies of the bot.
        map: The map of a server that this starts.
        mode: The game. The default is a running server's, or for a new server the bot's own.
        team: The side to join in a team game. The default is red.
        difficulty: From 0 for a beginner to 1 for the bot as it is, or "auto" to keep the score close.
        limits: As for `load_bot`.
        traces: As for `load_bot`.
        record: A file for the raw traffic.
        plugins: Python files that define the bot or its parts.
        progress: Whether to show how long it has played.
        on_leave: Is given the result once the bots have left, even if an error or Ctrl-C made them.

    Returns:
        Each copy's tallies.

    Raises:
        BadInput: If an argument is wrong, or does not go with another.
        GameBotsError: If the server cannot be reached, is full, or runs another game.
        Exception: Whatever a hand-written bot raises.
    """
    arguments = dict(locals())
    del arguments["on_leave"]
    load_plugins(plugins)
    server = server_text(server)
    if mode:
        refuse_unsuited(mode, team=team)
    if map and not is_started_by_us(server):
        raise BadInput("play joins the map that a running server is on, so it takes no `map=`")
    (loaded,) = load_changed([bot], difficulty, limits, traces, live=True, rename=False)
    if team and not mode:
        mode = loaded.mode if MODES[loaded.mode].has_rival_teams else TEAM
    require_served(mode or loaded.mode)
    if is_mock(server) and not map:
        map = home_map(loaded, mode)
    seats = _remote_seats(team_seats(loaded, TEAM_NAMES.index(team) if team else NO_TEAM, count))
    limit = math.inf if seconds is None else seconds
    auto = AutoDifficulty()
    provenance = stamp_call("play", arguments)
    with recording_traffic(record, has_server=True), ExitStack() as cleanup:
        compile_players(seats)
        address = reach(server, [map], cleanup, mode=mode or loaded.mode)
        players = partial(CompositePlayer, auto=auto)
        client = ReconnectingClient(reactor_thread.get_reactor(), address, seats, players, auto.note, mode)
        meter = cleanup.enter_context(progress_meter("second", round(limit) if limit < math.inf else None, progress))
        client.on_progress = lambda played: meter.update(round(min(played, limit)))
        try:
            reactor_thread.run(client.play(limit))
        except KeyboardInterrupt:
            if seconds is not None:
                raise
        finally:
            reactor_thread.run(client.leave())
            played = [PlayerTally.of(seat.name, row) for seat, row in zip(seats, client.tallies) if client.played]
            ended_at = auto() if loaded.player.get("difficulty") == AUTO else None
            result = PlayResult(round(client.played, 6), tuple(played), ended_at, provenance)
            if on_leave:
                on_leave(result)
    return result


def _remote_seats(seats: list[Seat]) -> list[Seat]:
    """Number the copies of a bot. A native bot's stand-in connects as any other."""
    if len(seats) > 1:
        seats = [replace(seat, name=f"{seat.name}-{number}") for number, seat in enumerate(seats, 1)]
    return [replace(seat, native=False) for seat in seats]


@dataclass(frozen=True)
class Diagnosis:
    """What `doctor` found on a server."""

    findings: tuple[Finding, ...] = field(repr=False)  # Each has its `subject`, what was `seen`, `advice` and `fatal`.
    failed: tuple[str, ...]  # Training cannot work until the advice on these subjects is followed.
    measured: Mapping[str, float] | None  # These are a bot's running, turning, jumping and firing, if one could play.
    expected: Mapping[str, float] = field(repr=False)  # These are the same in the simulator.
    file: Path | None  # The measurements were saved here, as a configuration.
    provenance: Stamp = field(repr=False)

    @property
    def rows(self) -> list[dict[str, Any]]:
        """A row for each finding."""
        return [finding._asdict() for finding in self.findings]

    def as_data(self) -> dict[str, Any]:
        """Return the result as plain data."""
        return {"findings": self.rows, "measured": self.measured, "expected": self.expected}


@checked
def doctor(
    server: ServerLike,
    *,
    out: PathLike | None = None,
    record: PathLike | None = None,
    plugins: PathList = (),
    on_finding: Callable[[Finding], None] | None = None,
) -> Diagnosis:
    """Check a server, and measure its game against the simulator's. It takes about a minute, and changes nothing.

    Args:
        server: An Address, "HOST[:PORT]", the game's folder to start a server in, or "mock".
        out: A file for the measurements, as a configuration that `train` takes.
        record: A file for the raw traffic.
        plugins: Python files to load first.
        on_finding: Is given each finding as it is made, in another thread.

    Returns:
        The findings and the measurements. A server that does not work is a finding, and not an error.

    Raises:
        BadInput: If `out` exists, and is not an earlier measurement.
        PasswordNeeded: If the server wants a password, and none is known.
    """
    provenance = stamp_call("doctor", {"server": server, "plugins": plugins})
    load_plugins(plugins)
    file = Path(out) if out else None
    if file and file.exists() and not (file.is_file() and file.read_bytes().startswith(MEASURED_HEADING.encode())):
        raise BadInput(f"{file} exists and is not an earlier measurement; choose another `out=`")
    with recording_traffic(record, has_server=True), ExitStack() as cleanup:
        checks = Doctor(reactor_thread.get_reactor(), reach(server, [None], cleanup), on_finding)
        measured = reactor_thread.run(checks.examine())
    if measured and file:
        keys = {"preset": "default"} | measured.as_configuration()
        write_keeping(file, (MEASURED_HEADING + yaml.safe_dump(keys, default_flow_style=None)).encode())
    return Diagnosis(
        findings=tuple(checks.findings),
        failed=tuple(finding.subject for finding in checks.findings if finding.fatal),
        measured=measured.values if measured else None,
        expected=dict(EXPECTED),
        file=file if measured else None,
        provenance=provenance,
    )
