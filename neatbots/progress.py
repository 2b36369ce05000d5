"""Shows the progress of a long call: as a bar on a terminal, one changing line in a notebook, or else plain lines."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from rich.console import Console

from neatbots.terminal_text import harmless

# Markup is off, so that brackets in names from users and servers are not read as styles.
notices = Console(markup=False, highlight=False, emoji=False, soft_wrap=True, stderr=True, force_jupyter=False)

QUIET_SECONDS = 2.0  # With plain lines, a call that finishes sooner than this prints none.
AT_ONCE = 0.2  # Units that are done within this many seconds were saved earlier, and say nothing of the pace.
LINE_INTERVAL = 5.0  # Plain lines come this many seconds apart.
REDRAW_INTERVAL = 0.25

# Asks the user a question of yes or no. Only the command line, on a terminal, replaces it with one that really asks.
ask: Callable[[str], bool] = lambda question: True  # noqa: E731

Display = Callable[["Meter"], None]


class Meter:
    """Counts units of work, and estimates the time that is left.

    Args:
        unit: What is counted, such as "match".
        total: The number of units in all, or None if that is not known yet.
        display: Called with the meter after each update.
    """

    def __init__(self, unit: str, total: int | None, display: Display) -> None:
        self.unit = unit
        self.total = total
        self.done = 0
        self.status = ""
        self.is_rough = False  # Whether the total is only an estimate.
        self._display = display
        self._done_before = 0
        self._began = time.monotonic()

    def set_total(self, done: int, total: int) -> None:
        """Set the total. If it was unknown, the units already `done` are left out of the estimate of the pace."""
        if self.total is None:
            self._began = time.monotonic()
            self._done_before = done
        self.total = total

    def advance(self) -> None:
        """Count one more unit as done, and clear the status."""
        self.update(self.done + 1)

    def update(self, done: int, status: str = "") -> None:
        """Set the number of units done and the status text, and show them."""
        self.done = done
        if time.monotonic() - self._began < AT_ONCE:
            self._done_before = done
        self.status = harmless(status)
        self._display(self)

    def time_left(self) -> str:
        """Return text such as "0:01:30 left", or an empty string if there is no estimate."""
        if self.total is None or not self._done_before < self.done < self.total:
            return ""
        seconds_each = (time.monotonic() - self._began) / (self.done - self._done_before)
        left = f"{timedelta(seconds=round(seconds_each * (self.total - self.done)))} left"
        return f"roughly {left}" if self.is_rough else left

    def __str__(self) -> str:
        count = f"{self.done}/{self.total}" if self.total else str(self.done)
        return "  ".join(filter(None, (f"{self.unit} {count}", self.status, self.time_left())))


@contextmanager
def progress_meter(unit: str, total: int | None, shown: bool = True) -> Iterator[Meter]:
    """Give a `with` block a `Meter`, displayed in the way that suits the terminal, notebook or log.

    Args:
        unit: What is counted, such as "match".
        total: The number of units in all, or None if that is not known yet.
        shown: Whether to display anything.
    """
    if not shown:
        yield Meter(unit, total, lambda meter: None)
    elif "ipykernel" in sys.modules:
        yield Meter(unit, total, _throttled(_notebook_line(), 0.0, REDRAW_INTERVAL))
    elif notices.is_terminal:
        with _bar(unit, total) as display:
            yield Meter(unit, total, display)
    else:
        yield Meter(unit, total, as_lines(notices.print))


def as_lines(write: Callable[[str], object]) -> Display:
    """Return a display that writes a meter as a plain line now and then, for a log."""

    def display(meter: Meter) -> None:
        write(str(meter))

    return _throttled(display, QUIET_SECONDS, LINE_INTERVAL)


def _throttled(display: Display, first_after: float, interval: float) -> Display:
    """Wrap a display so that it first shows after `first_after` seconds, and then at most once per `interval`.

    Once a meter has been shown at all, its final state is always shown too.
    """
    due_at = time.monotonic() + first_after
    has_shown = False

    def show(meter: Meter) -> None:
        nonlocal due_at, has_shown
        if time.monotonic() >= due_at or (has_shown and meter.done == meter.total):
            due_at = time.monotonic() + interval
            has_shown = True
            display(meter)

    return show


def _notebook_line() -> Display:
    from IPython.display import DisplayHandle

    handle = DisplayHandle()
    handle.display({"text/plain": ""}, raw=True)
    return lambda meter: handle.update({"text/plain": str(meter)}, raw=True)


@contextmanager
def _bar(unit: str, total: int | None) -> Iterator[Display]:
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

    columns = (
        TextColumn("{task.description}", markup=False),
        MofNCompleteColumn(),
        BarColumn(14),
        TextColumn("{task.fields[time_left]}", markup=False),
        TextColumn("{task.fields[status]}", markup=False),
    )
    # What a user's code prints meanwhile goes above the bar, unless it was meant for a file or a pipe.
    redirect = sys.stdout.isatty()
    # The bar is redrawn only when the work advances, so that it leaves a debugger's prompt alone.
    with Progress(*columns, console=notices, transient=True, auto_refresh=False, redirect_stdout=redirect) as bar:
        task = bar.add_task(unit, total=total, time_left="", status="")

        def draw(meter: Meter) -> None:
            bar.update(task, completed=meter.done, total=meter.total, time_left=meter.time_left(), status=meter.status)
            bar.refresh()

        yield _throttled(draw, 0.0, REDRAW_INTERVAL)
