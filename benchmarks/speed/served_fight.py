"""Runs `neatbots fight` in a process of its own, for the benchmarks of the game in the browser."""

import re
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import psutil

from benchmarks.harness.processes import NEATBOTS, child_environment


class ServedFight(NamedTuple):
    """A running `neatbots fight`: its process, and the address of its page on loopback."""

    process: psutil.Process
    address: str


@contextmanager
def served_fight(run: Path, copies: int, level: str) -> Iterator[ServedFight]:
    """Serve a match with so many copies of a run's champion, until the block ends."""
    command = [*NEATBOTS, "fight", str(run), "--count", str(copies), "--map", level, "--no-browser", "--port", "0"]
    with subprocess.Popen(command, env=child_environment(), stdout=subprocess.PIPE, text=True) as process:
        try:
            yield ServedFight(psutil.Process(process.pid), _address_of(process))
        finally:
            process.terminate()
            process.communicate()


def _address_of(process: "subprocess.Popen[str]") -> str:
    assert process.stdout is not None
    for line in process.stdout:
        if found := re.search(r"http://\S+", line):
            return found[0]
    raise RuntimeError("`neatbots fight` did not start; its own message is above")
