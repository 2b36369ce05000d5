"""Compiles the largest kernels in child processes, so that a first run uses the spare cores and starts sooner."""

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
from gamebots_client.play.orders import new_orders
from gamebots_client.play.percepts import new_percepts
from gamebots_client.play.tallies import new_tallies
from gamebots_sim.geometry.faces import FACE
from gamebots_sim.geometry.tree import NODE, SCRATCH, VISIT, Geometry
from gamebots_sim.perception.perceiving import SENSES, perceive
from gamebots_sim.state.game import GAME
from gamebots_sim.stepping.step import run_games

LARGEST: dict[str, Any] = {"run_games": run_games, "perceive": perceive}  # Largest first.


class Precompiler:
    """The child processes that compile kernels into the cache on disk.

    One is started for each large kernel that is not yet cached, up to the number of spare cores.
    """

    def __init__(self, spare_cores: int) -> None:
        missing = [name for name, kernel in LARGEST.items() if _is_missing(kernel)]
        self._processes: dict[str, subprocess.Popen[bytes]] = {}
        # If a child cannot start, or fails, this process compiles that kernel itself when it needs it.
        with contextlib.suppress(OSError):
            for name in missing[:spare_cores]:
                self._processes[name] = _start(name)

    @property
    def is_at_work(self) -> bool:
        """Whether any child has been started and not yet waited for."""
        return bool(self._processes)

    def wait_for(self, name: str) -> None:
        """Block until the child that compiles the named kernel has exited, if there is such a child."""
        while (process := self._processes.get(name)) is not None:
            progress.note_work()
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(1.0)
                del self._processes[name]

    def close(self) -> None:
        """Kill the children that have not been waited for."""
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
    """Compile one of `LARGEST`, by calling it with empty arrays of the types that a simulation passes."""
    games, due, numbers = np.zeros(0, GAME), np.zeros(0, bool), np.zeros(0, np.int64)
    tree = np.zeros(0, FACE), np.zeros(0, NODE), np.zeros((0, 0, 0), INT), (0.0, 0.0, 0.0, 0.0)
    geometry = Geometry(*tree, 0.0, np.zeros(0, VISIT), np.zeros(0, INT), np.zeros(0, SCRATCH))
    if name == "run_games":
        run_games(games, geometry, numbers, np.zeros((0, 2)), new_orders(0), due)
    else:
        perceive(games, geometry, due, np.zeros(0, SENSES), new_percepts(0), new_tallies(0), numbers)


if __name__ == "__main__":
    gc.set_threshold(100_000)  # At Python's default of 700, the garbage collector keeps scanning the compiler's heap.
    compile_kernel(sys.argv[1])
    os._exit(0)  # Skip freeing the compiler's objects, which would keep the parent waiting.
