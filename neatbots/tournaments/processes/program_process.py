"""Runs an entrant that is a program, and says why if it fails."""

import os
import subprocess
import sys
import threading
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import IO

import psutil

from neatbots.arenas.launching import keeper
from neatbots.tournaments.entrant import Entrant
from neatbots.tournaments.faults import Forfeit, MachineFault, forfeit_by_exit
from neatbots.tournaments.processes.limits import KEPT_OUTPUT, needs_more_memory
from neatbots.tournaments.processes.stopwatch import Stopwatch
from neatbots.tournaments.processes.work_folder import WorkFolder

START_UP_OUTPUT = KEPT_OUTPUT // 5  # The rest of the log is kept for the match itself.
READ_BYTES = 1 << 16
LONGEST_LAST_LINE = 200
# Without these, Pogamut would use its default ports, where we have no server. The command's own options override them.
POGAMUT_OPTIONS = (
    "-Dpogamut.ut2004.bot.host={host} -Dpogamut.ut2004.bot.port={port} "
    "-Dpogamut.ut2004.server.host={host} -Dpogamut.ut2004.server.port={control_port}"
)


class _Excerpt:
    """The beginning and the end of a stream of output."""

    def __init__(self, most_bytes: int) -> None:
        self._half = most_bytes // 2
        self._head = b""
        self._tail = b""
        self._total = 0

    def add(self, data: bytes) -> None:
        room = self._half - len(self._head)
        self._head += data[:room]
        self._tail = (self._tail + data[room:])[-self._half :]
        self._total += len(data)

    def text(self) -> str:
        left_out = self._total - len(self._head) - len(self._tail)
        gap = f"\n({left_out:,} bytes are left out here.)\n".encode() if left_out else b""
        return (self._head + gap + self._tail).decode(errors="replace")


class ProgramProcess:
    """One run of an entrant's command, under a keeper that ends whatever it starts."""

    def __init__(self, work: WorkFolder, told: Mapping[str, object], memory_mb: int) -> None:
        """Start the program. `told` has the values for {host}, {port} and {control_port} in its command."""
        self._work = work
        self._memory_mb = memory_mb
        self._at_start_up = _Excerpt(START_UP_OUTPUT)
        self._in_match = _Excerpt(KEPT_OUTPUT - START_UP_OUTPUT)
        self._growing: _Excerpt | None = self._at_start_up
        words = list(work.entrant.command)
        for name, value in told.items():
            words = [word.replace(f"{{{name}}}", str(value)) for word in words]
        java_options = f"{os.environ.get('JAVA_TOOL_OPTIONS', '')} {POGAMUT_OPTIONS.format_map(told)}".strip()
        try:
            if work.submission:
                _prepare(work.entrant, work.submission)
            self._keeper = subprocess.Popen(
                [sys.executable, "-I", keeper.__file__, *words],
                cwd=work.submission,
                env=os.environ | {"JAVA_TOOL_OPTIONS": java_options, "TMPDIR": str(work.path)},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )
        except OSError as error:
            raise MachineFault(f"no process could be started for {work.entrant.name}: {error.strerror}") from None
        self.stopwatch = Stopwatch(self._keeper.pid, self._keeper.pid)
        self._reader = threading.Thread(target=self._read, args=(self._keeper.stdout,), daemon=True)
        self._reader.start()

    def _read(self, output: IO[bytes]) -> None:
        with output:
            while data := os.read(output.fileno(), READ_BYTES):
                if excerpt := self._growing:
                    excerpt.add(data)

    def note_match_began(self) -> None:
        """Log further output as part of the match, so that a noisy start-up cannot crowd it out."""
        self._growing = self._in_match

    def note_match_ended(self) -> None:
        """Stop logging, since output from the shutdown would only push the match's last lines out of the log."""
        self._growing = None

    def wait_for_exit(self, seconds: float) -> None:
        """Wait for the program to exit, for at most this many seconds."""
        with suppress(subprocess.TimeoutExpired):
            self._keeper.wait(seconds)

    def check(self) -> None:
        """Raise `Forfeit` if the program has exited, or has exceeded a limit."""
        self._work.check_written()
        status = self._keeper.poll()
        if status is not None:
            self._reader.join(keeper.GRACE)
            lines = self._printed().strip().splitlines()
            last = f", and its last line was: {lines[-1].strip()[:LONGEST_LAST_LINE]}" if lines else ""
            # The keeper reports a signal as a shell does.
            raise forfeit_by_exit(128 - status if 128 < status < 160 else status, after=last)
        with suppress(psutil.Error):
            if sum(process.memory_info().rss for process in self.stopwatch.processes()[1:]) > self._memory_mb << 20:
                raise Forfeit(needs_more_memory(self._memory_mb))

    def _printed(self) -> str:
        return self._at_start_up.text() + self._in_match.text()

    def close(self) -> str:
        """End the program and every process that it started, and return what it printed."""
        assert self._keeper.stdin is not None
        self._keeper.stdin.close()
        self._keeper.wait()
        self._reader.join(keeper.GRACE)
        printed = self._printed().rstrip("\n")
        return f"{printed}\n" if printed else ""


def _prepare(entrant: Entrant, folder: Path) -> None:
    """Give the program's file the name that the command has for it, and the permission that a zip may have lost."""
    if entrant.renaming:
        (folder / entrant.renaming.expected).parent.mkdir(parents=True, exist_ok=True)
        (folder / entrant.renaming.handed_in).replace(folder / entrant.renaming.expected)
    program = entrant.command[0]
    if not os.path.isabs(program) and (folder / program).is_file():
        (folder / program).chmod(0o755)
