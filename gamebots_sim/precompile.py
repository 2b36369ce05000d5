"""Compiles the largest kernels in child processes, so that a first run starts sooner and takes less memory."""

import contextlib
import gc
import os
import subprocess
import sys
from typing import Any

import numpy as np

from gamebots_client.kernels import progress
from gamebots_client.kernels.cache import KernelCache, cache_folder
from gamebots_client.kernels.records import INT
from gamebots_client.kernels.repeated import specialised
from gamebots_client.kernels.vectors import ZERO
from gamebots_client.play.orders import new_orders
from gamebots_client.play.percepts import new_percepts
from gamebots_client.play.tallies import new_tallies
from gamebots_sim.geometry.faces import FACE
from gamebots_sim.geometry.tree import NODE, SCRATCH, VISIT, Geometry
from gamebots_sim.maps.linking import try_trip
from gamebots_sim.perception.perceiving import SENSES, perceive
from gamebots_sim.state.game import GAME
from gamebots_sim.stepping.step import run_games

# The kernels that take longest to compile, largest first.
LARGEST: dict[str, Any] = {"run_games": run_games, "perceive": perceive, "try_trip": try_trip}


class Precompiler:
    """The child processes that compile kernels into the cache on disk.

    Each large kernel that is not yet cached gets a child. As many start at once as there are spare cores, and the
    others when they are waited for. That is worth it even with no core to spare, since Numba never frees the memory
    that compiling takes.
    """

    def __init__(self, spare_cores: int) -> None:
        missing = [name for name, kernel in LARGEST.items() if _is_missing(kernel)]
        self._processes: dict[str, subprocess.Popen[bytes]] = {}
        self._unstarted = missing[spare_cores:]
        for name in missing[:spare_cores]:
            self._start_child(name)

    def _start_child(self, name: str) -> None:
        # If a child cannot start, or fails, this process compiles that kernel itself when it needs it.
        with contextlib.suppress(OSError):
            self._processes[name] = _start(name)

    @property
    def is_at_work(self) -> bool:
        """Whether any kernel is still to be waited for."""
        return bool(self._processes or self._unstarted)

    def wait_for(self, name: str) -> None:
        """Block until the child that compiles the named kernel has exited, if there is such a child."""
        if name in self._unstarted:
            self._unstarted.remove(name)
            if _is_missing(LARGEST[name]):
                self._start_child(name)
        while (process := self._processes.get(name)) is not None:
            progress.note_work()
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(1.0)
                del self._processes[name]

    def wait_for_started(self) -> None:
        """Block until the children that are at work have exited."""
        for name in list(self._processes):
            self.wait_for(name)

    def close(self) -> None:
        """Kill the children that have not been waited for."""
        self._unstarted.clear()
        while self._processes:
            process = self._processes.popitem()[1]
            process.kill()
            process.wait()


def _is_missing(kernel: Any) -> bool:
    cache = getattr(kernel, "_cache", None)  # A kernel has no cache when Numba is switched off.
    return isinstance(cache, KernelCache) and not kernel.signatures and cache.is_empty()


def _start(name: str) -> "subprocess.Popen[bytes]":
    cache_folder()  # Choose the cache folder first, so that the child inherits the same one.
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__, name],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, map(str, sys.path)))},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )


def compile_kernel(name: str) -> None:
    """Compile one of `LARGEST`, for empty arrays of the types that a simulation passes."""
    games, due, numbers = np.zeros(0, GAME), np.zeros(0, bool), np.zeros(0, np.int64)
    tree = np.zeros(0, FACE), np.zeros(0, NODE), np.zeros((0, 0, 0), INT), (0.0, 0.0, 0.0, 0.0)
    geometry = Geometry(*tree, 0.0, np.zeros(0, VISIT), np.zeros(0, INT), np.zeros(0, SCRATCH))
    arguments = {
        "run_games": (numbers, np.zeros((0, 2)), new_orders(0), due),
        "perceive": (due, np.zeros(0, SENSES), new_percepts(0), new_tallies(0), numbers),
        "try_trip": (ZERO, ZERO, False, False),
    }
    specialised(LARGEST[name], (games, geometry, *arguments[name]))


if __name__ == "__main__":
    gc.set_threshold(100_000)  # At Python's default of 700, the garbage collector keeps scanning the compiler's heap.
    compile_kernel(sys.argv[1])
    os._exit(0)  # Skip freeing the compiler's objects, which would keep the parent waiting.
