"""Runs the server's program once, and reads its ports and its readiness from its log."""

import re
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable, Sequence
from pathlib import Path

from neatbots.errors import NeatbotsError

KEPT_LINES = 12
LONGEST_LINE = 2000
POLL_SECONDS = 0.1  # Windows does not let Ctrl-C break an endless wait.
TERMINAL_CODE = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")
# The game's own colour codes end in any byte, so a letter may come just before a port's name.
PORT = re.compile(r"(Bot|Control|Observing)ServerPort: ?(\d{1,5})\b")
READY = "START MATCH"

PortNumbers = tuple[int, int, int]  # The bot, control and observer ports. One that is switched off is 0.


class ServerProcess:
    """Runs the server's program under `keeper.py`, and reads its log in a background thread.

    Args:
        command: The program and its arguments.
        folder: The folder to run it in.
        passwords: Text to blank out of the log lines that are kept for error messages.
        on_ready: Called in the background thread with the ports, each time that a map has loaded.
    """

    def __init__(
        self, command: Sequence[str], folder: Path, passwords: Sequence[str], on_ready: Callable[[PortNumbers], None]
    ) -> None:
        self._passwords = [password for password in passwords if password]
        self._on_ready = on_ready
        self._lines: deque[str] = deque(maxlen=KEPT_LINES)
        self._ready = threading.Event()
        self._failure: Exception | None = None
        # The keeper gets its own process group, so that on Ctrl-C our bots can leave before the server ends.
        self._keeper = subprocess.Popen(
            [sys.executable, "-I", str(Path(__file__).with_name("keeper.py")), *command],
            cwd=folder,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self._reader = threading.Thread(target=self._read_log, daemon=True)
        self._reader.start()

    def _read_log(self) -> None:
        log = self._keeper.stdout
        ports: dict[str, int] = {}
        assert log is not None
        with log:
            while line := log.readline(LONGEST_LINE):
                line = TERMINAL_CODE.sub("", line)
                self._keep(line)
                if "BotServerPort:" in line:
                    ports = {kind: int(port) for kind, port in PORT.findall(line)}
                elif READY in line and "Bot" in ports:
                    self._announce((ports["Bot"], ports.get("Control", 0), ports.get("Observing", 0)))
                    ports = {}

    def _keep(self, line: str) -> None:
        for password in self._passwords:
            line = line.replace(password, "...")
        self._lines.append(line.rstrip())

    def _announce(self, ports: PortNumbers) -> None:
        try:
            self._on_ready(ports)
        except Exception as failure:  # Keep reading the log. `wait_until_ready` raises this error.
            self._failure = failure
        self._ready.set()

    @property
    def status(self) -> int | None:
        """The program's exit status, or None while it is running."""
        return self._keeper.poll()

    def wait_until_ready(self, seconds: float, given_up: threading.Event) -> None:
        """Wait until the server has named its ports and started its match.

        Raises:
            NeatbotsError: If the program ends, `seconds` pass or `given_up` is set first. The program is then stopped.
        """
        for _ in range(round(seconds / POLL_SECONDS)):
            if self._ready.wait(POLL_SECONDS) or given_up.is_set() or not self._reader.is_alive():
                break
        if self._failure is not None:
            raise self._failure
        if not self._ready.is_set():
            ended = not self._reader.is_alive()
            self.stop()
            cause = f"did not name its ports and start its match in {seconds:g} s"
            if ended:
                cause = f"ended with status {self.status}"
            raise NeatbotsError(f"the server {cause}. {self.log_tail()}")

    def log_tail(self) -> str:
        """Return the last lines of the log, worded for the end of an error message."""
        lines = [line for line in list(self._lines) if line]
        return "Its log ends:\n" + "\n".join(f"  {line}" for line in lines) if lines else "It logged nothing"

    def stop(self) -> None:
        """End the program and its descendants, by closing the keeper's standard input, and wait until they are gone."""
        assert self._keeper.stdin is not None
        self._keeper.stdin.close()
        self._keeper.wait()
        self._reader.join(1.0)
