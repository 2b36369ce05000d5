"""The keeper: a small program that runs another, and ends it and its descendants when its own standard input closes.

That pipe closes however the keeper's parent ends, so even a killed neatbots leaves no server behind. The descendants
are also ended when the program exits by itself. The keeper imports nothing of ours, and exits with the program's
status.
"""

import ctypes
import os
import queue
import secrets
import shutil
import signal
import site
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import psutil

GRACE = 5.0  # A program has this many seconds to end by itself.
POLL_SECONDS = 0.05
MARK_VARIABLE = "NEATBOTS_KEEPER"

PR_SET_CHILD_SUBREAPER = 36
JOB_OBJECT_EXTENDED_LIMIT_INFORMATION = 9
JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE = 0x2000


class _JobLimits(ctypes.Structure):
    """Windows' JOBOBJECT_EXTENDED_LIMIT_INFORMATION, of which only the flags are used."""

    _fields_ = (
        ("time_limits", ctypes.c_int64 * 2),
        ("flags", ctypes.c_uint32),
        ("working_set_sizes", ctypes.c_size_t * 2),
        ("process_limit", ctypes.c_uint32),
        ("affinity", ctypes.c_size_t),
        ("priority_and_scheduling", ctypes.c_uint32 * 2),
        ("io_counters", ctypes.c_uint64 * 6),
        ("memory_sizes", ctypes.c_size_t * 4),
    )


def hold_orphans() -> bool:
    """Ask the system to tie every descendant to this process even if its parent dies. Return whether it will."""
    if sys.platform == "win32":
        # Descendants inherit the job, and Windows ends them all when this process's handle to it closes.
        kernel = ctypes.WinDLL("kernel32")
        kernel.CreateJobObjectW.restype = ctypes.c_void_p
        kernel.GetCurrentProcess.restype = ctypes.c_void_p
        job = ctypes.c_void_p(kernel.CreateJobObjectW(None, None))
        limits = _JobLimits(flags=JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE)
        size = ctypes.sizeof(limits)
        if not kernel.SetInformationJobObject(job, JOB_OBJECT_EXTENDED_LIMIT_INFORMATION, ctypes.byref(limits), size):
            return False
        return bool(kernel.AssignProcessToJobObject(job, ctypes.c_void_p(kernel.GetCurrentProcess())))
    if sys.platform == "linux":
        arguments = map(ctypes.c_ulong, (1, 0, 0, 0))
        return bool(ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, *arguments) == 0)
    return False


def find_marked(mark: str) -> "list[psutil.Process]":
    """Return the processes that inherited this mark in their environment, which is how orphans are found on macOS."""
    import psutil

    started = psutil.Process().create_time()
    marked = []
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            if process.create_time() >= started and process.environ().get(MARK_VARIABLE) == mark:
                marked.append(process)
    return marked


class ProcessTree:
    """Starts a program, and keeps track of every process that descends from it."""

    def __init__(self, command: list[str]) -> None:
        self._holds_orphans = hold_orphans()
        self._mark = secrets.token_hex(8)
        # Left to itself, Windows searches beside our interpreter before the PATH, so `python` would be the base Python
        # and not the virtual environment's.
        executable = shutil.which(command[0]) or command[0]
        self.program = subprocess.Popen(
            [executable, *command[1:]],
            stdin=subprocess.DEVNULL,
            env=os.environ | {MARK_VARIABLE: self._mark},
            start_new_session=True,
        )

    def reap_orphans(self) -> None:
        """Collect the adopted processes that have exited, which would otherwise stay as zombies."""
        if sys.platform == "linux":
            with suppress(ChildProcessError):
                while ended := os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT):
                    if ended.si_pid == self.program.pid:
                        self.program.poll()
                    else:
                        os.waitpid(ended.si_pid, 0)

    def _living(self) -> "set[psutil.Process]":
        import psutil

        self.program.poll()
        self.reap_orphans()
        living = set(psutil.Process().children(recursive=True))
        if not self._holds_orphans:
            living.update(find_marked(self._mark))
        return living

    def _signal_all(self, *, by_force: bool) -> None:
        import psutil

        for process in self._living():
            with suppress(psutil.Error):
                if by_force:
                    process.kill()
                else:
                    process.terminate()
        if by_force and sys.platform != "win32":
            # This also reaches a process in the program's group that has lost its mark.
            with suppress(OSError):
                os.killpg(self.program.pid, signal.SIGKILL)

    def ask_to_end(self) -> None:
        """Ask every process to terminate, and wait up to GRACE seconds for them to do so."""
        self._signal_all(by_force=False)
        deadline = time.monotonic() + GRACE
        while self._living() and time.monotonic() < deadline:
            time.sleep(POLL_SECONDS)

    def kill(self) -> None:
        """Kill every process. This takes several rounds, since a process may start another just before it dies."""
        deadline = time.monotonic() + GRACE
        self._signal_all(by_force=True)
        while self._living() and time.monotonic() < deadline:
            time.sleep(POLL_SECONDS)
            self._signal_all(by_force=True)


def _listen_for_stop() -> "queue.SimpleQueue[object]":
    """Return a queue that gets an entry when standard input closes, or this process is told to end."""
    requests: queue.SimpleQueue[object] = queue.SimpleQueue()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda received, _: requests.put(received))
    threading.Thread(target=lambda: requests.put(os.read(sys.stdin.fileno(), 1)), daemon=True).start()
    return requests


def main() -> None:
    """Run the command in `sys.argv` until it exits or a stop is requested, and then end all its descendants."""
    # Python's isolated mode leaves out the places where `pip install --user` and `--target` put psutil.
    sys.path += [str(Path(__file__).parents[3]), site.getusersitepackages()]
    stop_requests = _listen_for_stop()
    try:
        tree = ProcessTree(sys.argv[1:])
    except OSError as error:
        sys.exit(f"cannot run {sys.argv[1]}: {error.strerror}")
    while tree.program.poll() is None and stop_requests.empty():
        tree.reap_orphans()
        time.sleep(POLL_SECONDS)
    if tree.program.poll() is None:
        tree.ask_to_end()
    tree.kill()
    status = tree.program.wait()
    sys.exit(status if status >= 0 else 128 - status)


if __name__ == "__main__":
    main()
