"""Runs part of a benchmark in another process, and reads what a process has used."""

import multiprocessing
import os
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

import psutil

from benchmarks.harness.checkout import ROOT
from gamebots_client.kernels.cache import CACHE_VARIABLE

T = TypeVar("T")

NEATBOTS = (sys.executable, "-m", "neatbots")
MEGABYTE = 2**20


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
