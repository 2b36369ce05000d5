"""Plays matches on a GameBots2004 server: resets the map, spawns a bot per seat, keeps time and returns the tallies.

`ServerController` manages one server over many matches, and opens a `ServerSession` for each. Both run in the thread of
Twisted's reactor. `neatbots/arenas/server.py` wraps them for blocking code.
"""

import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any, Literal

from twisted.internet.task import deferLater

from gamebots_client.documents.problems import suggest
from gamebots_client.errors import ConnectionLost, GameBotsError, Refused, TimedOut, Unreachable, WrongPort
from gamebots_client.kernels.records import Array
from gamebots_client.net.address import Address
from gamebots_client.net.batch_rate import BatchRate
from gamebots_client.net.bot_group import BotGroup
from gamebots_client.net.connection import USUAL_TIMEOUTS, Timeouts
from gamebots_client.net.control import OLDEST_LEVEL, ControlConnection, ServerScores
from gamebots_client.net.moved_ports import find_moved_ports
from gamebots_client.net.server_changes import LimitNotes, ServerChanges
from gamebots_client.play.guards import warn_once
from gamebots_client.play.match import Description, Match, PlayerFactory, Result
from gamebots_client.play.modes import BLUE, DEATHMATCH, MODES, RED, mode_of, names_meant_by
from gamebots_client.play.tallies import new_tallies
from gamebots_client.protocol import commands, messages

log = logging.getLogger(__name__)

Reset = Literal["changemap", "restart"]

# While a server loads a map, the pause between attempts to connect grows from the first to the second, in real seconds.
FIRST_RETRY, LAST_RETRY = 0.05, 1.0
USUAL_MAP_CHANGE = 20.0  # The real seconds after which a map change is overdue.
LONGEST_MATCH = 4 * OLDEST_LEVEL  # A longer match, in game seconds, gets a warning about the server's clock.


class ServerSession:
    """One match on a server. The game goes on between calls, since a server does not wait for its clients."""

    def __init__(self, match: Match, control: ControlConnection, group: BotGroup) -> None:
        self.match, self.group, self._control = match, group, control
        self.natives: dict[int, str] = {}  # The server's id of each native bot, by its seat.
        self._remote = [seat for seat, taken in enumerate(match.seats) if not taken.native]
        # Only native bots can score between the game's reset and the match's start.
        self._first_scores = ServerScores()
        self._start = self._elapsed = 0.0
        self.on_advanced: Callable[[], None] = lambda: None
        self._result = Result(new_tallies(len(match.seats)), 1)

    async def start(self, restart: bool, vision_time: float | None) -> None:
        """Add the native bots, connect ours, and start counting.

        Args:
            restart: Whether to restart the game once everybody has joined.
            vision_time: The VisionTime to request for our bots, or None for the server's default.
        """
        for seat, taken in enumerate(self.match.seats):
            if taken.native:
                self.natives[seat] = await self._control.add_native(taken.name, taken.skill, taken.team)
        await self.group.join(self.match.seats, self.match.seed, vision_time, self._remote)
        if self.match.conditions.weapon_stay and not self.group.info.game.weapon_stay:
            warn_once(
                f"session.weapon_stay is on, but {self._control.address} has it off; add ?WeaponStay=True to its URL"
            )
        if restart:
            await self._control.restart()
        if self.natives:
            self._first_scores = await self._control.read_scores()
        self._control.listeners.append(self._watch)
        self.group.roster.start_counting()
        self.group.playing = True
        self._start = self.group.time

    def _watch(self, message: messages.Message) -> None:
        if isinstance(message, messages.Left) and message.id in self.natives.values():
            self.group.fail(ConnectionLost(f"{self._control.address} removed a native bot during the match"))
        elif isinstance(message, messages.GameRestart):
            self.group.fail(ConnectionLost(f"someone restarted the game on {self._control.address} during the match"))

    @property
    def percepts(self) -> Array:
        """Each seat's latest percept. A native bot's row stays blank, since a server does not report what it sees."""
        return self.group.roster.percepts

    def listen(self, listener: Callable[[Array, Array, Array], None]) -> None:
        """Have `listener` called with the percepts, the orders and the deciding rows, after each decision."""
        self.group.roster.listeners.append(listener)

    def replace(self, seat: int, description: Description, seed: int) -> None:
        """Hand a seat to another player, which must have the same needs.

        Raises:
            ValueError: If the seat is a native bot's, or does not exist.
        """
        if seat not in self._remote:
            raise ValueError(f"seat {seat} is not one of our bots, so it cannot be handed to another player")
        self.group.roster.seat(seat, description, seed)

    async def advance(self, seconds: float) -> None:
        """Wait for this many more game seconds of the match, or until its end, and then update the result."""
        self._elapsed = min(self._elapsed + seconds, self.match.seconds)
        await self.group.wait_until(self._start + self._elapsed)
        self.on_advanced()
        tallies = self.group.roster.tallies.copy()
        teams = self.match.teams
        scores = await self._control.read_scores() if self.natives or teams else ServerScores()
        for seat, native in self.natives.items():
            tallies["score"][seat], tallies["deaths"][seat] = self._gains(scores, native)
        result = Result(tallies, len(self.group.roster.graph.points), self.group.late_ticks)
        if teams:
            result = result.with_teams(teams, [self._team_score(scores, result, team) for team in (RED, BLUE)])
        self._result = result

    def _gains(self, scores: ServerScores, player_id: str) -> tuple[int, int]:
        """Return the points and the deaths of a player since the match began, by the server's count."""
        now = scores.players.get(player_id, messages.Score())
        first = self._first_scores.players.get(player_id, messages.Score())
        return now.score - first.score, now.deaths - first.deaths

    def _team_score(self, scores: ServerScores, result: Result, team: int) -> int:
        """Return the score that the server gives a team for this match.

        The server's scores are read a moment after the tallies are copied, and a frag may happen in between. So if the
        server's figures show that the team's score is simply the sum of its seats' scores, the sum is taken from the
        tallies, which stop exactly at the match's end.
        """
        score = scores.teams.get(team, 0) - self._first_scores.teams.get(team, 0)
        if MODES[self.match.mode].has_flags:  # The score counts captures, and could equal that sum only by chance.
            return score
        ids = self.group.ids | self.natives
        seats = [seat for seat, own in enumerate(self.match.teams) if own == team]
        if score == sum(self._gains(scores, ids[seat])[0] for seat in seats):
            return int(result.tallies["score"][seats].sum())
        return score

    def result(self) -> Result:
        """Return the result as of the end of the last `advance`."""
        return self._result

    async def close(self) -> None:
        """Remove the native bots and ours from the game."""
        if self._watch in self._control.listeners:
            self._control.listeners.remove(self._watch)
        self._control.send(*[commands.Kick(id=native) for native in self.natives.values()])
        self.natives = {}
        await self.group.leave()


@dataclass(eq=False)
class ServerController:
    """Plays matches on one server, and on `close` leaves the server as it was found.

    Args:
        reactor: Twisted's reactor.
        address: The server.
        players: Builds the player that decides for our bots, once for each match.
        reset: How the game is reset before a match: "changemap" reloads the map, and "restart" only restarts the match
            when it can.
        game_speed: The speed to run the game at. It is lowered if the server cannot keep up.
        timeouts: How long to wait for the server.
        notes: Where to store the server's own limits in case this process is killed, or None not to store them.
        disposable: Whether the server ends with its caller, so that nothing needs to be restored.
    """

    reactor: Any
    address: Address
    players: PlayerFactory
    reset: Reset = "changemap"
    game_speed: float = 1.0
    timeouts: Timeouts = USUAL_TIMEOUTS
    notes: LimitNotes | None = None
    disposable: bool = False

    def __post_init__(self) -> None:
        self.level = ""
        self.maps: list[str] = []
        self.mode = DEATHMATCH  # The server's game, once it has been connected to.
        self._pace = BatchRate(self.game_speed)
        self._control: ControlConnection | None = None
        self._session: ServerSession | None = None
        self._changes = ServerChanges(self.notes)
        self._unprepared: messages.GameInfo | None = None  # The game as a handshake gave it, until `_prepare` runs.
        self._loading: tuple[str, float] | None = None  # The map that is loading, and when it was requested.
        self._stray_natives: list[str] = []  # Native bots that could not be kicked when the connection was lost.

    async def connect(self) -> ControlConnection:
        """Return the control connection, opening it if necessary. This changes none of the server's settings."""
        if self._control is not None and self._control.lost is None:
            return self._control
        self._control = control = await ControlConnection.open(self.reactor, self.address, self.timeouts)
        try:
            game = (await control.handshake()).game
            self.maps = await control.list_maps()
        except BaseException:
            control.abort()
            raise
        self.level = game.level
        self.mode = mode_of(game.gametype).name
        self._unprepared = game
        while self._stray_natives:
            control.send(commands.Kick(id=self._stray_natives.pop()))
        control.listeners.append(lambda message: control.abort() if type(message) is messages.Finished else None)
        return control

    def find_map(self, name: str | None) -> str:
        """Return the server's own spelling of a map's name, which CHANGEMAP requires. None means the present map.

        Raises:
            Refused: If the server has no such map.
        """
        name = name or self.level
        wanted = PurePath(name.replace("\\", "/")).name.lower().split(".")[0]
        for known in self.maps:
            if known.lower() in names_meant_by(wanted):
                return known
        raise Refused(f"{self.address} has no map {name!r}; {suggest(name, self.maps)}")

    async def open(self, match: Match) -> ServerSession:
        """Reset the game and start a match. Any session that is still open is closed first.

        Raises:
            Refused: If the server lacks the map or runs another game, or if every seat is a native bot.
            GameBotsError: If the server cannot be reached, or fails during the reset.
        """
        if all(seat.native for seat in match.seats):
            raise Refused("on a server a match needs a bot of ours, which keeps the time; these are all native bots")
        game_type = MODES[match.mode].server_game_type()
        await self._end_session()
        control = await self.connect()
        if match.mode != self.mode:
            raise Refused(
                f"{self.address} runs {MODES[self.mode].title}, and this is a match of {MODES[match.mode].title}. "
                f"Start the server with ?game=GameBots2004.{game_type}, or give `mode={self.mode}`"
            )
        name = self.find_map(match.map)
        if match.seconds > LONGEST_MATCH:
            warn_once("a server's clock loses precision in a match of over eight hours; lower session.seconds")
        await self._prepare(control)
        if not self._pace.is_tried:
            await self._try_speed(control, match)
        reloading = self.reset == "changemap" or name.lower() != self.level.lower()
        reloading = reloading or await control.read_clock() > OLDEST_LEVEL
        restarting = not reloading
        if reloading:
            control = await self._load(control, name)
            restarting = await self._prepare(control)  # Limits in the server's URL come back with each map.
        group = BotGroup(self.reactor, self.address, self.players, self.timeouts)
        self._session = ServerSession(match, control, group)
        self._session.on_advanced = lambda: self._pace.check_tick(group)
        self._set_speed(control)  # A map change forgets the speed.
        await self._session.start(restart=restarting, vision_time=self._pace.vision_time)
        return self._session

    async def go_to(self, map_name: str, *, lift_limits: bool) -> None:
        """Put the server on a map, without starting a match. `close` takes it back to its own.

        With `lift_limits`, no limit on score or time can move it on meanwhile.
        """
        control = await self.connect()
        name = self.find_map(map_name)
        if name.lower() != self.level.lower():
            await self._prepare(control)
            control = await self._load(control, name)
        if lift_limits and await self._prepare(control):
            await control.restart()

    async def _load(self, control: ControlConnection, name: str) -> ControlConnection:
        self._loading = (name, self.reactor.seconds())
        await control.change_map(name)
        return await self._reconnect(name)

    async def _prepare(self, control: ControlConnection) -> bool:
        """Resume a newly connected server and raise its limits. Return whether a limit had to be raised."""
        if self._unprepared is None:
            return False
        raised = await self._changes.prepare(control, self._unprepared)
        self._unprepared = None
        return raised

    def _set_speed(self, control: ControlConnection) -> None:
        if self._pace.speed != 1 or self._changes.speed_changed:
            self._changes.speed_changed = True
            control.send(commands.SetGameSpeed(speed=self._pace.speed))

    async def _try_speed(self, control: ControlConnection, match: Match) -> None:
        """Test the game speed with one bot, so that no match is scored at a speed at which weapons lose shots."""
        self._set_speed(control)
        group = BotGroup(self.reactor, self.address, self.players, self.timeouts)
        seat = next(seat for seat in match.seats if not seat.native)
        try:
            await group.join([seat], match.seed, self._pace.vision_time)
            group.playing = True
            await group.wait_until(group.time + self._pace.test_seconds)
        finally:
            await group.leave()
        self._pace.fit_speed(group)

    async def _try_connecting(self) -> ControlConnection | None:
        """Connect, or return None. A server that is overdue from a map change is also looked for on nearby ports."""
        try:
            return await self.connect()
        except (Unreachable, ConnectionLost, WrongPort) as fault:
            if self._loading is None:
                return None
            name, began = self._loading
            overdue = isinstance(fault, WrongPort) or self.reactor.seconds() - began > USUAL_MAP_CHANGE
            if overdue and (moved := await find_moved_ports(self.reactor, self.address, name, began)):
                log.warning("%s came back on other ports, and is now %s", self.address, moved)
                self.address = moved
            return None

    async def _reconnect(self, name: str) -> ControlConnection:
        began = self.reactor.seconds()
        pause = FIRST_RETRY
        while self.reactor.seconds() < began + self.timeouts.map_change:
            await deferLater(self.reactor, pause)
            pause = min(1.5 * pause, LAST_RETRY)
            if control := await self._try_connecting():
                if self.level.lower() == name.lower():
                    self._loading = None
                    return control
                control.abort()
        self._loading = None
        raise TimedOut(
            f"{self.address} was not back on {name} {self.timeouts.map_change:g} s after the map change; see its log"
        )

    async def play(self, match: Match) -> Result:
        """Play a whole match, and return its result.

        Raises:
            GameBotsError: If a fault spoils the match. The control connection is then closed, so that the next match
                starts afresh.
        """
        try:
            session = await self.open(match)
            await session.advance(match.seconds)
        except GameBotsError:
            await self._disconnect()
            raise
        await self._end_session()
        return session.result()

    async def _end_session(self) -> None:
        session, self._session = self._session, None
        if session is not None:
            self._pace.measure(session.group)
            if self._control is not None and self._control.lost is not None:
                self._stray_natives += session.natives.values()
            await session.close()

    async def _disconnect(self) -> None:
        await self._end_session()
        control, self._control = self._control, None
        if control is not None:
            await control.close()

    async def close(self) -> None:
        """Remove our bots and the native ones that we added, and restore the server's limits, speed, map and pause.

        If the server is loading a map, this waits for it. If it does not come back, a warning says what is left
        changed.
        """
        try:
            await self._end_session()
            if not self.disposable:
                await self._put_back()
        finally:
            await self._disconnect()

    async def _put_back(self) -> None:
        began = self.reactor.seconds()
        has_told = False
        while self._changes.are_pending:
            with suppress(GameBotsError):
                control = await self._try_connecting()
                if control and (first_map := await self._changes.put_back(control, self.maps)):
                    self._loading = (first_map, self.reactor.seconds())
            if not self._changes.are_pending:
                return
            longest = self.timeouts.map_change if self._loading else min(USUAL_MAP_CHANGE, self.timeouts.map_change)
            if self.reactor.seconds() > began + longest:
                self._warn_of_changes_left()
                return
            if not has_told:
                has_told = True
                log.info("Waiting for %s, to put its settings back. Ctrl-C stops waiting.", self.address)
            await deferLater(self.reactor, LAST_RETRY)

    def _warn_of_changes_left(self) -> None:
        limits = self._changes.limits
        if any(limits):
            advice = f"It should end a match at {limits.in_words(self.mode)}"
            log.warning("%s does not answer, so its limits are still raised. %s", self.address, advice)
        else:
            log.warning("%s does not answer, so it may be left on another map or at another speed", self.address)
