"""Starts a clean process for a script, which inherits no state from the program that called us."""

import multiprocessing
import os
import sys
from collections.abc import Callable, Iterator, Mapping, MutableMapping
from contextlib import contextmanager
from types import ModuleType
from typing import Any

# A fixed hash seed makes a bot that loops over a set of strings play the same match each time.
ENVIRONMENT = {"PYTHONHASHSEED": "0", "PYTHONSAFEPATH": "1", "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}

if sys.platform != "win32":
    from multiprocessing import forkserver

    # Python's own fork server may be running already for the calling program, without our environment and kernels.
    _server = forkserver.ForkServer()
    _server.set_forkserver_preload(["neatbots.tournaments.processes.preloaded"])


@contextmanager
def _replaced(mapping: MutableMapping[str, Any], values: Mapping[str, Any]) -> Iterator[None]:
    before = {name: mapping[name] for name in values if name in mapping}
    mapping.update(values)
    try:
        yield
    finally:
        for name in values.keys() - before.keys():
            del mapping[name]
        mapping.update(before)


def start_process(target: Callable[..., None], *arguments: object) -> Any:
    """Start a process, which is forked in milliseconds where the system can do that, and return it."""
    # A new process normally runs the main module again, which may be a user's script with no guard. So hide it.
    with _replaced(os.environ, ENVIRONMENT), _replaced(sys.modules, {"__main__": ModuleType("__main__")}):
        if sys.platform == "win32":
            process = multiprocessing.get_context("spawn").Process(target=target, args=arguments)
            process.start()
        else:
            process = multiprocessing.get_context("forkserver").Process(target=target, args=arguments)
            with _replaced(vars(forkserver), {"connect_to_new_process": _server.connect_to_new_process}):
                process.start()
    return process
