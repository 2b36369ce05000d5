"""Supervises the process of a hand-written bot: caps its output, and ends any processes that it starts.

The supervisor runs none of the entrant's code, so it can still act when the bot hangs or crashes, or when the
tournament is killed.
"""

import multiprocessing
import os
import secrets
import select
import signal
import sys
import threading
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import NoReturn

import psutil

from neatbots.arenas.launching.keeper import MARK_VARIABLE, find_marked, hold_orphans
from neatbots.tournaments.processes.limits import KEPT_OUTPUT

if sys.platform != "win32":
    import resource

READ_BYTES = 1 << 16
WRITE_FLAGS = os.O_WRONLY | os.O_CREAT | os.O_APPEND

_exit = os._exit  # Keep the original, since the bot's process replaces `os._exit`.


def supervise(output_file: Path, parent: Connection) -> int:
    """Fork, and return only in the child that will run the bot, with the descriptor to which it should print.

    The calling process stays behind as the supervisor until the bot ends, our parent ends, or SIGTERM arrives. It then
    exits with the bot's status. Windows cannot fork, so there the bot runs in the calling process, inside a job object.
    """
    holds_orphans = hold_orphans()
    output = os.open(output_file, WRITE_FLAGS)
    if sys.platform == "win32":
        threading.Thread(target=_end_with_parent, daemon=True).start()
        return output
    else:
        os.setsid()  # It loses the terminal, so Ctrl-C is the tournament's to handle.
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        os.environ[MARK_VARIABLE] = secrets.token_hex(8)
        printed, to_print = os.pipe()
        signal.pthread_sigmask(signal.SIG_BLOCK, _SIGNALS)  # No signal may arrive before its handler is set.
        bot = os.fork()
        if bot == 0:
            signal.pthread_sigmask(signal.SIG_UNBLOCK, _SIGNALS)
            os.close(printed)
            os.close(output)
            return to_print
        os.close(to_print)
        parent.close()
        _Supervisor(bot, printed, output, holds_orphans).run()


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    _exit(1)


if sys.platform != "win32":
    _SIGNALS = (signal.SIGCHLD, signal.SIGTERM)

    class _Supervisor:
        def __init__(self, bot: int, printed: int, output: int, holds_orphans: bool) -> None:
            self._bot = bot
            self._printed = printed
            self._output = output
            self._holds_orphans = holds_orphans
            self._room = KEPT_OUTPUT + 1  # The last byte shows that there was more.
            self._status: int | None = None

        def run(self) -> NoReturn:
            self._watch()
            self._end_all()
            os.set_blocking(self._printed, False)
            with suppress(BlockingIOError):
                while self._room and self._copy_output():
                    pass
            status = self._status or 0
            if status < 0:
                with suppress(OSError, ValueError):
                    signal.signal(-status, signal.SIG_DFL)
                os.kill(os.getpid(), -status)
            _exit(status)

        def _watch(self) -> None:
            parent = multiprocessing.parent_process()
            assert parent is not None
            signalled, wake = os.pipe()
            os.set_blocking(wake, False)
            signal.set_wakeup_fd(wake)
            for number in _SIGNALS:
                signal.signal(number, lambda *_: None)
            signal.pthread_sigmask(signal.SIG_UNBLOCK, _SIGNALS)
            watched = [parent.sentinel, signalled, self._printed]
            while self._status is None:
                ready = select.select(watched, [], [])[0]
                if self._printed in ready and not self._copy_output():
                    watched.remove(self._printed)
                if parent.sentinel in ready or (signalled in ready and signal.SIGTERM in os.read(signalled, 256)):
                    return
                self._reap()

        def _copy_output(self) -> bool:
            """Copy some of the bot's output to its file, and return False at its end. What does not fit is dropped."""
            data = os.read(self._printed, READ_BYTES)
            kept = data[: self._room]
            if kept:
                self._room -= len(kept)
                with suppress(OSError):
                    os.write(self._output, kept)
            return bool(data)

        def _reap(self) -> bool:
            """Collect the children that have ended. Return whether any are left."""
            try:
                while True:
                    child, status = os.waitpid(-1, os.WNOHANG)
                    if not child:
                        return True
                    if child == self._bot:
                        self._status = os.waitstatus_to_exitcode(status)
            except ChildProcessError:
                return False

        def _end_all(self) -> None:
            """Kill the bot and all its descendants.

            Where orphans become our children, a bot that started nothing is dealt with without listing any processes.
            """
            if not self._holds_orphans:
                _kill([*psutil.Process().children(recursive=True), *find_marked(os.environ[MARK_VARIABLE])])
            if self._status is None:
                os.kill(self._bot, signal.SIGKILL)
                self._status = os.waitstatus_to_exitcode(os.waitpid(self._bot, 0)[1])
            while self._reap():
                _kill(psutil.Process().children(recursive=True))


def _kill(processes: list[psutil.Process]) -> None:
    for process in processes:
        if process.pid != os.getpid():
            with suppress(psutil.Error):
                process.kill()
