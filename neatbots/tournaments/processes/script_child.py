"""The process in which one hand-written bot plays one match. It is told that bot's percepts, and nothing else.

It imports neither `sensors`, `motors` nor `evolution`, so a submission may have files of those names.
"""

import errno
import faulthandler
import io
import json
import linecache
import os
import random
import sys
import sysconfig
import tempfile
import traceback
import types
from collections.abc import Sequence
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

import numpy as np
import psutil

from gamebots_client.errors import PlayerError
from gamebots_client.level.navgraph import NavGraph
from gamebots_client.play.orders import new_orders
from gamebots_client.play.percepts import PERCEPT, new_percepts
from gamebots_client.scripting import ScriptedBot, compile_kernels
from neatbots.plugins import source_text
from neatbots.shadowing import PACKAGES
from neatbots.tournaments.faults import DISK_FULL_ERRORS
from neatbots.tournaments.processes.limits import KEPT_OUTPUT, MOST_WRITTEN_MB, WROTE_TOO_MUCH, needs_more_memory
from neatbots.tournaments.processes.messages import FAILED, LAST_LINES, MACHINE_FAILED, ORDER, PAUSED, READY, STARTED
from neatbots.tournaments.processes.supervisor import supervise
from neatbots.tournaments.submissions import notebooks

if sys.platform != "win32":
    import resource

OUTPUT = "output"  # The file that receives what the bot prints.
STACK = "stack"  # The file that records where the bot was when it failed.
LONGEST_CAUSE = 300
ONLY_ROW = np.zeros(1, np.int64)
PART_MODULES = ("sensors.bank", "motors.bank", "neatbots.fitness")
LIBRARIES = tuple(Path(sysconfig.get_path(name)) for name in ("stdlib", "purelib", "platlib"))
OURS = tuple(Path(__file__).parents[3] / name for name in ("neatbots", *PACKAGES))


class ScriptTask(NamedTuple):
    """What the child process must do: which bot to load, where, and within which limits."""

    file: Path
    bot_name: str
    folder: Path  # The folder that holds all of the entrant's own files.
    scratch: Path
    memory_mb: int
    graph: NavGraph | None  # With None, the file is only imported, and what it defines is reported.
    seed: int
    is_plugin: bool
    may_debug: bool
    seat_number: int  # Counts the entrant's own seats in the match, which decides the bot's role.


class _ReadsInput(BaseException):
    """Raised when the bot reads input. It is not an `Exception`, so a loop that retries on errors cannot catch it."""


class _CalledBreakpoint(BaseException):
    """Raised when the bot calls `breakpoint()`. It is not an `Exception`, so the bot cannot catch it by accident."""


class _NoInput(io.TextIOBase):
    def read(self, size: int | None = -1, /) -> NoReturn:
        raise _ReadsInput

    def readline(self, size: int = -1, /) -> NoReturn:  # type: ignore[override]
        raise _ReadsInput

    @property
    def buffer(self) -> "_NoInput":
        return self


class _Output(io.TextIOWrapper):
    """Begins each line with the game's time, and stops writing once nothing more would be kept."""

    def __init__(self) -> None:
        super().__init__(io.FileIO(1, "w", closefd=False), "utf-8", "replace", write_through=True)
        self.prefix = ""
        self._at_start = True
        self._written = 0

    def write(self, text: str) -> int:
        if self._written > KEPT_OUTPUT:
            return len(text)
        for line in text[: KEPT_OUTPUT + 1].splitlines(keepends=True):
            self._written += super().write(self.prefix + line if self._at_start else line)
            self._at_start = line.endswith("\n")
        return len(text)


_exit = os._exit


def _confine(task: ScriptTask, printed: int) -> _Output:
    """Isolate this process for the entrant: its streams, folders, limits and seeds. `printed` receives its output."""
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    for stream in (1, 2):
        os.dup2(printed, stream)
    if sys.platform != "win32":
        _lower_limit(resource.RLIMIT_FSIZE, MOST_WRITTEN_MB << 20)
    os.environ["TMPDIR"] = tempfile.tempdir = str(task.scratch)  # Entrants' temporary files then cannot collide.
    sys.stdin = _NoInput()
    sys.stdout = sys.stderr = output = _Output()
    stack = os.open(task.scratch / STACK, os.O_WRONLY | os.O_CREAT)
    faulthandler.enable(stack)

    def exit_with_stack(status: int) -> NoReturn:
        faulthandler.dump_traceback(stack)
        _exit(status)

    def refuse_to_play(*_: object, **__: object) -> NoReturn:
        raise PlayerError('it calls play(), which joins a server; put that under `if __name__ == "__main__":`')

    os._exit = exit_with_stack
    ScriptedBot.play = refuse_to_play  # type: ignore[method-assign]
    if not task.is_plugin:
        os.chdir(task.file.parent)
    sys.path.insert(0, str(task.file.parent))
    sys.argv = [task.file.name]
    sys.dont_write_bytecode = True
    random.seed(task.seed)
    np.random.seed(task.seed % 2**32)
    return output


def _handle_breakpoints(task: ScriptTask, parent: Connection) -> None:
    """Make breakpoint() open a debugger if the task allows one, and otherwise be a forfeit."""

    def on_breakpoint(*_: object, **__: object) -> None:
        if not task.may_debug:
            raise _CalledBreakpoint
        if task.graph is None:  # This is only a trial import. The match imports the file again, and stops then.
            return
        # This is imported late, since pdb's own imports would hide a submission's code.py or cmd.py.
        from neatbots.tournaments.processes.debugger import debugger_on

        frames = [(frame.filename, frame.lineno) for frame in traceback.extract_stack()]
        parent.send_bytes(PAUSED + place_among(frames, task).encode(errors="replace"))
        debugger_on(parent).set_trace(sys._getframe(1))

    if os.environ.get("PYTHONBREAKPOINT") != "0":
        sys.breakpointhook = on_breakpoint


def _lower_limit(kind: int, wanted: int) -> None:
    most = resource.getrlimit(kind)[1]
    resource.setrlimit(kind, (wanted if most < 0 else min(wanted, most), most))


def _limit_memory(megabytes: int) -> bool:
    """Limit this process's memory. Only Linux enforces the limit, by a `MemoryError` where the bot asks for more.

    Return False if the limits that we were started with, as by `ulimit`, leave the bot less than it is due.
    """
    if sys.platform != "linux":
        return True
    used = psutil.Process().memory_info()
    _lower_limit(resource.RLIMIT_DATA, used.data + (megabytes << 20))
    taken = {resource.RLIMIT_DATA: used.data, resource.RLIMIT_AS: used.vms}
    return not any(0 <= resource.getrlimit(kind)[0] < size + (megabytes << 20) for kind, size in taken.items())


def _lift_memory_limit() -> None:
    if sys.platform == "linux":
        most = resource.getrlimit(resource.RLIMIT_DATA)[1]
        resource.setrlimit(resource.RLIMIT_DATA, (most, most))


def _code_of(file: Path) -> dict[str, str]:
    """Return the code to run, by the file name that a traceback should show. Each cell of a notebook is separate."""
    if not notebooks.is_notebook(file.name):
        return {str(file): source_text(file.read_bytes())}
    try:
        return {f"{file}, cell {number}": code for number, code in notebooks.code_cells(file.read_bytes()).items()}
    except ValueError as error:
        raise PlayerError(f"{file.name} cannot be read: {error}") from None


def _import(file: Path) -> types.ModuleType:
    """Run a script as a module. Other files can import it by its name, or as `bot` if there is no other bot.py."""
    module = types.ModuleType("bot" if file.stem.lower() == "bot" or not file.with_name("bot.py").exists() else "entry")
    module.__file__ = str(file)
    sys.modules.setdefault(module.__name__, module)
    if file.stem not in sys.stdlib_module_names:
        sys.modules.setdefault(file.stem, module)
    for name, code in _code_of(file).items():
        linecache.cache[name] = (len(code), None, code.splitlines(keepends=True), name)
        exec(compile(code, name, "exec"), module.__dict__)
    return module


def _the_bot(module: types.ModuleType, file: Path) -> type[ScriptedBot]:
    """Return the script's one bot class, or raise `PlayerError` if it has none or several.

    A class that the file defines is preferred to one that it imports. A class that another one extends does not count.
    """
    kinds = [one for one in vars(module).values() if isinstance(one, type) and issubclass(one, ScriptedBot)]
    kinds = [kind for kind in dict.fromkeys(kinds) if kind is not ScriptedBot]
    kinds = [kind for kind in kinds if kind.__module__ == module.__name__] or kinds
    kinds = [kind for kind in kinds if not any(other is not kind and issubclass(other, kind) for other in kinds)]
    if not kinds:
        raise PlayerError(f"{file.name} defines no subclass of ScriptedBot")
    if len(kinds) > 1:
        names = ", ".join(kind.__name__ for kind in kinds)
        raise PlayerError(f"{file.name} defines several bots, and should keep one: {names}")
    if kinds[0].think is ScriptedBot.think and kinds[0].decide is ScriptedBot.decide:
        raise PlayerError(f"{file.name}: the class {kinds[0].__name__} has no method think")
    return kinds[0]


def _inspect(task: ScriptTask) -> dict[str, Any]:
    """Import the file, and for a plugin return its bots, its own imported files, and whether it may define parts."""
    known = set(sys.modules)
    module = _import(task.file)
    if not task.is_plugin:
        _the_bot(module, task.file)
        return {}
    files = {name: str(getattr(sys.modules[name], "__file__", "")) for name in sys.modules.keys() - known}
    own = sorted(file for file in files.values() if _is_own(file, task))
    has_parts = any(name in files for name in PART_MODULES)
    return {"bots": list(ScriptedBot.catalogue), "files": own, "has_parts": has_parts}


def _play(task: ScriptTask, graph: NavGraph, parent: Connection, output: _Output) -> None:
    for array in graph.arrays:  # They arrive writable, and the kernels were compiled for arrays that are not.
        array.flags.writeable = False
    module = _import(task.file)
    kind = ScriptedBot.catalogue[task.bot_name] if task.bot_name else _the_bot(module, task.file)
    player = kind.player(graph, 1)
    percepts = new_percepts(1)
    orders = new_orders(1)
    needs = player.seat(0, {"role": kind._role_of_seat(task.seat_number)}, task.seed)
    parent.send_bytes(READY + json.dumps({"rays": needs.rays}).encode())
    while True:
        try:
            told = np.frombuffer(parent.recv_bytes(), np.uint8)
        except EOFError:
            return
        percepts.view(np.uint8)[:] = told[: PERCEPT.itemsize]
        orders.view(np.uint8)[:] = told[PERCEPT.itemsize :]
        output.prefix = f"[{percepts['time'][0]:7.2f}] "
        try:
            player.act(percepts, orders, ONLY_ROW)
        except BaseException:  # The lines logged just before a failure are the most useful ones.
            parent.send_bytes(LAST_LINES + _pass_on(player.take_log(0), output))
            raise
        parent.send_bytes(ORDER + orders.tobytes() + _pass_on(player.take_log(0), output))


def _pass_on(lines: list[str], output: _Output) -> bytes:
    """Print the lines that the bot has logged, and return them encoded for the parent."""
    output.writelines(line + "\n" for line in lines)
    return json.dumps(lines).encode()


def _is_own(file: str, task: ScriptTask) -> bool:
    """Return whether a file is the entrant's own. A plugin's folder may also hold libraries, or neatbots itself."""
    path = Path(file)
    is_library = any(path.is_relative_to(folder) for folder in (*OURS, *LIBRARIES))
    return path.is_relative_to(task.folder) and not is_library


def place_among(frames: Sequence[tuple[str, int | None]], task: ScriptTask) -> str:
    """Return "FILE, line N: " for the last of these frames that is in the entrant's own code, or "" if none is."""
    own = [(Path(file), line) for file, line in frames if _is_own(file, task)]
    return f"{own[-1][0].relative_to(task.folder).as_posix()}, line {own[-1][1]}: " if own else ""


def _cause(error: BaseException, task: ScriptTask) -> str:
    frames = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    what = f"{type(error).__name__}: {error}".removesuffix(": ")
    if isinstance(error, SyntaxError):
        frames.append((error.filename or "", error.lineno))
        what = f"{type(error).__name__}: {error.msg}"
    elif isinstance(error, SystemExit):
        what = "it called exit()"
    elif isinstance(error, _ReadsInput):
        what = "it tried to read input, and nobody can type during a match"
    elif isinstance(error, _CalledBreakpoint):
        what = "it called breakpoint(), which opens a debugger only when neatbots check is run on a terminal"
    elif isinstance(error, MemoryError):
        what = needs_more_memory(task.memory_mb)
    elif isinstance(error, OSError) and error.errno == errno.EFBIG:
        what = WROTE_TOO_MUCH
    elif isinstance(error, PlayerError):
        what = str(error)
    return place_among(frames, task) + what.replace(f"{task.folder}{os.sep}", "")[:LONGEST_CAUSE]


def _print_traceback(error: BaseException, task: ScriptTask) -> None:
    """Write the traceback from the entrant's own code on, to a separate file that heavy printing cannot fill."""
    trace = error.__traceback__
    while trace and not _is_own(trace.tb_frame.f_code.co_filename, task):
        trace = trace.tb_next
    text = "".join(traceback.format_exception(type(error), error, trace, limit=-20))
    (task.scratch / STACK).write_text(text, "utf-8", "replace")


def _last_message(error: BaseException, task: ScriptTask, had_its_memory: bool) -> bytes:
    if isinstance(error, OSError) and error.errno in DISK_FULL_ERRORS:
        return MACHINE_FAILED + b"the disk is full"
    if isinstance(error, MemoryError) and not had_its_memory:
        reason = f"this machine's limits leave an entrant less than its {task.memory_mb} MB"
        return MACHINE_FAILED + f"{reason}; raise them, or lower `memory=`".encode()
    return FAILED + _cause(error, task).encode(errors="replace")


def main(task: ScriptTask, parent: Connection) -> None:
    """Run the child process: confine it, then import or play the bot, and report any failure to the parent."""
    compile_kernels()
    output = _confine(task, supervise(task.scratch / OUTPUT, parent))
    _handle_breakpoints(task, parent)
    had_its_memory = _limit_memory(task.memory_mb)
    parent.send_bytes(STARTED + str(os.getpid()).encode())
    parent.recv_bytes()  # The parent answers once it has begun to watch this process.
    try:
        if task.graph is None:
            parent.send_bytes(READY + json.dumps(_inspect(task)).encode())
        else:
            _play(task, task.graph, parent, output)
    except BaseException as error:
        _lift_memory_limit()
        with suppress(OSError):
            _print_traceback(error, task)
        with suppress(OSError):
            parent.send_bytes(_last_message(error, task, had_its_memory))
    _exit(0)
