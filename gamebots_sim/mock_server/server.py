"""The mock server: its ports, its clock, map changes and the end of a match."""

import math
from collections.abc import Callable, Sequence
from typing import Any

from gamebots_client.kernels.records import Array
from gamebots_client.kernels.rng import derive_seed
from gamebots_client.level.catalogue import TIME_DILATION
from gamebots_client.net.address import Address
from gamebots_client.play.match import PlayerFactory, Seat
from gamebots_client.play.modes import MODES
from gamebots_client.play.percepts import MAX_PLAYERS
from gamebots_client.protocol import commands, messages
from gamebots_sim import probes
from gamebots_sim.host.clock import Clock
from gamebots_sim.host.host import Control, Host, HostedPlayer
from gamebots_sim.maps.loading import load_level
from gamebots_sim.mock_server.connections.bot import MockBotConnection
from gamebots_sim.mock_server.connections.connection import MockConnection
from gamebots_sim.mock_server.connections.control import MockControlConnection
from gamebots_sim.mock_server.connections.observer import MockObserverConnection
from gamebots_sim.mock_server.ports import Ports
from gamebots_sim.mock_server.serialise import events
from gamebots_sim.mock_server.settings import MockSettings
from gamebots_sim.modes.ctf import require_bases
from gamebots_sim.state.game import EventKind
from gamebots_sim.state.rules import MAX_STEP

MOST_CONNECTIONS: dict[type[MockConnection], int] = {MockControlConnection: 10, MockObserverConnection: 16}
LOCKSTEP_TIMEOUT = 1.0  # A bot may take this many real seconds over a batch before the game goes on without it.


class MockServer:
    """A stand-in for a GameBots2004 server: the simulator behind the real protocol, on any Twisted reactor.

    Like a real server, it listens on three TCP ports, for bots, control connections and observers. Most programs should
    call `neatbots.mock_server` or `neatbots.serve`, which run the reactor for you. Use this class to run the server on
    a reactor of your own, and call its methods only from that reactor's thread.

    Call `start`, connect clients to `address`, and end with `stop`. The other methods are those by which the
    connections carry out their clients' commands.

    Args:
        reactor: The Twisted reactor that provides the sockets and the timers.
        settings: The maps, ports, limits and timing.
        natives: The factory of the `Player` that plays the native bots, which a control connection adds with ADDBOT,
            and the residents. With None, no such bot can join.
        residents: The seats of bots that the server plays itself, and that are in the game on every map.

    Attributes:
        reactor: The reactor that was given.
        settings: The settings that were given.
        levels: The levels that the server can play, by name.
        host: The current match. Each map change replaces it.
        ini: The `goal_score`, `time_limit` and `weapon_stay` that are in force. A control connection can change them,
            and they outlast a map change, as the values in a real server's ini file do.
        connections: The open connections of all kinds.
        tick_listeners: Functions that are called, with no arguments, after each engine tick.
        loads: How many times a map has been loaded, counting the first.
        clock: The timer that drives the engine ticks.
        game_speed: The speed that SETGAMESPEED has set. Each map starts at 1.
        paused: Whether the whole game is paused.
        bots_paused: Whether the bots are paused while game time goes on.
        has_ended: Whether the match has ended, and the server is waiting to load the next map.
        password: The password that new connections must give. It is empty if there is none.
        locked: The classes of connection that SETLOCK has told the server to refuse.
        seconds_played: How long the match has lasted, in the real seconds that it would take at `speed` 1. The time
            limit is compared with this.

    Raises:
        MapError: One of the maps cannot be found, read or played.
        Refused: The mode is a game that no real server has, such as Defend and Gather.
    """

    def __init__(
        self, reactor: Any, settings: MockSettings, natives: PlayerFactory | None = None, residents: Sequence[Seat] = ()
    ) -> None:
        self._game_type = MODES[settings.mode].server_game_type()
        self.reactor, self.settings, self._natives, self._residents = reactor, settings, natives, residents
        self.levels = {level.name: level for level in map(load_level, settings.maps)}
        if MODES[settings.mode].has_flags:  # A level without bases would otherwise fail at a change of map.
            for level in self.levels.values():
                require_bases(level)
        self.ini = {name: getattr(settings, name) for name in ("goal_score", "time_limit", "weapon_stay")}
        self.connections: list[MockConnection] = []
        self.tick_listeners: list[Callable[[], None]] = []
        self.loads = 0
        self._ports = Ports(self)
        self.clock = Clock(reactor, settings.tick / TIME_DILATION / settings.speed, self._tick, self._lockstep_wait)
        self._next_level: Any = None
        self._load(next(iter(self.levels)))

    @property
    def address(self) -> Address:
        """Where clients connect: the host, the three ports and the password.

        Read it after `start`, since free ports are chosen only then.
        """
        return self._ports.address

    def _load(self, name: str) -> None:
        seed = derive_seed(self.settings.seed + self.loads, "game")
        self.host = Host(self.levels[name], seed, self._natives, self.settings.mode)
        self.host.game["friendly_fire"] = min(self.settings.friendly_fire, 1.0)
        self.host.game["weapon_stay"] = self.ini["weapon_stay"]
        self.host.listeners.append(self._tell_events)
        for seat in self._residents:
            self.host.join(seat, Control.PLAYER)
        self.loads += 1
        self.game_speed = 1.0
        self.paused = self.bots_paused = self.has_ended = False
        self.password = self.settings.password
        self.locked: set[type[MockConnection]] = set()
        self.seconds_played = 0.0

    def start(self) -> None:
        """Open the ports and start the clock.

        Raises:
            GameBotsError: A port cannot be opened, for example because it is in use.
        """
        self._ports.open()
        self.clock.start()

    def stop(self) -> None:
        """Close the ports, stop the clock, cancel any pending map change, and drop every client."""
        self._ports.close()
        self.clock.stop()
        self._cancel_next_level()
        for connection in list(self.connections):
            connection.drop()

    def _is_running(self) -> bool:
        """Return whether game time is passing."""
        is_idle = self.settings.on_demand and not any(connection.subscribed for connection in self.connections)
        return not (self.paused or self.has_ended or is_idle)

    def _is_in_lockstep(self) -> bool:
        if self.settings.on_demand:
            return self._is_running() and all(bot.answers_batches for bot in self.bots())
        return self.settings.lockstep and self._is_running()

    def _lockstep_wait(self) -> float | None:
        """Return the real seconds until the next engine tick in lockstep, or None to keep the clock's usual pace.

        In lockstep the next tick comes as soon as every batch has been answered.
        """
        if not self._is_in_lockstep() or not self.bots():
            return None
        if not any(bot.owes_answer for bot in self.bots()):
            return 0.0
        return None if self.settings.on_demand else LOCKSTEP_TIMEOUT

    def _waits_for_answers(self) -> bool:
        """Return whether to skip this engine tick, because a bot has yet to answer its batch.

        The wait is counted in skipped ticks and not in seconds, because a bot in this process also blocks the server
        while it thinks.
        """
        awaited = [bot for bot in self.bots() if bot.owes_answer and bot.waits_left]
        for bot in awaited:
            bot.waits_left -= 1
        return bool(awaited)

    def note_answer(self) -> None:
        """Run the next engine tick at once, if the game is in lockstep and every bot has answered its batch."""
        if self._is_in_lockstep() and not any(bot.owes_answer for bot in self.bots()):
            self.clock.hurry()

    def _tick(self) -> None:
        if self.settings.on_demand and self._waits_for_answers():
            self.clock.start()  # The time that was lost is not made up.
            return
        seconds = self.settings.tick * self.game_speed
        self.host.game["engine_tick"] = seconds if self.settings.drops_shots else 0.0
        for bot in self.bots():
            if bot.owes_answer:
                bot.owes_answer = bot.answers_batches = False
        if self._is_running():
            self.host.step(seconds, ask_players=not self.bots_paused)
            self.seconds_played += self.settings.tick / TIME_DILATION
            self._check_limits()
        for connection in list(self.connections):
            if isinstance(connection, MockControlConnection) or self._is_running():
                connection.tick(seconds)
            connection.flush()
        for listener in self.tick_listeners:
            listener()

    def _tell_events(self, happened: Array) -> None:
        by_slot = {bot.member.slot: bot for bot in self.bots() if bot.member}
        observers = [connection for connection in self.connections if isinstance(connection, MockObserverConnection)]
        for event in happened:
            for slot, message in events.tell(self.host, event, translocator=self.settings.translocator):
                for connection in (by_slot.get(slot), *[one for one in observers if one.follows(slot)]):
                    if connection:
                        connection.send(message)
            if event["kind"] == EventKind.SPAWN and event["slot"] in by_slot:
                by_slot[event["slot"]].note_spawn()

    def bots(self) -> list[MockBotConnection]:
        """Return the bot connections that have sent INIT and joined the game."""
        return [one for one in self.connections if isinstance(one, MockBotConnection) and one.member]

    def controls(self) -> list[MockControlConnection]:
        """Return the control connections that have subscribed to broadcasts, for example by sending READY."""
        return [one for one in self.connections if isinstance(one, MockControlConnection) and one.subscribed]

    def connection_of(self, player_id: str) -> MockBotConnection | None:
        """Find a remote bot's connection.

        Args:
            player_id: The bot's id in the protocol.

        Returns:
            The connection, or None if no remote bot has that id.
        """
        return next((bot for bot in self.bots() if bot.member and bot.member.id == player_id), None)

    def broadcast(self, *lines: object) -> None:
        """Queue messages for every connection that has subscribed to broadcasts.

        Args:
            *lines: The messages, as message objects or as lines of text.
        """
        for connection in self.connections:
            if connection.subscribed:
                connection.send(*lines)

    def admit(self, connection: MockConnection) -> bool:
        """Register a new connection, unless its port is locked or has as many connections as it may.

        Args:
            connection: The connection that has just been made.

        Returns:
            Whether the connection was accepted.
        """
        kind = type(connection)
        present = sum(type(other) is kind for other in self.connections)
        if kind in self.locked or present >= MOST_CONNECTIONS.get(kind, self.settings.max_bots):
            return False
        self.connections.append(connection)
        return True

    def release(self, connection: MockConnection) -> None:
        """Forget a connection, and remove its bot from the game if it has one.

        Args:
            connection: The connection that has closed.
        """
        if connection in self.connections:
            self.connections.remove(connection)
            if isinstance(connection, MockBotConnection) and connection.member:
                self.remove_player(connection.member)
                self.note_answer()

    def add_player(self, seat: Seat, control: Control | None = None) -> HostedPlayer | None:
        """Add a player to the match, and announce it to the clients.

        Args:
            seat: The player's name, skill and team.
            control: Who steers the player. With None, a native bot plays itself and any other waits for orders.

        Returns:
            The player. None if the match is full, or if the server would have to play it and has no `natives`.
        """
        if member := self.host.join(seat, control):
            self.broadcast(messages.Joined(id=member.id, name=member.name))
        return member

    def remove_player(self, member: HostedPlayer) -> None:
        """Remove a player from the match, and announce that to the clients.

        Args:
            member: The player, as `add_player` returned it.
        """
        self.host.leave(member)
        self.broadcast(messages.Left(id=member.id, name=member.name))

    def game_info(self) -> messages.GameInfo:
        """Return the NFO message, which gives the game type, the level, the limits and whether the game is paused."""
        goal, minutes = self.ini["goal_score"], self.ini["time_limit"]
        limits = {"frag_limit": goal, "time_limit": minutes}
        if MODES[self.settings.mode].has_teams:
            left = max(math.ceil(60 * minutes - self.seconds_played), 0)
            limits = {"goal_team_score": goal, "time_limit": left, "max_teams": 2, "max_team_size": MAX_PLAYERS}
        bases = {}
        if MODES[self.settings.mode].has_flags:
            red, blue = self.host.game["contest"]["team_flags"]["base_location"].tolist()
            bases = {"red_base_location": red, "blue_base_location": blue}
        return messages.GameInfo(
            gametype=self._game_type,
            weapon_stay=self.ini["weapon_stay"],
            game_paused=self.paused,
            bots_paused=self.bots_paused,
            level=self.host.level.name,
            **limits,
            **bases,
        )

    def pause(self, command: commands.Pause) -> None:
        """Pause or resume the whole game or only its bots, and announce any change to the clients.

        Args:
            command: The PAUSE command. A field that it leaves out keeps its current value.
        """
        before = self.paused, self.bots_paused
        self.paused = command.pause_all if command.has("pause_all") else self.paused
        self.bots_paused = command.pause_bots if command.has("pause_bots") else self.bots_paused
        if before != (self.paused, self.bots_paused):
            news = messages.Paused() if self.paused or self.bots_paused else messages.Resumed()
            self.broadcast(news, self.game_info())
        if self.bots_paused and not before[1]:
            self.host.freeze()

    def restart(self) -> None:
        """Start the match again on the same map: kill and respawn everybody, and reset the scores, items and time."""
        self.broadcast(messages.GameRestart(started=True))
        for slot in self.host.members:
            probes.execute(self.host.game, slot)
        self.host.deliver_events()
        probes.restart(self.host.game)
        self.host.step(MAX_STEP, ask_players=False)
        self.seconds_played = 0.0
        self.broadcast(messages.GameRestart(finished=True))

    def _check_limits(self) -> None:
        """End the match if the goal score or the time limit has been reached.

        If the leaders are tied, play goes on, but the ports close so that nobody else can join.
        """
        if not self.ini["goal_score"] and not self.ini["time_limit"]:
            return
        scores = sorted(self.host.rules.standings(self.host.game), reverse=True) or [0]
        reached = 0 < self.ini["goal_score"] <= scores[0] or 0 < 60 * self.ini["time_limit"] <= self.seconds_played
        if not reached or self._next_level is not None:
            return
        self._ports.close()
        if scores[1:2] != scores[:1]:
            self.has_ended = True
            for bot in self.bots():
                bot.send(messages.Finished())
            names = list(self.levels)
            following = names[(names.index(self.host.level.name) + 1) % len(names)]
            self._later(self.settings.end_pause, self._unload, following)

    def change_map(self, name: str) -> None:
        """Begin a change of map, in the steps that a real server takes.

        The ports close and the clients are told. The old level runs on for `travel_pause`, and then all connections are
        dropped. After `load_time` more, the ports open again on the new level.

        Args:
            name: One of the keys of `levels`. Any other name is ignored, and so is a call during a map change.
        """
        if name not in self.levels or self.host.game["peaceful"]:
            return
        self._ports.close()
        self.host.game["peaceful"] = True
        controls = [one for one in self.connections if isinstance(one, MockControlConnection)]
        for connection in (*self.bots(), *controls):
            connection.send(messages.MapChange(map_name=name), messages.Finished())
            connection.flush()
        self._later(self.settings.travel_pause, self._unload, name)

    def _later(self, seconds: float, action: Callable[[str], None], name: str) -> None:
        self._cancel_next_level()
        self._next_level = self.reactor.callLater(seconds / self.settings.speed, action, name)

    def _cancel_next_level(self) -> None:
        if self._next_level is not None and self._next_level.active():
            self._next_level.cancel()
        self._next_level = None

    def _unload(self, name: str) -> None:
        self.stop()
        self._later(self.settings.load_time, self._reopen, name)

    def _reopen(self, name: str) -> None:
        self._next_level = None
        self._load(name)
        self.start()
