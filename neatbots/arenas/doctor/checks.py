"""Checks whether a server is fit for training, and says what to change. It changes none of the server's settings."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from gamebots_client.errors import GameBotsError, PasswordNeeded, ServerFull, TimedOut, Unreachable
from gamebots_client.net.address import Address
from gamebots_client.net.batch_rate import LONGEST_TICK, TOO_SLOW, tick_advice
from gamebots_client.net.bot import BotConnection
from gamebots_client.net.connection import Connection, run_all
from gamebots_client.net.control import OLDEST_LEVEL, ControlConnection
from gamebots_client.net.observer import ObserverConnection
from gamebots_client.net.server_changes import MatchLimits
from gamebots_client.play.match import Seat
from gamebots_client.play.modes import mode_of
from gamebots_client.protocol import commands, messages
from gamebots_client.world.level_info import LevelInfo
from neatbots.arenas.doctor.measuring import RAYS, Measurements, MeasuringBot

THESIS_BOTS = 18  # The number of bots in a match of the preset `thesis`.
MOST_BOTS = 31
SHOWN_MAPS = 6
NOTICE_SECONDS = 5.0  # A server has this many real seconds to notice that a client has gone.
LATE = 0.1  # An answer is late if it arrives this many game seconds after its batch.


class Finding(NamedTuple):
    """The outcome of one of the doctor's checks.

    Attributes:
        subject: What was checked, such as "control port" or "tick rate".
        seen: What the doctor found.
        advice: What to change. It is empty if all is well.
        fatal: Whether training cannot work until the advice is followed.
    """

    subject: str
    seen: str
    advice: str = ""
    fatal: bool = False


class Doctor:
    """Checks one server, and collects the outcomes in `findings`. `on_finding` is called with each as it is made."""

    def __init__(self, reactor: Any, address: Address, on_finding: Callable[[Finding], None] | None = None) -> None:
        self._reactor, self._address, self._on_finding = reactor, address, on_finding
        self.findings: list[Finding] = []
        self._connections: list[Connection] = []

    async def examine(self) -> Measurements | None:
        """Run every check, and return the measurements of the game, or None if no bot could play.

        Raises:
            PasswordNeeded: If the server asks for a password and the address has none.
        """
        try:
            if control := await self._check_control():
                await self._check_dropping(control)
            await self._reach(ObserverConnection, "observer port", fatal=False)
            await self._hang_up()
            reached = await self._reach(BotConnection, "bot port")
            if reached is None:
                return None
            self._check_level(reached[1])
            await self._count_places()
            return await self._measure(reached[0], reached[1].game.weapon_stay)
        finally:
            await self._hang_up()

    def _report(self, subject: str, seen: str, advice: str = "", *, wrong: bool = True, fatal: bool = False) -> None:
        """Record a finding. It keeps its `advice` and `fatal` only if what was seen is `wrong`."""
        finding = Finding(subject, seen, advice, fatal) if wrong else Finding(subject, seen)
        self.findings.append(finding)
        if self._on_finding:
            self._on_finding(finding)

    async def _reach(self, kind: Any, subject: str, fatal: bool = True) -> tuple[Any, LevelInfo] | None:
        try:
            connection = await kind.open(self._reactor, self._address)
            self._connections.append(connection)
            info = await connection.handshake()
        except PasswordNeeded:
            raise
        except GameBotsError as fault:
            advice = str(fault) if fatal else f"{fault}. Training does not need it"
            self._report(subject, "does not work", advice, fatal=fatal)
            return None
        does = "answers, and takes the password" if connection.asked_for_password else "answers"
        self._report(subject, f"{connection.label} {does}")
        return connection, info

    async def _check_control(self) -> ControlConnection | None:
        reached = await self._reach(ControlConnection, "control port")
        if reached is None:
            return None
        control: ControlConnection = reached[0]
        advice = (
            "Anyone who can reach the control port can run console commands. Use neatbots launch, or add "
            "?Password=... to the server's URL, or keep the port behind a firewall"
        )
        guarded = control.asked_for_password
        self._report("password", "set" if guarded else "none", advice, wrong=not guarded)
        self._check_game(reached[1].game)
        maps = await control.list_maps()
        listed = ", ".join(maps[:SHOWN_MAPS]) or "none"
        if len(maps) > SHOWN_MAPS:
            listed += f" and {len(maps) - SHOWN_MAPS} more"
        self._report("maps", listed, "Install a map for this game in the Maps folder", wrong=not maps, fatal=True)
        try:
            age = await control.read_clock()
        except TimedOut:
            advice = "A classroom server's control port cannot change the game; train on another server"
            self._report("control port", "takes no commands", advice, fatal=True)
            return None
        advice = "The level's clock is losing precision. Change the map, as training does by itself"
        self._report("level's age", f"{age / 3600:.1f} game hours", advice, wrong=age > OLDEST_LEVEL)
        return control

    def _check_game(self, game: messages.GameInfo) -> None:
        mode = mode_of(game.gametype)
        seen = f"{game.gametype} on {game.level}"
        if mode.has_teams:
            seen += f", for `mode={mode.name}`"
        advice = "Start it with game=GameBots2004.BotDeathMatch, or BotTeamGame or BotCTFGame for teams"
        self._report("game", seen, advice, wrong=not mode.has_teams and "DeathMatch" not in game.gametype)
        limits = MatchLimits.of(game)
        for subject, limit, unit, option in (
            (
                "score limit",
                limits.goal_score,
                f"{mode.points} for a team" if mode.has_teams else mode.points,
                "GoalScore",
            ),
            ("time limit", limits.minutes, "minutes left" if mode.has_teams else "minutes", "TimeLimit"),
        ):
            advice = f"Add ?{option}=0 to the server's URL; otherwise training lifts it while it runs"
            self._report(subject, f"{limit} {unit}" if limit else "none", advice, wrong=limit > 0)
        self._report("weapon stay", "on" if game.weapon_stay else "off")
        if game.game_paused or game.bots_paused:
            self._report("pause", "the game is paused", "Resume it")

    async def _check_dropping(self, control: ControlConnection) -> None:
        """Check that the server notices a closed socket, which is reported to fail with patch 3374.

        If it does not, the bot that stays behind is kicked.
        """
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
            self._report("dropped client", f"not noticed in {NOTICE_SECONDS:g} s", advice)
        else:
            self._report("dropped client", "noticed")

    def _check_level(self, info: LevelInfo) -> None:
        try:
            graph = info.graph
        except GameBotsError as fault:
            self._report("nav graph", "missing", str(fault), fatal=True)
            return
        seen = f"{len(graph.points)} points, {len(graph.links)} links, {len(graph.items)} items"
        self._report("nav graph", seen, "Set bExportInventory=True in GameBots2004.ini", wrong=not graph.items)

    async def _count_places(self) -> None:
        """Count how many bots fit. A connection holds a place from its greeting onwards, so no bot has to spawn."""
        with suppress(ServerFull, Unreachable):
            while len(self._connections) < MOST_BOTS:
                self._connections.append(await BotConnection.open(self._reactor, self._address))
        places = len(self._connections)
        advice = f"Add ?MaxPlayers=32 to the server's URL; the thesis preset wants {THESIS_BOTS}"
        self._report("player limit", f"room for {places} bots", advice, wrong=places < THESIS_BOTS)
        await self._hang_up(keep=1)

    async def _measure(self, connection: BotConnection, weapon_stay: bool) -> Measurements | None:
        try:
            found = await MeasuringBot(connection).measure(weapon_stay)
        except GameBotsError as fault:
            advice = f"{fault} Check bSynchronousMessagesOff=False in GameBots2004.ini"
            self._report("batches", "do not come", advice, fatal=True)
            return None
        seen = f"one every {found.mean_period:.3f} game seconds"
        advice = "Set the game speed to 1, and visionTime=0.25 in GameBots2004.ini; raise the server's tick rate"
        self._report("batch rate", seen, advice, wrong=found.mean_period > TOO_SLOW)
        if found.tick > LONGEST_TICK:
            speed = round(found.game_speed, 1)
            effect = f"a tick lasts {found.tick:.2f} game seconds, so weapons lose shots"
            self._report("tick rate", f"too low for game speed {speed:g}: {effect}", tick_advice(speed))
        else:
            self._report("tick rate", "high enough for the game speed")
        advice = "Train on the server's own machine or network"
        self._report("order delay", f"{found.order_delay:.3f} game seconds", advice, wrong=found.order_delay > LATE)
        advice = "Use sensors without rays, or a newer GameBots2004"
        self._report("rays", f"{found.rays} of {len(RAYS)} answered", advice, wrong=found.rays < len(RAYS))
        return found

    async def _hang_up(self, keep: int = 0) -> None:
        closing, self._connections = self._connections[keep:], self._connections[:keep]
        await run_all(connection.close() for connection in closing)
