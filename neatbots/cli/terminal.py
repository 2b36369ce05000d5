"""All that is written to the terminal. Results go to standard output, and everything else to standard error."""

import io
import logging
import os
import shlex
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from datetime import timedelta
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.text import Text

from neatbots import plugins
from neatbots.terminal_text import harmless

# Markup is off: names from users and servers stay text.
results = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
notices = Console(markup=False, highlight=False, emoji=False, soft_wrap=True, stderr=True)

LINE_INTERVAL = 5.0  # Where there is no terminal, a progress line comes once in this many seconds.
PLAIN_WIDTH = 200


def say(text: str = "") -> None:
    results.print(harmless(text))


def note(text: str) -> None:
    notices.print(harmless(text))


def complain(text: str, style: str = "red") -> None:
    notices.print(harmless(text), style=style)


@contextmanager
def if_open() -> Iterator[None]:
    """Within this, a terminal or pipe that has been closed ends the printing, but not the command."""
    with suppress(OSError, SystemExit):  # Rich answers a broken pipe by exiting.
        yield


def _near(path: Path) -> Path:
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def command_line(*words: object) -> str:
    """A command to copy. It has this command's plugins, and names the program as it was started if not on the PATH."""
    program = sys.argv[0] if Path(sys.argv[0]).stem == "neatbots" else "neatbots"
    if str(Path(program).parent) in os.environ.get("PATH", "").split(os.pathsep):
        program = "neatbots"
    flags = [word for path in plugins.loaded for word in ("--plugin", _near(path))]
    parts = [program, *map(str, [*words, *flags])]
    return subprocess.list2cmdline(parts) if os.name == "nt" else shlex.join(parts)


def table(headings: Sequence[str], rows: Iterable[Sequence[str]], *, numbers: bool = True) -> None:
    from rich import box
    from rich.table import Table

    grid = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for column, heading in enumerate(headings):
        grid.add_column(Text(harmless(heading)), justify="right" if column and numbers else "left", overflow="fold")
    for row in rows:
        grid.add_row(*[Text(harmless(cell)) for cell in row])
    (results if results.is_terminal or results.quiet else Console(width=PLAIN_WIDTH)).print(grid, soft_wrap=False)


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        with if_open():  # Whatever logs, such as the saving of a file, must not be broken off by it.
            if record.levelno >= logging.WARNING:
                complain(f"warning: {record.getMessage()}", "yellow")
            else:
                note(record.getMessage())


def set_up() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # A Windows code page lacks some of our characters.
            stream.reconfigure(errors="replace")
    for package in ("neatbots", "gamebots_client", "gamebots_sim", "server_controller"):
        logging.getLogger(package).addHandler(_Notices())
        logging.getLogger(package).setLevel(logging.INFO)


class Meter:
    """Progress with the time left: a live bar on a terminal, and otherwise a plain line now and then."""

    def __init__(self, unit: str, total: int | None, bar: Any) -> None:
        self._unit, self._total, self._bar = unit, total, bar
        self._task = bar.add_task(unit, total=total, left="", status="") if bar else None
        self._done, self._printed_at = 0, -LINE_INTERVAL
        self._began, self._done_before = time.monotonic(), 0

    def aim_at(self, done: int, total: int) -> None:
        """Have another total. What was done before the first call does not count towards the pace."""
        if self._total is None:
            self._began, self._done_before = time.monotonic(), done
        self._total = total
        if self._bar:
            self._bar.update(self._task, total=total)

    def advance(self) -> None:
        self.update(self._done + 1)

    def update(self, done: int, status: str = "") -> None:
        now, self._done = time.monotonic(), done
        pace = (now - self._began) / (done - self._done_before) if done > self._done_before else None
        left = (
            ""
            if pace is None or self._total is None or done == self._total
            else f"{timedelta(seconds=round(pace * (self._total - done)))} left"
        )
        if self._bar:
            self._bar.update(self._task, completed=done, left=left, status=harmless(status))
        elif now - self._printed_at >= LINE_INTERVAL or done == self._total:
            self._printed_at = now
            note(
                "  ".join(filter(None, (f"{self._unit} {done}" + f"/{self._total}" * bool(self._total), status, left)))
            )


@contextmanager
def meter(unit: str, total: int | None) -> Iterator[Meter]:
    if not notices.is_terminal:
        yield Meter(unit, total, None)
        return
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, SpinnerColumn, TextColumn

    texts = [
        TextColumn(f"{{task.{field}}}", markup=False) for field in ("description", "fields[left]", "fields[status]")
    ]
    columns = (SpinnerColumn(), texts[0], MofNCompleteColumn(), BarColumn(14), *texts[1:])
    with Progress(*columns, console=notices, transient=True, refresh_per_second=4) as bar:
        yield Meter(unit, total, bar)


@contextmanager
def live(render: Callable[[], Any]) -> Iterator[None]:
    """Keeps something up to date on a terminal, and does nothing elsewhere."""
    from rich.live import Live

    with Live(console=notices, get_renderable=render, refresh_per_second=2) if notices.is_terminal else nullcontext():
        yield
