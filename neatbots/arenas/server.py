"""Plays matches on GameBots2004 servers, behind a blocking interface that hides Twisted from its callers."""

import logging
import os
import queue
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np
from twisted.python.failure import Failure

from gamebots_client.errors import Refused
from gamebots_client.kernels.records import Array
from gamebots_client.level.navgraph import NavGraph
from gamebots_client.net import reactor_thread
from gamebots_client.net.address import Address, ServerName, is_mock, server_text
from gamebots_client.net.connection import USUAL_TIMEOUTS, Timeouts
from gamebots_client.net.passwords import with_password
from gamebots_client.play.guards import warn_once
from gamebots_client.play.match import Description, Match, Result, Seat, Session
from gamebots_client.play.modes import DEATHMATCH, MODES, ModeName
from gamebots_client.play.roster import Roster
from gamebots_sim.maps.loading import load_level, served_maps
from gamebots_sim.maps.playability import cut_off_warning
from gamebots_sim.mock_server.settings import MockSettings
from neatbots.arenas.launching.game_server import GameServer, LaunchSettings
from neatbots.arenas.launching.installation import entry, find_installation
from neatbots.arenas.limit_notes import LimitNoteFiles
from neatbots.arenas.mock_child import mock_child
from neatbots.arenas.server_pool import ServerPool
from neatbots.errors import BadInput
from neatbots.players.composite import CompositePlayer
from neatbots.runs.config.sections import SessionSettings, usual_session
from server_controller import ServerController, ServerSession

log = logging.getLogger(__name__)


def compile_players(seats: Sequence[Seat]) -> None:
    """Compile the players' kernels before connecting, since the game would not wait for the compiler."""
    roster = Roster(NavGraph.empty(), len(seats), CompositePlayer)
    for row, seat in enumerate(seats):
        roster.seat(row, seat.player, 0)
    roster.decide(np.zeros(0, np.int64))


def is_started_by_us(server: str) -> bool:
    """Return whether a server's name is `mock` or a game's folder, for which `reach` starts and stops a server."""
    if "://" in server or not server:
        return False
    # A name without a slash could be a host's, so it counts as a folder only if it has a System folder in it.
    return is_mock(server) or any(sign in server for sign in "/\\~") or entry(Path(server), "System") is not None


def require_served(mode: ModeName, advice: str = "") -> None:
    """Raise `BadInput` for a game that only the simulator has, with `advice` appended to the message."""
    try:
        MODES[mode].server_game_type()
    except Refused as refusal:
        raise BadInput(f"{refusal}{advice}") from None


def reach(
    server: ServerName,
    maps: Sequence[str | os.PathLike[str] | None],
    cleanup: ExitStack,
    mock_delay: float = 0.0,
    session: SessionSettings | None = None,
    mode: ModeName = DEATHMATCH,
) -> Address:
    """Return the address of the server that a user named, starting the server first if necessary.

    Args:
        server: An address, or `mock` or a game's folder to start a server.
        maps: The maps for a server that is started. It starts on the first.
        cleanup: The stack that will stop a server that is started.
        mock_delay: The game seconds by which a mock server delays orders.
        session: The rules and speed for a server that is started, or None for the game's usual ones.
        mode: The game for a server that is started.

    Raises:
        BadInput: If the name is none of the three, or the folder lacks the game or a map.
        NeatbotsError: If a server fails to start.
    """
    server = server_text(server)
    session = session or usual_session(mode)
    rules: dict[str, Any] = {"mode": mode, "weapon_stay": session.weapon_stay, "friendly_fire": session.friendly_fire}
    if is_mock(server):
        settings = MockSettings(served_maps(maps, mode), port=0, lockstep=True, order_delay=mock_delay, **rules)
        return cleanup.enter_context(mock_child(settings))
    if is_started_by_us(server):
        game = find_installation(Path(server))
        # This checks every map.
        names = [game.find_map(os.fspath(name) if name else None, mode) for name in maps or [None]]
        launched = GameServer(game, LaunchSettings(map=names[0], game_speed=session.game_speed, **rules))
        cleanup.callback(launched.close)
        log.info(
            "The server is at %s. People can join it in the game with: %s", launched.address, launched.join_command
        )
        return launched.address
    return with_password(_address_of(server))


def check_name(server: ServerName) -> None:
    """Raise `BadInput` unless a server's name is an address, `mock` or a folder."""
    if not is_started_by_us(text := server_text(server)):
        _address_of(text)


def _address_of(server: str) -> Address:
    try:
        return Address.parse(server)
    except ValueError as error:
        raise BadInput(f"{error}, or the game's folder, or mock") from None


class ServerArena:
    """An arena of one or more servers, each of which plays one match at a time.

    The constructor connects to the servers, after starting any that `reach` starts. Its arguments are as for
    `open_arena`.
    """

    simulated = False

    def __init__(
        self,
        servers: Sequence[ServerName],
        maps: Sequence[str | None],
        session: SessionSettings,
        mock_delay: float = 0.0,
        timeouts: Timeouts = USUAL_TIMEOUTS,
        mode: ModeName = DEATHMATCH,
        on_match: Callable[[], None] = lambda: None,
    ) -> None:
        self._on_match = on_match
        names = [server_text(server) for server in servers]
        with ExitStack() as cleanup:
            addresses = [reach(name, maps, cleanup, mock_delay, session, mode) for name in names]
            if len(set(addresses)) < len(addresses):
                raise BadInput("a server is given twice, but can play only one match at a time")
            reactor = reactor_thread.get_reactor()
            shared = (CompositePlayer, session.reset, session.game_speed, timeouts)
            controllers = [
                ServerController(reactor, address, *shared, LimitNoteFiles(address), disposable=is_started_by_us(name))
                for name, address in zip(names, addresses)
            ]
            self._pool = ServerPool(reactor, controllers)
            cleanup.callback(lambda: reactor_thread.run(self._pool.close()))
            self._first = reactor_thread.run(self._pool.connect())
            self._default_map = self._first.level
            self._has_mock = any(map(is_mock, names))
            self._cleanup = cleanup.pop_all()

    def find_map(self, name: str | None) -> str:
        """Return the server's name for a map, or for the map that it was first on if `name` is None."""
        if name and self._has_mock:  # A map file's name need not be that of the level in it.
            level = load_level(name)
            if warning := cut_off_warning(level):
                warn_once(warning)
            name = level.name
        return self._first.find_map(name or self._default_map)

    @property
    def address(self) -> Address:
        """The address of the first server that answered."""
        return self._first.address

    @property
    def mode(self) -> ModeName:
        """The game that that server runs."""
        return self._first.mode

    def go_to(self, map_name: str, *, lift_limits: bool = False) -> None:
        """Put that server on a map until the arena is closed. With `lift_limits`, no limit can move it on."""
        reactor_thread.run(self._first.go_to(map_name, lift_limits=lift_limits))

    def open(self, match: Match) -> Session:
        """Start one match on whichever server accepts it first."""
        compile_players(match.seats)
        return _BlockingSession(reactor_thread.run(self._pool.open(match)))

    def play(self, matches: Sequence[Match]) -> Iterator[tuple[int, Result]]:
        """Share matches out among the servers, and yield each one's index with its result as it ends."""
        if not matches:
            return
        compile_players(matches[0].seats)
        news: queue.SimpleQueue[tuple[int, Result] | Failure | None] = queue.SimpleQueue()
        cancel = reactor_thread.start(self._pool.play(matches, lambda *done: news.put(done)), news.put)
        try:
            while (item := reactor_thread.take(news)) is not None:
                if isinstance(item, Failure):
                    item.raiseException()
                self._on_match()
                yield item
        finally:
            cancel()

    def health(self) -> list[dict[str, Any]]:
        """Return each server's `address`, its `state`, and the numbers of matches `played` and `spoiled` on it."""
        return [dict(entry) for entry in self._pool.health.values()]

    def close(self) -> None:
        """Restore the servers that were already running, and stop those that this arena started."""
        self._cleanup.close()


class _BlockingSession:
    """Wraps a server's session for a caller outside the reactor's thread."""

    def __init__(self, session: ServerSession) -> None:
        self._session = session

    @property
    def percepts(self) -> Array:
        return reactor_thread.call(self._session.percepts.copy)

    def advance(self, seconds: float) -> None:
        reactor_thread.run(self._session.advance(seconds))

    def listen(self, listener: Callable[[Array, Array, Array], None]) -> None:
        """Register a listener, which will be called in the reactor's thread."""
        reactor_thread.call(self._session.listen, listener)

    def replace(self, seat: int, description: Description, seed: int) -> None:
        reactor_thread.call(self._session.replace, seat, description, seed)

    def result(self) -> Result:
        return self._session.result()

    def close(self) -> None:
        reactor_thread.run(self._session.close())
