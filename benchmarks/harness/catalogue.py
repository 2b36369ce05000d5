"""What a benchmark is, and the list of them all."""

import importlib
import pkgutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from benchmarks.harness.setup import Setup
from benchmarks.harness.tables import Table

GROUPS = ("speed", "learning", "papers", "fidelity")

Figures = dict[str, Any]  # Plain numbers and names, which can be stored as JSON.


@dataclass(frozen=True)
class Benchmark:
    """One measurement. A module of one of the `GROUPS` offers it under the name `BENCHMARK`.

    Attributes:
        summary: One sentence that says what it measures.
        measure: Does the work, and returns the figures.
        tables: Makes the manual's tables from stored figures, each under a name.
        flags: The flags that a full run needs, as the manual should show them.
        needs_idle_machine: Whether it reads the clock, and not CPU time, so that other work would spoil it.
        pictures: The files of `docs/images/` that show its result, each with a function that draws stored figures.
    """

    summary: str
    measure: Callable[[Setup], Figures]
    tables: Callable[[Figures], Mapping[str, Table]]
    flags: str = ""
    needs_idle_machine: bool = False
    pictures: Mapping[str, Callable[[Figures, Path], None]] = field(default_factory=dict)


def all_benchmarks() -> dict[str, Benchmark]:
    """Return every benchmark by its name, which is that of its module with hyphens for underscores."""
    found = {}
    for group in GROUPS:
        package = importlib.import_module(f"benchmarks.{group}")
        for entry in pkgutil.iter_modules(package.__path__):
            module = importlib.import_module(f"{package.__name__}.{entry.name}")
            if hasattr(module, "BENCHMARK"):
                found[entry.name.replace("_", "-")] = module.BENCHMARK
    return found
