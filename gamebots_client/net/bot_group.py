"""Several bots on one server, driven by one player. Each acts on its own batch, and none waits for another."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
from twisted.internet.defer import Deferred

from gamebots_client.errors import ConnectionLost, ServerFull, TimedOut
from gamebots_client.kernels.rng import derive_seed
from gamebots_client.level.catalogue import BATCH_PERIOD, PICKUP_NAMES
from gamebots_client.net.address import Address
from gamebots_client.net.bot import BotConnection
from gamebots_client.net.connection import USUAL_TIMEOUTS, Timeouts, run_all
from gamebots_client.play.match import PlayerFactory, Seat
from gamebots_client.play.modes import BLUE, NO_TEAM, RED, mode_of
from gamebots_client.play.order_writer import write_order
from gamebots_client.play.roster import Roster
from gamebots_client.protocol import commands, messages
from gamebots_client.world.level_info import LevelInfo
from gamebots_client.world.view import WorldView

AT_ONCE = 4  # This many bots connect at once, since the server's listen backlog is 5.
MAX_UNANSWERED = 64  # The most PINGs per bot that are remembered while their PONGs are awaited.
LONGEST_SILENCE = 4.0  # A living bot that gets no batch for this many game seconds spoils the match.
SCORE_LIFE = 4.0  # A player whose score has not been reported for this many game seconds has left.
WATCHED = {messages.Score, messages.BatchEnd, messages.Pong, messages.GameInfo, messages.MapChange, messages.Finished}


@dataclass(eq=False)
class _ConnectedBot:
    row: int
    connection: BotConnection
    view: WorldView
    heard_at: float = math.inf
    # The game time of each answered batch whose PONG has not arrived yet.
    pinged: deque[float] = field(default_factory=lambda: deque(maxlen=MAX_UNANSWERED))


@dataclass(eq=False)
class BotGroup:
    """Connects a bot for each seat, and answers each bot's batches with the player's orders.

    Every answer ends in a PING, whose PONG shows how late the orders arrived, in game time. The bots stand still until
    the caller sets `playing`.
    """

    reactor: Any
    address: Address
    players: PlayerFactory
    timeouts: Timeouts = USUAL_TIMEOUTS

    def __post_init__(self) -> None:
        self.time = 0.0  # The latest game time that any of the bots has been told.
        self.playing = False  # The bots stand still until this is set.
        self.late_ticks = 0
        self.ids: dict[int, str] = {}  # The server's id of each row's bot.
        # The number of batches that followed another in the same life, and the total game time between them.
        self.batches = 0
        self.batch_gaps = 0.0
        self.failure: BaseException | None = None
        self._connections: list[BotConnection] = []
        self._members: list[_ConnectedBot] = []
        self._teams: dict[str, int] = {}  # All the bots share this table of each known player's team.
        self._scores: dict[str, tuple[int, float]] = {}  # Each player's score, and when it was reported.
        self._answering: Any = None
        self._waiting: tuple[float, Deferred[None]] | None = None

    @property
    def batch_period(self) -> float:
        """The mean game seconds between two batches of one bot."""
        return self.batch_gaps / max(self.batches, 1)

    async def join(
        self, seats: Sequence[Seat], seed: int, vision_time: float | None = None, rows: Sequence[int] | None = None
    ) -> None:
        """Connect the bots, and wait for the next batch.

        Some bots may not have spawned by then, if other players are standing on the starts.

        Args:
            seats: The seats. The roster gets a row for each.
            seed: The seed from which each bot's own is derived.
            vision_time: The VisionTime to request, or None for the server's default.
            rows: The seats to connect, or None for all of them.

        Raises:
            ServerFull: If not every bot fits. Its `room` says how many got in.
        """
        first, self.info = await self._connect()
        self.roster = Roster(self.info.graph, len(seats), self.players)
        self.roster.percepts["ammo_limit"] = self.info.ammo_limits
        waiting = deque(range(len(seats)) if rows is None else rows)

        async def enter(row: int, connection: BotConnection) -> None:
            seat = seats[row]
            roster = self.roster
            rays = roster.seat(row, seat.player, derive_seed(seed, row)).rays
            loadout = [PICKUP_NAMES.index(name) for name in seat.loadout]
            view = WorldView(roster.graph, roster.percepts[row], roster.tallies[row], rays, loadout)
            view.teams = self._teams
            member = _ConnectedBot(row, connection, view)
            self._members.append(member)
            connection.listeners.append(partial(self._hear, member))
            connection.on_drained = partial(self._answer_soon, member)
            connection.on_lost = self.fail
            self.ids[row] = bot_id = await connection.enter(seat, rays, vision_time)
            if mode_of(self.info.game.gametype).has_teams and seat.team in (RED, BLUE, NO_TEAM):
                self._teams[bot_id] = BLUE if seat.team == BLUE else RED

        async def enter_in_turn() -> None:
            while waiting and self.failure is None:
                await enter(waiting.popleft(), (await self._connect())[0])

        await enter(waiting.popleft(), first)
        try:
            await run_all(enter_in_turn() for _ in range(AT_ONCE))
        except ServerFull as full:
            full.room = len(self._members)
            raise
        await self.wait_until(self.time + 0.01)

    async def _connect(self) -> tuple[BotConnection, LevelInfo]:
        connection = await BotConnection.open(self.reactor, self.address, self.timeouts)
        self._connections.append(connection)
        info = await connection.handshake()
        self._teams |= {player.id: player.team for player in info.players if player.has("team")}
        return connection, info

    def _hear(self, member: _ConnectedBot, message: messages.Message) -> None:
        if type(message) not in WATCHED:
            member.view.take(message)
            return
        if type(message) is messages.BatchEnd and self.playing and member.view.percept["alive"]:
            self.batch_gaps += message.time - member.view.percept["time"]
            self.batches += 1
        member.view.take(message)
        if type(message) is messages.Score:
            self._scores[message.id] = message.score, self.time
        elif type(message) is messages.Pong and member.pinged:
            delay = message.time - member.pinged.popleft()
            if delay > BATCH_PERIOD and self.playing:
                self.late_ticks += 1
        elif type(message) is messages.GameInfo and message.bots_paused:
            self.fail(ConnectionLost(f"someone froze the bots on {self.address} during the match"))
        elif type(message) is messages.MapChange:
            self.fail(ConnectionLost(f"{self.address} changed its map during the match"))
        elif type(message) is messages.Finished:
            advice = "start it with ?GoalScore=0?TimeLimit=0"
            self.fail(ConnectionLost(f"{self.address} ended the match or removed a bot; {advice}"))

    def scores(self) -> tuple[list[int], list[int]]:
        """Return our bots' scores and the other players' scores, as the server last listed them.

        In a team game each list has one team's score instead: first that of the first bot's team, and then the other's.
        """
        self._scores = {player: told for player, told in self._scores.items() if self.time - told[1] < SCORE_LIFE}
        if self._members and (view := self._members[0].view).team in (RED, BLUE):
            totals = view.percept["team_scores"].tolist()
            return [totals[view.team]], [totals[1 - view.team]]
        ours = self.ids.values()
        own = [score for player, (score, _) in self._scores.items() if player in ours]
        return own, [score for player, (score, _) in self._scores.items() if player not in ours]

    def _answer_soon(self, member: _ConnectedBot) -> None:
        """Answer once the reactor has read every ready socket, so that those bots share one call of the player."""
        if member.view.fresh and self._answering is None and self.failure is None:
            self._answering = self.reactor.callLater(0, self._answer)

    def _answer(self) -> None:
        self._answering = None
        due = [member for member in self._members if member.view.fresh]
        acting = {member.row for member in due if self.playing and member.view.percept["alive"]}
        try:
            if acting:
                self.roster.decide(np.array(sorted(acting), np.int64))
        except BaseException as fault:
            # This may come from a user's code, such as pytest.fail. It must reach the waiting caller, not Twisted's
            # log.
            self.fail(fault)
            return
        for member in due:
            view = member.view
            lines = []
            if member.row in acting:
                lines = write_order(self.roster.orders[member.row], view.player_id, view.weapon_ids, view.team)
            member.connection.send(*lines, commands.Ping())
            member.pinged.append(float(view.percept["time"]))
            self.time = max(self.time, member.pinged[-1])
            view.fresh = False
        self._check_silences(due)
        if self._waiting is not None and self.time >= self._waiting[0] - 1e-6:
            self._waiting[1].callback(None)

    def _check_silences(self, due: list[_ConnectedBot]) -> None:
        """Fail if a living bot heard nothing while the game went on, since its tallies would be unfair."""
        for member in self._members:
            if self.playing and self.time - member.heard_at > LONGEST_SILENCE:
                self.fail(TimedOut(f"a bot on {self.address} heard nothing for {LONGEST_SILENCE:g} game seconds"))
            if member in due or not self.playing or not member.view.percept["alive"]:
                member.heard_at = self.time

    async def wait_until(self, time: float) -> None:
        """Wait until the game's clock reaches `time`.

        Raises:
            GameBotsError: If a bot's connection is lost, the match is interrupted, or the clock stands still. An error
                in the player's own code is raised here too.
        """
        while self.failure is None and self.time < time - 1e-6:
            reached: Deferred[None] = Deferred()
            before = self.time
            self._waiting = time, reached
            timer = self.reactor.callLater(self.timeouts.stall, reached.callback, None)
            try:
                await reached
            finally:
                self._waiting = None
                if timer.active():
                    timer.cancel()
            if self.time == before:
                stalled = f"{self.address} sent our bots no batch for {self.timeouts.stall:g} s. Is it paused?"
                self.fail(TimedOut(stalled))
        if self.failure is not None:
            raise self.failure

    def fail(self, reason: BaseException) -> None:
        """Stop playing, and make `wait_until` raise `reason`. Only the first failure is kept."""
        if self.failure is None:
            self.failure = reason
            self.playing = False
            if self._waiting is not None:
                self._waiting[1].callback(None)

    async def leave(self) -> None:
        """Remove the bots from the game, and close their connections."""
        self.fail(ConnectionLost("the bots have left"))
        if self._answering is not None:
            self._answering.cancel()
            self._answering = None
        await run_all(connection.close() for connection in self._connections)
