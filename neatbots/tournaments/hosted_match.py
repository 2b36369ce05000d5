"""Plays a match on the mock server, so that programs which speak GameBots can be in it."""

import queue
from collections.abc import Callable
from functools import partial
from typing import Any

from twisted.internet.protocol import Factory

from gamebots_client.level.catalogue import BATCH_PERIOD
from gamebots_client.net import reactor_thread
from gamebots_client.play.match import Match, Seat
from gamebots_client.protocol import commands
from gamebots_sim.host.host import Control
from gamebots_sim.mock_server.connections.bot import SWITCHES, MockBotConnection
from gamebots_sim.mock_server.server import MockServer
from gamebots_sim.mock_server.settings import MockSettings
from gamebots_sim.mock_server.warm_up import compile_mock_kernels
from gamebots_sim.state.rules import MOMENT
from neatbots.players.composite import CompositePlayer
from neatbots.recordings.replays.filming import empty_replay
from neatbots.recordings.replays.frames import Camera
from neatbots.recordings.replays.replay import Replay
from neatbots.tournaments.faults import Forfeit
from neatbots.tournaments.processes.limits import JOIN_SECONDS
from neatbots.tournaments.processes.program_process import ProgramProcess
from neatbots.tournaments.seating import FAULTS, Seating

LOOPBACK = "127.0.0.1"
POLL_SECONDS = 0.2
EXIT_SECONDS = 2.0  # A program that has left the server is given this long to exit, since its status says more.
SEVERAL_BOTS = "it started more than one bot, and an entrant has one; in Pogamut, call startAgent() or startAgents(1)"


class _EntrantConnection(MockBotConnection):
    """A program's connection to the mock server, restricted so that the match is fair.

    Its bot gets the seat's name, team and skill whatever it asks for, and cannot change anything that other entrants
    cannot.
    """

    def __init__(self, server: MockServer, on_asking: Callable[["_EntrantConnection"], None]) -> None:
        super().__init__(server)
        self._on_asking = on_asking
        self._auto_trace = False

    def on_init(self, command: commands.Init) -> None:
        self._auto_trace = command.auto_trace
        self._on_asking(self)

    def take_seat(self, seat: Seat) -> None:
        init = commands.Init(name=seat.name, team=seat.team, desired_skill=seat.skill, auto_trace=self._auto_trace)
        super().on_init(init)
        self.flush()

    def on_conf(self, command: commands.Configure, least_vision_time: float = 0.05) -> None:
        allowed = [name for name in (*SWITCHES, "auto_pickup_off") if command.has(name)]
        super().on_conf(commands.Configure(**{name: getattr(command, name) for name in allowed}))

    def on_respawn(self, command: commands.Respawn) -> None:
        super().on_respawn(commands.Respawn())

    def on_changeteam(self, command: commands.ChangeTeam) -> None:
        """Ignore the command, so that the bot stays on its team."""

    def on_setname(self, command: commands.SetName) -> None:
        """Ignore the command, so that the bot keeps its entrant's name."""


class _HostedMatch:
    """A match on its own mock server, which starts once every program has asked to join.

    Each program gets its own port, which tells us whose bot is joining. Every method except `is_connected` must be
    called in the reactor's thread.
    """

    def __init__(self, match: Match, seating: Seating, speed: float) -> None:
        self._match = match
        self._seating = seating
        settings = MockSettings(
            maps=(match.map,),
            host=LOOPBACK,
            port=0,
            max_bots=32,
            seed=match.seed,
            speed=speed,
            mode=match.mode,
            order_delay=match.conditions.order_delay,
            weapon_stay=match.conditions.weapon_stay,
            cheats=False,
            bot_port_only=True,
            drawing_port=True,
        )
        self._server = MockServer(reactor_thread.get_reactor(), settings, seating.players())
        self.replay = empty_replay(match, self._server.host.level)
        self.rows = [row for row, entrant in enumerate(seating.by_seat) if entrant.command]
        self.joined: dict[int, _EntrantConnection] = {}
        self.with_extra_bots: set[int] = set()
        self.endings = queue.SimpleQueue[BaseException | None]()
        self.has_begun = False
        self._listeners: list[Any] = []
        self._camera = Camera()

    async def open(self) -> dict[int, dict[str, object]]:
        """Start listening, and return the host and ports for each program's command, by its row."""
        server = self._server
        told = {}
        server.start()
        server.clock.stop()
        server.locked.add(MockBotConnection)
        server.tick_listeners.append(self._after_tick)
        for row in self.rows:
            factory = Factory.forProtocol(partial(_EntrantConnection, server, partial(self._note_asking, row)))
            self._listeners.append(server.reactor.listenTCP(0, factory, interface=LOOPBACK))
            ports = {"port": self._listeners[-1].getHost().port, "control_port": server.address.control_port}
            told[row] = {"host": LOOPBACK, **ports}
        return told

    def is_connected(self, row: int) -> bool:
        return row in self.joined and self.joined[row].open

    def _note_asking(self, row: int, connection: _EntrantConnection) -> None:
        earlier = self.joined.get(row)
        if self.has_begun or (earlier and earlier.open):
            if earlier is not connection:
                connection.hang_up()  # A seat has one bot.
                if earlier and earlier.open:
                    self.with_extra_bots.add(row)
            return
        self.joined[row] = connection
        if len(self.joined) == len(self.rows) and all(one.open for one in self.joined.values()):
            try:
                self._begin()
            except Exception as error:  # Twisted would only log it.
                self.endings.put(error)

    def _begin(self) -> None:
        for row, seat in enumerate(self._match.seats):
            if row in self.joined:
                self.joined[row].take_seat(seat)
            else:
                self._server.add_player(seat, Control.PLAYER)
        self.has_begun = True
        self._server.clock.start()

    def _after_tick(self) -> None:
        host = self._server.host
        frames = self.replay.frames
        is_over = host.time + MOMENT >= self._match.seconds
        if is_over or not frames or host.time + MOMENT >= frames[-1].time + BATCH_PERIOD:
            seats = dict(enumerate(self._match.seats))
            logs = tuple((row, line) for row in seats for line in self._seating.take_log(row))
            frames.append(self._camera.take(host.snapshot(), seats)._replace(logs=logs))
        if is_over or self._seating.has_failed or not all(one.open for one in self.joined.values()):
            self._server.clock.stop()
            self.endings.put(None)

    async def close(self) -> None:
        self._server.stop()
        for listener in self._listeners:
            listener.stopListening()


class _Programs:
    """Starts the programs of a match, and watches them until it ends. The first fault is reported to the seating."""

    def __init__(self, hosted: _HostedMatch, seating: Seating, told: dict[int, dict[str, object]]) -> None:
        self._hosted = hosted
        self._seating = seating
        self._told = told
        self._running: dict[int, ProgramProcess] = {}
        self._gave_up: set[int] = set()  # These ended while they were kept waiting for another program.
        self._restarted: set[int] = set()

    def run(self) -> None:
        for row in self._told:
            self._guarded(row, self._start)
        while not self._seating.has_failed and not self._has_ended():
            if self._hosted.has_begun:
                for program in self._running.values():
                    program.note_match_began()
            for row in sorted(self._running.keys() - self._gave_up):
                self._guarded(row, self._check)
            self._restart_those_who_gave_up()
        for row in self._running:
            if self._hosted.has_begun and not self._seating.has_failed and not self._hosted.is_connected(row):
                self._guarded(row, self._explain_leaving)
        for program in self._running.values():
            program.note_match_ended()

    def _has_ended(self) -> bool:
        try:
            error = self._hosted.endings.get(timeout=POLL_SECONDS)
        except queue.Empty:
            return False
        if error:
            raise error
        return True

    def _guarded(self, row: int, step: Callable[[int], None]) -> None:
        try:
            step(row)
        except FAULTS as fault:
            if row in self._hosted.with_extra_bots and type(fault) is Forfeit:
                fault = Forfeit(f"{SEVERAL_BOTS}. When the second was turned away, {fault}")
            self._seating.fail(row, fault)

    def _start(self, row: int) -> None:
        seating = self._seating
        program = ProgramProcess(seating.new_folder(row), self._told[row], seating.limits.memory_mb)
        seating.cleanup.callback(lambda: seating.keep_output(row, program.close()))
        self._running[row] = program

    def _check(self, row: int) -> None:
        program = self._running[row]
        hosted = self._hosted
        if not hosted.has_begun and not hosted.is_connected(row):
            # One that asked to join and gave up may only have been kept waiting too long, which is not its fault.
            if row in hosted.joined and row not in self._restarted:
                self._gave_up.add(row)
                return
            program.stopwatch.sample()
            if max(program.stopwatch.computed, program.stopwatch.slept) > JOIN_SECONDS:
                raise Forfeit(f"it did not join the server within {JOIN_SECONDS:g} s")
        program.check()

    def _restart_those_who_gave_up(self) -> None:
        """Restart, once only, each program that gave up waiting, as soon as the others have connected."""
        if all(map(self._hosted.is_connected, self._running.keys() - self._gave_up)):
            while self._gave_up:
                row = self._gave_up.pop()
                if not self._hosted.is_connected(row):  # It may have come back by itself.
                    self._restarted.add(row)
                    self._running[row].close()
                    self._guarded(row, self._start)

    def _explain_leaving(self, row: int) -> None:
        self._running[row].wait_for_exit(EXIT_SECONDS)
        self._running[row].check()
        raise Forfeit("it left the server before the match was over")


def play_hosted(match: Match, seating: Seating, speed: float) -> Replay:
    """Play a match on a mock server of its own, and return its replay. The last frame has the scores."""
    compile_mock_kernels(match.map, CompositePlayer)
    hosted = _HostedMatch(match, seating, speed)
    try:
        _Programs(hosted, seating, reactor_thread.run(hosted.open())).run()
    finally:
        reactor_thread.run(hosted.close())
    return hosted.replay
