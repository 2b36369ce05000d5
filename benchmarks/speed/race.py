"""Compares the speed of two programs by running both at once on one core, and counting each one's own CPU time.

A shared machine's speed drifts from minute to minute. In a race it drifts for both sides alike, so their ratio holds.
"""

import os
import subprocess
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import psutil

from benchmarks.harness.catalogue import Figures
from benchmarks.harness.checkout import ROOT
from benchmarks.harness.processes import child_environment
from benchmarks.harness.tables import median_and_range, with_stored_range
from neatbots.errors import BadInput

CONTENDER = Path(__file__).with_name("contender.py")


class Side(NamedTuple):
    """One of the two programs in a race.

    Attributes:
        words: What `contender.py` is to run: a preset or "vizdoom", and then its settings as KEY=VALUE.
        code: The folder from which it imports neatbots.
    """

    words: Sequence[str]
    code: Path = ROOT


def race(ours: Side, theirs: Side, rounds: int) -> Figures:
    """Race two sides several times, each time in fresh processes.

    Returns:
        The median and range of the game seconds per CPU second of `ours` and of `theirs`, and of their `ratio`.

    Raises:
        BadInput: If this system cannot pin a process to a core, or a side fails.
    """
    if sys.platform != "linux":
        raise BadInput("a race pins both sides to one core, which needs Linux")
    our_speeds, their_speeds = zip(*[_one_round([ours, theirs]) for _ in range(rounds)])
    return {
        "ours": median_and_range(our_speeds),
        "theirs": median_and_range(their_speeds),
        "ratio": median_and_range([one / other for one, other in zip(our_speeds, their_speeds)]),
    }


def race_cells(figures: Figures) -> list[str]:
    """Word what `race` returned as three cells of a table: the two speeds and their ratio."""
    speeds = [f"{figures[side]['median']:,.0f}" for side in ("ours", "theirs")]
    return [*speeds, with_stored_range(figures["ratio"])]


def _one_round(sides: Sequence[Side]) -> list[float]:
    """Return each side's first speed. The side that finishes first goes on working, so the core stays shared."""
    with TemporaryDirectory() as folder, ExitStack() as running:
        # Leaving the block closes each contender's input, which stops it.
        processes = [running.enter_context(_start(side, folder)) for side in sides]
        for process in processes:
            _read_until(process, "ready")
            _pin(process, core=min(os.sched_getaffinity(0)))
        for process in processes:
            print("go", file=process.stdin, flush=True)
        return [float(_read_until(process, "speed")) for process in processes]


def _start(side: Side, folder: str) -> "subprocess.Popen[str]":
    # -P keeps this folder off the path, where our vizdoom.py would hide the package of that name.
    command = [sys.executable, "-P", str(CONTENDER), folder, *side.words]
    environment = child_environment(side.code) | {"OPENBLAS_NUM_THREADS": "1"}
    return subprocess.Popen(command, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def _read_until(process: "subprocess.Popen[str]", word: str) -> str:
    """Return the rest of the next line that starts with a word. ViZDoom prints lines of its own in between."""
    assert process.stdout is not None
    for line in process.stdout:
        if line.startswith(word):
            return line.removeprefix(word)
    raise BadInput("one side of the race failed; its own message is above")


def _pin(process: "subprocess.Popen[str]", core: int) -> None:
    parent = psutil.Process(process.pid)
    for part in (parent, *parent.children(recursive=True)):
        for thread in part.threads():
            os.sched_setaffinity(thread.id, {core})
