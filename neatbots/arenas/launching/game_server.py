"""Starts a server of the real game, with its URL, ports and passwords, and restarts it if it dies."""

import logging
import os
import re
import secrets
import threading
import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from typing import Any

from gamebots_client.errors import GameBotsError
from gamebots_client.net import reactor_thread
from gamebots_client.net.address import DEFAULT_PORT, Address
from gamebots_client.net.control import OLDEST_LEVEL, ControlConnection
from gamebots_client.net.passwords import PASSWORD_VARIABLE, noting_password
from gamebots_client.play.modes import DEATHMATCH, MODES, ModeName
from neatbots.arenas.launching.free_ports import LOOPBACK, find_free_ports
from neatbots.arenas.launching.game_ini import server_ini, temporary_ini
from neatbots.arenas.launching.installation import Installation
from neatbots.arenas.launching.process import PortNumbers, ServerProcess
from neatbots.errors import BadInput, NeatbotsError

log = logging.getLogger(__name__)

START_SECONDS = 180.0
RESTART_PAUSES = (0.5, 2.0, 5.0, 15.0)  # The seconds before each restart in a row. After the last, we give up.
STEADY_SECONDS = 60.0  # A server that has run for this long has its count of deaths reset.
CLOCK_CHECK_SECONDS = 600.0
# A level's clock loses precision with age. Training reloads an old level between matches, and this module reloads one
# that still reaches this many game seconds.
RELOAD_AGE = 5 * OLDEST_LEVEL


@dataclass(frozen=True, kw_only=True)
class LaunchSettings:
    """How a real server is started.

    Attributes:
        map: The first map, or None for the usual one.
        port: The bot port to try first. If it is taken, higher ones are tried.
        password: Whether the three GameBots ports ask for a password.
        weapon_stay: Whether weapons stay in place when they are picked up.
        mode: The game.
        friendly_fire: The multiplier of damage to teammates, in a team game.
        game_speed: The speed at which the game will be run. The tick rate is raised to suit it.
        public: Whether to leave it to the game's own settings whether the server is listed and who may join.
        network: Whether other machines may reach the server even when GameBots has no password.
    """

    map: str | None = None
    port: int = DEFAULT_PORT
    password: bool = True
    weapon_stay: bool = False
    mode: ModeName = DEATHMATCH
    friendly_fire: float = 0.0
    game_speed: float = 1.0
    public: bool = False
    network: bool = False

    @property
    def is_local(self) -> bool:
        """Whether the server listens on this machine only, which keeps a control port with no password private."""
        return not (self.password or self.network or self.public)


def choose_password() -> str:
    """Return the password in NEATBOTS_PASSWORD, or else a random one.

    Raises:
        BadInput: If it has characters that cannot go into the server's URL, whose syntax has no escaping.
    """
    password = os.environ.get(PASSWORD_VARIABLE) or secrets.token_hex(12)
    if not re.fullmatch(r"[\w-]+", password, re.ASCII):
        raise BadInput(f"{PASSWORD_VARIABLE} goes into the server's URL, so it takes only A to Z, digits, - and _")
    return password


class GameServer:
    """Starts a server of the real game, waits until it is ready, and keeps it running until `close`.

    Attributes:
        map: The map that it starts on.
        address: Where GameBots listens, with the password. It is updated if the server moves to other ports.
        players_port: The UDP port by which people join.
        failure: The error if the server kept dying and is not being restarted, and otherwise None.
    """

    def __init__(self, game: Installation, settings: LaunchSettings) -> None:
        self.map = game.find_map(settings.map, settings.mode)
        log.info("Starting %s on %s.", game.program, self.map)
        self.failure: NeatbotsError | None = None
        self._game, self._settings = game, settings
        self._password = choose_password() if settings.password else ""
        # People who join are given this password, so it must differ from the one that opens the control port. The game
        # accepts up to 16 characters.
        self._game_password = "" if settings.public else secrets.token_hex(6)
        ini = server_ini(game, self._game_password, settings.game_speed)
        port, self.players_port = find_free_ports(settings.port)
        self.address = Address(LOOPBACK, port, port + 1, port + 2, self._password)
        self._cleanup = ExitStack()
        self._noted_ports: set[int] = set()
        self._closing = threading.Event()
        self._watcher = threading.Thread(target=self._watch, daemon=True)
        try:
            self._note_password()  # This also keeps other launches off these ports.
            self._ini = self._cleanup.enter_context(temporary_ini(game, port, ini))
            self._process = self._spawn()
            self._cleanup.callback(lambda: self._process.stop())
            self._process.wait_until_ready(START_SECONDS, self._closing)
            self._watcher.start()
        except BaseException:
            self.close()
            raise

    def __repr__(self) -> str:
        return f"<GameServer on {self.map} at {self.address}>"

    @property
    def join_command(self) -> str:
        """The command that a person types in the game's console to join this server."""
        command = f"open {LOOPBACK}:{self.players_port}"
        if self._game_password:
            command += f"?Password={self._game_password}"
        return command

    def _url(self) -> str:
        address = self.address
        options = {
            "game": f"GameBots2004.{MODES[self._settings.mode].server_game_type()}",
            "MaxPlayers": 32,
            "GoalScore": 0,
            "TimeLimit": 0,
            "BotServerPort": address.port,
            "ControlServerPort": address.control_port or address.port + 1,
            "ObservingServerPort": address.observer_port or address.port + 2,
            "WeaponStay": self._settings.weapon_stay,
        }
        if self._game_password:
            options["GameStats"] = False
            options["GamePassword"] = self._game_password
        if self._password:
            options["Password"] = self._password
        if MODES[self._settings.mode].has_teams:
            options["FriendlyFireScale"] = self._settings.friendly_fire
        if MODES[self._settings.mode].has_flags:  # People and native bots could use it, and a remote bot cannot.
            options["Translocator"] = False
        return "?".join([self.map, *[f"{name}={value}" for name, value in options.items()]])

    def _spawn(self) -> ServerProcess:
        switches = [f"-port={self.players_port}", f"-ini={self._ini.name}", *self._game.switches]
        if self._settings.is_local:
            switches.append(f"-multihome={LOOPBACK}")
        command = [str(self._game.program), "server", self._url(), *switches]
        return ServerProcess(command, self._game.base, [self._password, self._game_password], self._take_ports)

    def _take_ports(self, ports: PortNumbers) -> None:
        before = self.address
        self.address = Address(LOOPBACK, *ports, self._password)
        if self._watcher.is_alive() and self.address != before:
            log.warning("the server at %s has moved to %s", before, self.address)
        self._note_password()

    def _note_password(self) -> None:
        if self.address.port not in self._noted_ports:
            self._cleanup.enter_context(noting_password(self.address.port, self._password))
            self._noted_ports.add(self.address.port)

    def _watch(self) -> None:
        deaths = 0
        started_at = checked_at = time.monotonic()
        while not self._closing.wait(0.2):
            if self._process.status is None:
                if time.monotonic() - checked_at > CLOCK_CHECK_SECONDS:
                    checked_at = time.monotonic()
                    reactor_thread.start(reload_if_old(reactor_thread.get_reactor(), self.address), lambda _: None)
                continue
            self._process.stop()
            if time.monotonic() - started_at > STEADY_SECONDS:
                deaths = 0
            if deaths == len(RESTART_PAUSES):
                self.failure = NeatbotsError(f"the server at {self.address} keeps dying. {self._process.log_tail()}")
                return
            status = self._process.status
            log.warning("the server at %s ended with status %s, and is started again", self.address, status)
            if self._closing.wait(RESTART_PAUSES[deaths]):
                return
            deaths += 1
            self._process = self._spawn()
            with suppress(NeatbotsError):  # A failed start counts as a death in the next round of the loop.
                self._process.wait_until_ready(START_SECONDS, self._closing)
            started_at = time.monotonic()

    def close(self) -> None:
        """Stop the server, delete its temporary ini and its password file, and restore the mod's ini."""
        self._closing.set()
        with self._cleanup:
            if self._watcher.is_alive():
                self._watcher.join()


async def reload_if_old(reactor: Any, address: Address) -> None:
    """Reload the map if the level has run for so long that its clock has lost precision.

    Errors are ignored, since the caller tries again later.
    """
    with suppress(GameBotsError):
        async with await ControlConnection.open(reactor, address) as control:
            level = (await control.handshake()).game.level.lower()
            if await control.read_clock() <= RELOAD_AGE:
                return
            spellings = {name.lower(): name for name in await control.list_maps()}
            if name := spellings.get(level):
                log.info("Reloading %s on %s, since the level's clock has lost precision with age.", name, address)
                await control.change_map(name)
