"""All that is written to the terminal. Results go to standard output, and everything else to standard error."""

import io
import logging
import os
import shlex
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from neatbots import plugins, progress
from neatbots.cli.flags import with_flags
from neatbots.progress import notices
from neatbots.terminal_text import harmless

# Markup is off: names from users and servers stay text.
results = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)

PLAIN_WIDTH = 200


def say(text: str = "") -> None:
    """Print a line of the result, on standard output."""
    results.print(harmless(text))


def note(text: str) -> None:
    """Print a remark on standard error, with the API's argument names shown as flags."""
    notices.print(harmless(with_flags(text)))


def complain(text: str, style: str = "red") -> None:
    """Print an error or a warning in colour on standard error, with the API's argument names shown as flags."""
    notices.print(harmless(with_flags(text)), style=style)


@contextmanager
def if_open() -> Iterator[None]:
    """Ignore a closed terminal or pipe in this block, so that it ends the printing but not the command."""
    with suppress(OSError, SystemExit):  # Rich answers a broken pipe by exiting.
        yield


def near(path: Path) -> Path:
    """Return a path from the working folder if it is inside that, and otherwise as it is."""
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def command_line(*words: object) -> str:
    """Return a command for the user to copy, quoted for their shell.

    It repeats the current command's plugins. If the program is not on the PATH, it is named as it was started.
    """
    program = sys.argv[0] if Path(sys.argv[0]).stem == "neatbots" else "neatbots"
    if str(Path(program).parent) in os.environ.get("PATH", "").split(os.pathsep):
        program = "neatbots"
    flags = [word for path in plugins.loaded for word in ("--plugin", near(path))]
    parts = [program, *map(str, [*words, *flags])]
    return subprocess.list2cmdline(parts) if os.name == "nt" else shlex.join(parts)


def table(headings: Sequence[str], rows: Iterable[Sequence[str]], *, numbers: bool = True) -> None:
    """Print a table on standard output. With `numbers`, every column but the first is aligned right."""
    grid = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for column, heading in enumerate(headings):
        grid.add_column(Text(harmless(heading)), justify="right" if column and numbers else "left", overflow="fold")
    for row in rows:
        grid.add_row(*[Text(harmless(cell)) for cell in row])
    (results if results.is_terminal or results.quiet else Console(width=PLAIN_WIDTH)).print(grid, soft_wrap=False)


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        with if_open():  # A closed terminal must not interrupt the code that logs, which may be saving a file.
            if record.levelno >= logging.WARNING:
                complain(f"warning: {record.getMessage()}", "yellow")
            else:
                note(record.getMessage())


def _ask(question: str) -> bool:
    from rich.prompt import Confirm

    try:
        return Confirm.ask(question, default=False, console=notices)
    except EOFError:
        return False


def set_up() -> None:
    """Make the standard streams tolerate any character, and let our packages log to the terminal and ask there."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # A Windows code page lacks some of our characters.
            stream.reconfigure(errors="replace")
    if sys.stdin and sys.stdin.isatty() and notices.is_terminal:
        progress.ask = _ask
    for package in ("neatbots", "gamebots_client", "gamebots_sim", "server_controller"):
        logging.getLogger(package).addHandler(_Notices())
        logging.getLogger(package).setLevel(logging.INFO)


@contextmanager
def live(render: Callable[[], Any]) -> Iterator[None]:
    """Keep redrawing what `render` returns during this block. Do nothing if standard error is not a terminal."""
    from rich.live import Live

    with Live(console=notices, get_renderable=render, refresh_per_second=2) if notices.is_terminal else nullcontext():
        yield
