"""Runs part of a benchmark in another process, and reads what a process has used."""

import multiprocessing
import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, NamedTuple, TypeVar

import psutil

from benchmarks.harness.checkout import ROOT
from gamebots_client.kernels.cache import CACHE_VARIABLE

T = TypeVar("T")

NEATBOTS = (sys.executable, "-m", "neatbots")
MEGABYTE = 2**20
POLL_SECONDS = 0.2


class Usage(NamedTuple):
    """What a command used: its time by the clock, and the CPU time and the most resident memory of its processes."""

    seconds: float
    cpu_seconds: float
    largest_process_mb: float
    all_processes_mb: float


def child_environment(code: Path = ROOT, cache: Path | None = None) -> dict[str, str]:
    """Return the environment for a child process that is to import neatbots from a given folder.

    Args:
        code: The folder of the code. The child uses it even if another copy of neatbots is installed.
        cache: The child's folder for compiled kernels, or None for the usual one.
    """
    environment = os.environ | {"PYTHONPATH": str(code)}
    if cache is not None:
        environment[CACHE_VARIABLE] = str(cache)
    return environment


def in_fresh_process(function: Callable[..., T], *arguments: Any) -> T:
    """Call a function in a process of its own, whose memory holds nothing of earlier benchmarks."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def memory_mb() -> float:
    """Return this process's resident memory, in megabytes."""
    return psutil.Process().memory_info().rss / MEGABYTE


def cpu_seconds_with_children() -> float:
    """Return the CPU time of this process and of its child processes that have ended."""
    times = os.times()
    return times.user + times.system + times.children_user + times.children_system


def watched_run(command: Sequence[str], folder: Path, environment: dict[str, str]) -> Usage:
    """Run a command to its end in a folder, and return what it used. If it fails, raise an error with its output."""
    largest = total = 0
    others_cpu_before = cpu_seconds_with_children() - time.process_time()
    began = time.perf_counter()
    with TemporaryFile("w+", encoding="utf-8") as output:
        with subprocess.Popen(command, cwd=folder, env=environment, stdout=output, stderr=output) as process:
            while process.poll() is None:
                sizes = _memory_of_each(process.pid)
                largest, total = max(largest, *sizes), max(total, sum(sizes))
                time.sleep(POLL_SECONDS)
        if process.returncode:
            output.seek(0)
            raise RuntimeError(f"{' '.join(command)} failed:\n{output.read()}")
    cpu_seconds = cpu_seconds_with_children() - time.process_time() - others_cpu_before
    return Usage(time.perf_counter() - began, cpu_seconds, largest / MEGABYTE, total / MEGABYTE)


def _memory_of_each(pid: int) -> list[int]:
    """Return the resident bytes of a process and of each of its descendants, or a zero if one has just ended."""
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(pid)
        return [part.memory_info().rss for part in (parent, *parent.children(recursive=True))]
    return [0]
