"""Starts a hand-written bot in a process of its own, asks it for orders, and says why if it fails."""

import json
import multiprocessing
import os
import re
import signal
import sys
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import wait
from typing import Any

import numpy as np
import psutil

from gamebots_client import scripting
from gamebots_client.kernels.jit import kernel
from gamebots_client.kernels.records import Array
from gamebots_client.level.navgraph import NavGraph
from gamebots_client.play.guards import FINE, first_fault, order_refusal
from gamebots_client.play.orders import ORDER, new_orders
from gamebots_client.play.percepts import Needs, Ray
from neatbots.terminal_text import harmless
from neatbots.tournaments.faults import Forfeit, MachineFault, forfeit_by_exit
from neatbots.tournaments.processes import messages
from neatbots.tournaments.processes import script_child as child
from neatbots.tournaments.processes.limits import SPARE_SECONDS, START_SECONDS, ProcessLimits, needs_more_memory
from neatbots.tournaments.processes.starting import start_process
from neatbots.tournaments.processes.stopwatch import Stopwatch
from neatbots.tournaments.processes.work_folder import WorkFolder

SLICE = 0.05  # An answer is waited for in slices of this many seconds.
CHECK_EVERY = 40  # The limits are checked every this many decisions, and whenever a decision is slow.
ENDING_SECONDS = 30.0  # A process that must end is waited for this long, which only a very busy machine needs.


@dataclass
class _Allowance:
    """A script's remaining budget of CPU time or of sleep, in seconds."""

    left: float
    most: float  # The most that can be saved up.
    used: float  # The stopwatch's reading when the budget was last charged.
    cause: str


class ScriptProcess:
    """The parent's end of the process in which a hand-written bot plays one match.

    Each match gets a new process and a fresh copy of the submission, so nothing carries over between matches. The
    methods raise `Forfeit` if the script is at fault, and `MachineFault` if the machine is.
    """

    def __init__(
        self, work: WorkFolder, limits: ProcessLimits, graph: NavGraph | None, seed: int, seat_number: int
    ) -> None:
        entrant = work.entrant
        assert entrant.script is not None
        self._work = work
        self._limits = limits
        self._decisions = 0
        self._order = new_orders(1)
        self._lines: list[str] = []
        self._is_timed = True
        # Set if it used the debugger, which a tournament would not allow.
        self.breakpoint_forfeit: Forfeit | None = None
        file, bot_name, may_debug = entrant.script
        folder = file.parent
        if entrant.folder and work.submission:
            file = work.submission / file.relative_to(entrant.folder)
            folder = work.submission
        is_plugin = entrant.folder is None
        self._task = child.ScriptTask(
            file, bot_name, folder, work.path, limits.memory_mb, graph, seed, is_plugin, may_debug, seat_number
        )
        self._start()
        late = f"it took over {START_SECONDS:g} s to start"
        self._computing = _Allowance(START_SECONDS, START_SECONDS, 0.0, late)
        self._sleeping = _Allowance(START_SECONDS, START_SECONDS, 0.0, late)

    def _start(self) -> None:
        """Start the child process. None of the entrant's code runs yet, so any failure here is the machine's."""
        try:
            self._pipe, theirs = multiprocessing.Pipe()
            with theirs:
                self._process = start_process(child.main, self._task, theirs)
            self._bot = psutil.Process(int(self._pipe.recv_bytes().removeprefix(messages.STARTED)))
            self._own_memory = self._bot.memory_info().rss
            self._stopwatch = Stopwatch(self._process.pid, self._bot.pid)
            self._pipe.send_bytes(messages.STARTED)
        except (EOFError, OSError, psutil.Error) as error:
            reason = getattr(error, "strerror", None) or "it ended at once"
            raise MachineFault(f"no process could be started for {self._work.entrant.name}: {reason}") from None

    def greeting(self) -> dict[str, Any]:
        """Wait until the script has been imported and the bot constructed, and return what the child reports."""
        return json.loads(self._receive())

    def needs(self) -> Needs:
        """Wait until the bot is ready, start its time budgets for decisions, and return the percepts that it needs."""
        rays = tuple(Ray(*ray) for ray in self.greeting()["rays"])
        self._stopwatch.read_main()
        think_ms = self._limits.think_ms
        sleep_ms = self._limits.sleep_ms
        slow = f"it hung, or took over {think_ms:g} ms a decision for too long"
        sleepy = f"it hung, or slept for over {sleep_ms:g} ms a decision for too long"
        self._computing = _Allowance(SPARE_SECONDS, SPARE_SECONDS + think_ms / 1000, self._stopwatch.computed, slow)
        self._sleeping = _Allowance(SPARE_SECONDS, SPARE_SECONDS + sleep_ms / 1000, self._stopwatch.slept, sleepy)
        return Needs(rays, items=True, projectiles=True, noises=True)

    def decide(self, percept: Array, order: Array) -> None:
        """Send the bot its percept, and write its answer into `order`. Both are arrays of one row."""
        self._computing.left += self._limits.think_ms / 1000
        self._sleeping.left += self._limits.sleep_ms / 1000
        with suppress(OSError):  # If it has died, its answer says why.
            self._pipe.send_bytes(percept.tobytes() + order.tobytes())
        answer = self._receive()
        self._decisions += 1
        if self._decisions % CHECK_EVERY == 0:
            self._stopwatch.read_main()
            self._check_limits()
        self._order.view(np.uint8)[:] = np.frombuffer(answer, np.uint8, ORDER.itemsize)
        self._lines = json.loads(answer[ORDER.itemsize :])
        _, field = _first_fault(self._order, child.ONLY_ROW)
        if field != FINE:
            raise Forfeit(str(order_refusal(self._order, 0, field, self._work.entrant.name)))
        order.view(np.uint8)[:] = self._order.view(np.uint8)

    def take_log(self) -> list[str]:
        """Return the lines that the bot logged in its last decision, and forget them."""
        lines = self._lines
        self._lines = []
        return lines

    def _next_message(self) -> tuple[bytes, bytes]:
        """Wait within the limits for a message, and return its kind and content. Both are empty if the process died."""
        self._stopwatch.begin_wait()
        while not wait([self._pipe, self._process.sentinel], SLICE):
            slept_before = self._stopwatch.slept
            self._stopwatch.sample()
            if wait([self._pipe], 0):  # It answered meanwhile, and was only waiting for us.
                self._stopwatch.slept = slept_before
            self._check_limits()
        try:
            message = self._pipe.recv_bytes() if self._pipe.poll() else b""
        except (EOFError, OSError):
            message = b""
        return message[:1], message[1:]

    def _receive(self) -> bytes:
        """Return the script's answer."""
        kind, content = self._next_message()
        while kind in messages.FROM_DEBUGGER:
            self._serve_debugger(kind, content.decode(errors="replace"))
            kind, content = self._next_message()
        if kind == messages.LAST_LINES:
            self._lines = json.loads(content)
            return self._receive()
        if kind in (messages.READY, messages.ORDER):
            return content
        if kind == messages.FAILED:
            raise Forfeit(content.decode(errors="replace"))
        if kind == messages.MACHINE_FAILED:
            self._work.check_written()
            raise MachineFault(content.decode(errors="replace"))
        self._process.join(ENDING_SECONDS)
        if self._process.exitcode is None:
            raise Forfeit("it closed its connection to the game")
        raise forfeit_by_exit(self._process.exitcode, before=self._place())

    def _serve_debugger(self, kind: bytes, text: str) -> None:
        """Handle one message from the child's debugger.

        The bot is not timed from a breakpoint until the debugger detaches, since tracing also slows it down.
        """
        text = text.replace(f"{self._task.folder}{os.sep}", "")
        if kind == messages.PAUSED:
            self._is_timed = False
            self.breakpoint_forfeit = Forfeit(f"{text}it called breakpoint(); take that out before you hand it in")
        elif kind == messages.DETACHED:
            self._stopwatch.sample()
            self._check_limits()  # This writes off the time that it has used until now.
            self._is_timed = True
        elif kind == messages.TEXT:
            print(harmless(text), end="", flush=True)
        elif kind == messages.PROMPT:
            with suppress(OSError):  # If it has died, its next message says why.
                self._pipe.send_bytes(_typed_line(text).encode(errors="replace"))
        elif self.breakpoint_forfeit:  # The user has quit.
            raise self.breakpoint_forfeit

    def _check_limits(self) -> None:
        for allowance, used in ((self._computing, self._stopwatch.computed), (self._sleeping, self._stopwatch.slept)):
            if self._is_timed:
                allowance.left -= used - allowance.used
            allowance.left = min(allowance.left, allowance.most)
            allowance.used = used
            if allowance.left < 0:
                raise self._stopped(allowance.cause)
        with suppress(psutil.Error):
            if self._bot.memory_info().rss - self._own_memory > self._limits.memory_mb << 20:
                raise self._stopped(needs_more_memory(self._limits.memory_mb))
        self._work.check_written()

    def _stopped(self, cause: str) -> Forfeit:
        """Abort the bot, and return a forfeit that names the line at which it was stopped.

        SIGABRT makes Python dump its stack. Windows has no equivalent, so there the cause names no line.
        """
        if sys.platform != "win32":
            with suppress(psutil.Error):
                self._bot.send_signal(signal.SIGABRT)
                self._bot.resume()
            self._process.join(ENDING_SECONDS)
        return Forfeit(self._place() + cause)

    def _place(self) -> str:
        """Return the file and line at which the bot stopped, from its stack dump.

        A dump lists the innermost frame first, and escapes every character that is not ASCII.
        """
        dump = self._work.read_output(child.STACK)
        for path in map(str, (self._task.file, self._task.folder)):
            dump = dump.replace(path.encode("ascii", "backslashreplace").decode(), path)
        frames = re.findall(r'File "(.+)", line (\d+)', dump)
        return child.place_among([(name, int(line)) for name, line in reversed(frames)], self._task)

    def close(self) -> str:
        """End the bot and every process that it started, and return what it printed and its traceback."""
        self._process.terminate()
        self._process.join(ENDING_SECONDS)
        if sys.platform != "win32":
            with suppress(OSError):  # The supervisor has left nothing, unless it was killed itself.
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.join()
        self._process.close()
        self._pipe.close()
        printed = self._work.read_output(child.OUTPUT)
        stack = self._work.read_output(child.STACK)
        if stack.startswith(("Traceback", "  File")):
            printed += stack
        return printed.replace(f"{self._task.folder}{os.sep}", "")


def _typed_line(prompt: str) -> str:
    try:
        return input(prompt) + "\n"
    except EOFError:
        return ""


def compile_kernels() -> None:
    """Compile the kernels for both ends of the pipe in advance, so that no entrant is charged for that time."""
    scripting.compile_kernels()
    _first_fault(new_orders(1), child.ONLY_ROW)


@kernel
def _first_fault(orders: Array, rows: Array) -> tuple[int, int]:
    return first_fault(orders, rows)
