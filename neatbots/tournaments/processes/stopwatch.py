"""Measures how long an entrant's processes have computed, and how long they have slept.

Time in which they were ready to run, and the machine was busy with something else, counts as neither.
"""

import sys
import time
from contextlib import suppress

import psutil

from neatbots.tournaments.faults import MachineFault

BUSY_STATES = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
LONGEST_SAMPLE = 0.5  # A longer gap between two samples is a pause of the whole machine.
STALLED_SECONDS = 900.0  # One wait that lasts this long, with no limit passed, means that the machine is stuck.


class Stopwatch:
    """Tracks the CPU time and the sleep of one entrant's processes, by sampling them."""

    def __init__(self, root: int, main: int) -> None:
        """Start timing. `root` is the process id that all the entrant's processes descend from, and `main` plays."""
        self._root = psutil.Process(root)
        self._main = psutil.Process(main)
        self._main_seconds = 0.0
        self._other_seconds = 0.0
        self.slept = 0.0
        self.begin_wait()
        self.read_main()
        self._seconds_before = self._main_seconds

    @property
    def computed(self) -> float:
        """The CPU seconds that all the entrant's processes have used, as of the last reading."""
        return self._main_seconds + self._other_seconds - self._seconds_before

    def read_main(self) -> None:
        """Read the CPU time of the main process alone, which is quick."""
        with suppress(psutil.Error):
            times = self._main.cpu_times()
            self._main_seconds = times.user + times.system

    def begin_wait(self) -> None:
        """Note that we are starting to wait for the entrant. Until now it was waiting for us, which is not charged."""
        self._sampled_at = time.monotonic()
        self._waited = 0.0

    def processes(self) -> list[psutil.Process]:
        """Return the root process and all its descendants, or an empty list if it has gone."""
        with suppress(psutil.Error):
            return [self._root, *self._root.children(recursive=True)]
        return []

    def sample(self) -> None:
        """Read the CPU time of all the entrant's processes, and charge it for sleep if none of them is busy.

        Call this several times a second while waiting. It raises `MachineFault` if the machine gives the entrant almost
        no time for many minutes.
        """
        before = self.computed
        processes = self.processes()
        self.read_main()
        total = sum(map(_cpu_seconds, processes))
        self._other_seconds = max(self._other_seconds, total - self._main_seconds)
        now = time.monotonic()
        elapsed = min(now - self._sampled_at, LONGEST_SAMPLE)
        self._sampled_at = now
        # Only Linux tells a process that waits for a core from one that sleeps.
        is_busy = any(map(_is_busy, processes)) if sys.platform == "linux" else self.computed > before
        if not is_busy:
            self.slept += elapsed
        self._waited += elapsed
        if self._waited > STALLED_SECONDS + self.computed + self.slept:
            raise MachineFault(f"the machine gave an entrant next to no time in {STALLED_SECONDS / 60:g} minutes")


def _cpu_seconds(process: psutil.Process) -> float:
    """Return a process's CPU time, including that of the children which it has waited for."""
    with suppress(psutil.Error):
        times = process.cpu_times()
        return times.user + times.system + times.children_user + times.children_system
    return 0.0


def _is_busy(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        for thread in process.threads():
            with suppress(psutil.Error):
                if psutil.Process(thread.id).status() in BUSY_STATES:
                    return True
    return False
