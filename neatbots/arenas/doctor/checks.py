"""Looks a server over, and says what to change. It changes no setting of the server."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

from gamebots_client.errors import GameBotsError, PasswordNeeded, ServerFull, TimedOut, Unreachable
from gamebots_client.net.address import Address
from gamebots_client.net.batch_rate import LONGEST_TICK, TOO_SLOW, tick_advice
from gamebots_client.net.bot import BotConnection
from gamebots_client.net.connection import Connection, close_all
from gamebots_client.net.control import OLDEST_LEVEL, ControlConnection
from gamebots_client.net.observer import ObserverConnection
from gamebots_client.net.server_changes import NO_LIMIT
from gamebots_client.play.match import Seat
from gamebots_client.play.modes import mode_of
from gamebots_client.protocol import commands, messages
from gamebots_client.world.level_info import LevelInfo
from neatbots.arenas.doctor.measuring import RAYS, Measurements, MeasuringBot

THESIS_BOTS = 18
MOST_BOTS = 31
NOTICE_SECONDS = 5.0  # A server has this many real seconds to notice that a client has gone.
LATE = 0.1  # An answer is late if it arrives this many game seconds after its batch.


class Finding(NamedTuple):
    subject: str
    seen: str
    advice: str = ""  # The advice is empty when all is well.
    fatal: bool = False  # Training cannot work until the advice is followed.


class Doctor:
    def __init__(self, reactor: Any, address: Address, on_finding: Callable[[Finding], None] | None = None) -> None:
        self._reactor, self._address, self._on_finding = reactor, address, on_finding
        self.findings: list[Finding] = []
        self._connections: list[Connection] = []

    async def examine(self) -> Measurements | None:
        """Returns None if no bot could be made to play."""
        try:
            if control := await self._check_control():
                await self._check_dropping(control)
            await self._reach(ObserverConnection, "observer port", fatal=False)
            await self._hang_up()
            if (reached := await self._reach(BotConnection, "bot port")) is None:
                return None
            self._check_level(reached[1])
            await self._count_places()
            return await self._measure(reached[0], reached[1].game.weapon_stay)
        finally:
            await self._hang_up()

    def _report(self, finding: Finding) -> None:
        self.findings.append(finding)
        if self._on_finding:
            self._on_finding(finding)

    async def _reach(self, kind: Any, subject: str, fatal: bool = True) -> tuple[Any, LevelInfo] | None:
        try:
            self._connections.append(connection := await kind.open(self._reactor, self._address))
            info = await connection.handshake()
        except PasswordNeeded:
            raise
        except GameBotsError as fault:
            self._report(
                Finding(subject, "does not work", str(fault) if fatal else f"{fault}. Training does not need it", fatal)
            )
            return None
        self._report(
            Finding(subject, f"{connection.label} answers" + ", and takes the password" * connection.asked_for_password)
        )
        return connection, info

    async def _check_control(self) -> ControlConnection | None:
        if (reached := await self._reach(ControlConnection, "control port")) is None:
            return None
        control: ControlConnection = reached[0]
        advice = (
            "Anyone who can reach the control port can run console commands. Use neatbots launch, or add "
            "?Password=... to the server's URL, or keep the port behind a firewall"
        )
        guarded = control.asked_for_password
        self._report(Finding("password", "set" if guarded else "none", advice * (not guarded)))
        game = reached[1].game
        is_team = mode_of(game.gametype).has_teams
        advice = "Start it with game=GameBots2004.BotDeathMatch, or BotTeamGame for teams"
        seen = f"{game.gametype} on {game.level}" + ", for --mode team" * is_team
        self._report(Finding("game", seen, "" if is_team or "DeathMatch" in game.gametype else advice))
        for subject, limit, unit, option in (
            ("score limit", game.goal_score, "frags for a team" if is_team else "frags", "GoalScore"),
            ("time limit", math.ceil(game.minutes), "minutes left" if is_team else "minutes", "TimeLimit"),
        ):
            limited = 0 < limit < NO_LIMIT / 2
            advice = f"Add ?{option}=0 to the server's URL; otherwise training lifts it while it runs"
            self._report(Finding(subject, f"{limit} {unit}" if limited else "none", advice * limited))
        self._report(Finding("weapon stay", "on" if game.weapon_stay else "off"))
        if game.game_paused or game.bots_paused:
            self._report(Finding("pause", "the game is paused", "Resume it"))
        maps = await control.list_maps()
        listed = ", ".join(maps[:6]) + (f" and {len(maps) - 6} more" if len(maps) > 6 else "")
        self._report(
            Finding("maps", listed or "none", "Install a DM map in the game's Maps folder" * (not maps), not maps)
        )
        try:
            age = await control.read_clock()
        except TimedOut:
            self._report(Finding("control port", "takes no commands", "A classroom's is only for drawing", True))
            return None
        advice = "Its clock is growing coarse. Change the map, as training does by itself"
        self._report(Finding("level's age", f"{age / 3600:.1f} game hours", advice * (age > OLDEST_LEVEL)))
        return control

    async def _check_dropping(self, control: ControlConnection) -> None:
        """Patch 3374 is reported not to tell the mod that a socket has closed. A bot that stays behind is kicked."""
        bot = None
        try:
            bot = await BotConnection.open(self._reactor, self._address)
            await bot.handshake()
            bot_id = await bot.enter(Seat({}, "neatbots doctor"), ())
        except GameBotsError:
            return  # The check of the bot port names the cause.
        finally:
            if bot is not None:
                bot.abort()
        try:
            await control.expect(messages.Left, "LEFT", lambda left: left.id == bot_id, NOTICE_SECONDS)
        except TimedOut:
            control.send(commands.Kick(id=bot_id))
            advice = "Its bot stays in the game and holds a place. Restart the server after a crash, or use patch 3369"
            self._report(Finding("dropped client", f"not noticed in {NOTICE_SECONDS:g} s", advice))
        else:
            self._report(Finding("dropped client", "noticed"))

    def _check_level(self, info: LevelInfo) -> None:
        try:
            graph = info.graph
        except GameBotsError as fault:
            self._report(Finding("nav graph", "missing", str(fault), True))
            return
        advice = "Set bExportInventory=True in GameBots2004.ini" * (not graph.items)
        self._report(
            Finding(
                "nav graph", f"{len(graph.points)} points, {len(graph.links)} links, {len(graph.items)} items", advice
            )
        )

    async def _count_places(self) -> None:
        """A connection takes a place from its greeting on, so no bot has to enter the game for this."""
        try:
            while len(self._connections) < MOST_BOTS:
                self._connections.append(await BotConnection.open(self._reactor, self._address))
        except (ServerFull, Unreachable):
            pass
        places = len(self._connections)
        advice = f"Add ?MaxPlayers=32 to the server's URL; the thesis preset wants {THESIS_BOTS}"
        self._report(Finding("player limit", f"room for {places} bots", advice * (places < THESIS_BOTS)))
        await self._hang_up(keep=1)

    async def _measure(self, connection: BotConnection, weapon_stay: bool) -> Measurements | None:
        subject = MeasuringBot(connection)
        try:
            found = await subject.measure(weapon_stay)
        except GameBotsError as fault:
            self._report(
                Finding(
                    "batches", "do not come", f"{fault} Check bSynchronousMessagesOff=False in GameBots2004.ini", True
                )
            )
            return None
        slow = found.mean_period > TOO_SLOW
        advice = "Set the game speed to 1, and visionTime=0.25 in GameBots2004.ini; raise the server's tick rate"
        self._report(Finding("batch rate", f"one every {found.mean_period:.3f} game seconds", advice * slow))
        coarse, speed = found.tick > LONGEST_TICK, round(found.game_speed, 1)
        seen = f"too low for game speed {speed:g}: a tick lasts {found.tick:.2f} game seconds, so weapons lose shots"
        self._report(
            Finding("tick rate", seen if coarse else "high enough for the game speed", tick_advice(speed) * coarse)
        )
        late = found.order_delay > LATE
        self._report(
            Finding(
                "order delay",
                f"{found.order_delay:.3f} game seconds",
                "Train on the server's own machine or network" * late,
            )
        )
        advice = "Use sensors without rays, or a newer GameBots2004"
        self._report(Finding("rays", f"{found.rays} of {len(RAYS)} answered", advice * (found.rays < len(RAYS))))
        return found

    async def _hang_up(self, keep: int = 0) -> None:
        closing, self._connections = self._connections[keep:], self._connections[:keep]
        await close_all(closing)
