"""Plays a match on the mock server, so that programs which speak GameBots can be in it."""

import os
import queue
import shlex
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import psutil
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
from neatbots.classroom.archives import copy_files
from neatbots.classroom.limits import JOIN_SECONDS
from neatbots.classroom.script_process import ending, kept_output
from neatbots.classroom.seating import Seating
from neatbots.errors import BadInput
from neatbots.launching import keeper
from neatbots.players.composite import CompositePlayer
from neatbots.views.frames import frame_of
from neatbots.views.replay import Replay
from neatbots.views.replay_capture import provenance_of_match

LOOPBACK = "127.0.0.1"
POLL_SECONDS = 0.2
MOST_PRINTED = 64 << 20  # A program that has printed this many bytes in one match is taken to be out of control.


def parse_command(text: str) -> tuple[str, tuple[str, ...]]:
    """Takes [NAME=]COMMAND apart. No shell sees the command, and nothing of a submission is put into it."""
    try:
        words, name = shlex.split(text.replace("\\", "\\\\") if os.name == "nt" else text), ""
    except ValueError as error:
        raise BadInput(f"--program {text!r} cannot be read: {error}") from None
    if words and "=" in words[0]:
        name, _, words[0] = words[0].partition("=")
    if not any("{port}" in word for word in words):
        raise BadInput(f"--program {text!r} must have {{port}} in it, where the program is told the server's port")
    return name, tuple(words)


class _EntrantConnection(MockBotConnection):
    """Its bot has the seat's name, team and skill, whatever it asks for, and can change nothing that others cannot."""

    def __init__(self, server: MockServer, on_asking: Callable[["_EntrantConnection"], None]) -> None:
        super().__init__(server)
        self._on_asking, self._auto_trace = on_asking, False

    def on_init(self, command: commands.Init) -> None:
        self._auto_trace = command.auto_trace
        self._on_asking(self)

    def take_seat(self, seat: Seat) -> None:
        super().on_init(
            commands.Init(name=seat.name, team=seat.team, desired_skill=seat.skill, auto_trace=self._auto_trace)
        )
        self.flush()

    def on_conf(self, command: commands.Configure, least_vision_time: float = 0.05) -> None:
        allowed = [name for name in (*SWITCHES, "auto_pickup_off") if command.has(name)]
        super().on_conf(commands.Configure(**{name: getattr(command, name) for name in allowed}))

    def on_respawn(self, command: commands.Respawn) -> None:
        super().on_respawn(commands.Respawn())

    def on_changeteam(self, command: commands.ChangeTeam) -> None:
        """It stays on its side."""

    def on_setname(self, command: commands.SetName) -> None:
        """It keeps its entrant's name."""


class _Program:
    def __init__(self, seating: Seating, row: int, ports: dict[str, object]) -> None:
        entrant, scratch = seating.by_seat[row], seating.new_folder()
        if entrant.folder:
            copy_files(entrant.folder, scratch / "submission")
        words, self._output, self._memory_mb = list(entrant.command), scratch / "output", seating.limits.memory_mb
        for name, value in ports.items():
            words = [word.replace(f"{{{name}}}", str(value)) for word in words]
        with self._output.open("ab") as output:
            self._keeper = subprocess.Popen(
                [sys.executable, "-I", keeper.__file__, *words],
                cwd=scratch / "submission" if entrant.folder else None,
                stdin=subprocess.PIPE,
                stdout=output,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )
        seating.cleanup.callback(lambda: seating.keep_output(row, self._close()))

    def fault(self) -> str | None:
        if (status := self._keeper.poll()) is not None:
            with self._output.open("rb") as file:
                file.seek(max(self._output.stat().st_size - 2000, 0))
                last = file.read().decode(errors="replace").strip().splitlines()[-1:]
            # The keeper reports a signal as a shell does.
            cause = ending(128 - status if 128 < status < 160 else status)
            return cause + "".join(f", and its last line was: {line.strip()[:200]}" for line in last)
        with suppress(psutil.Error):
            used = sum(part.memory_info().rss for part in psutil.Process(self._keeper.pid).children(recursive=True))
            if used > self._memory_mb << 20:
                return f"it needed more memory than the limit of {self._memory_mb} MB"
        return f"it printed over {MOST_PRINTED >> 20} MB" if self._output.stat().st_size > MOST_PRINTED else None

    def _close(self) -> str:
        self._keeper.communicate()
        return kept_output(self._output)


class _HostedMatch:
    """Each program has a port of its own, which says whose bot is joining. The game begins once all have asked to.

    Its methods are called in the reactor's thread.
    """

    def __init__(self, match: Match, seating: Seating, speed: float) -> None:
        self._match, self._seating, conditions = match, seating, match.conditions
        settings = MockSettings(
            (match.map,),
            LOOPBACK,
            0,
            32,
            seed=match.seed,
            speed=speed,
            mode=match.mode,
            order_delay=conditions.order_delay,
            weapon_stay=conditions.weapon_stay,
            cheats=False,
            bot_port_only=True,
            drawing_port=True,
        )
        self._server = MockServer(reactor_thread.get_reactor(), settings, seating.players())
        self.replay = Replay(self._server.host.level, provenance=provenance_of_match(match))
        self.rows = [row for row, entrant in enumerate(seating.by_seat) if entrant.command]
        self.joined: dict[int, _EntrantConnection] = {}
        self.endings = queue.SimpleQueue[BaseException | None]()
        self._listeners, self._effects_seen, self.has_begun = list[Any](), 0, False

    async def open(self) -> dict[int, dict[str, object]]:
        """Returns what each program's command is told."""
        server, told = self._server, {}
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

    def _note_asking(self, row: int, connection: _EntrantConnection) -> None:
        earlier = self.joined.get(row)
        if self.has_begun or (earlier and earlier.open):
            if earlier is not connection:
                connection.hang_up()  # A seat has one bot.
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
        host, frames = self._server.host, self.replay.frames
        is_over = host.time + MOMENT >= self._match.seconds
        if is_over or not frames or host.time + MOMENT >= frames[-1].time + BATCH_PERIOD:
            seen, names = host.snapshot(), [seat.name for seat in self._match.seats]
            logs = tuple((row, line) for row in range(len(names)) for line in self._seating.take_log(row))
            frames.append(frame_of(seen, names[: len(seen.poses)], self._effects_seen)._replace(logs=logs))
            self._effects_seen = seen.effect_count
        if is_over or self._seating.failure or not all(one.open for one in self.joined.values()):
            self._server.clock.stop()
            self.endings.put(None)

    async def close(self) -> None:
        self._server.stop()
        for listener in self._listeners:
            listener.stopListening()


def _wait(hosted: _HostedMatch, programs: dict[int, _Program], seating: Seating) -> None:
    for polls in range(sys.maxsize):
        with suppress(queue.Empty):
            if error := hosted.endings.get(timeout=POLL_SECONDS):
                raise error
            break
        for row, program in programs.items():
            is_waiting = row in hosted.joined and hosted.joined[row].open
            if not (hosted.has_begun or is_waiting) and polls * POLL_SECONDS > JOIN_SECONDS:
                seating.fail(row, f"it did not join the server within {JOIN_SECONDS:g} s")
            if cause := program.fault():
                seating.fail(row, cause)
        if seating.failure:
            return
    for row in [row for row, connection in hosted.joined.items() if not connection.open]:
        time.sleep(5 * POLL_SECONDS)  # If it is exiting, its status and its last line say more.
        seating.fail(row, programs[row].fault() or "it left the server before the match was over")


def play_hosted(match: Match, seating: Seating, speed: float) -> Replay:
    """The scores are those of the replay's last frame."""
    compile_mock_kernels(match.map, CompositePlayer)
    hosted = _HostedMatch(match, seating, speed)
    try:
        told = reactor_thread.run(hosted.open())
        _wait(hosted, {row: _Program(seating, row, ports) for row, ports in told.items()}, seating)
    finally:
        reactor_thread.run(hosted.close())
    return hosted.replay
