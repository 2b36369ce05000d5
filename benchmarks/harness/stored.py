"""A benchmark's stored result: its figures, with the commit and the machine that gave them."""

import json
import platform
import re
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import psutil
from pydantic import BaseModel, ConfigDict

from benchmarks.harness.catalogue import Figures
from benchmarks.harness.checkout import ROOT

RESULTS = ROOT / "benchmarks" / "results"
SIGNIFICANT_DIGITS = 6


class Machine(BaseModel):
    """The hardware and the software that decide a speed. It has no host's name and no path."""

    processor: str
    cores: int
    system: str
    python: str
    numba: str

    @classmethod
    def here(cls) -> "Machine":
        """Describe this machine."""
        return cls(
            processor=_processor(),
            cores=psutil.cpu_count() or 1,
            system=platform.system(),
            python=".".join(platform.python_version_tuple()[:2]),
            numba=version("numba"),
        )


class StoredResult(BaseModel):
    """The content of one file of `benchmarks/results/`."""

    model_config = ConfigDict(extra="forbid")

    format: str = "neatbots benchmark"
    version: int = 1
    commit: str
    machine: Machine
    figures: Figures

    @classmethod
    def of(cls, figures: Figures, commit: str) -> "StoredResult":
        """Make the result of a run on this machine."""
        return cls(commit=commit, machine=Machine.here(), figures=_plain(figures))

    @classmethod
    def read(cls, name: str, folder: Path = RESULTS) -> "StoredResult":
        """Read the named benchmark's result."""
        return cls.model_validate_json((folder / f"{name}.json").read_bytes())

    def write(self, name: str, folder: Path = RESULTS) -> Path:
        """Write it as the named benchmark's result, and return the file."""
        text = json.dumps(self.model_dump(), indent=2, ensure_ascii=False, allow_nan=False)
        # Each list of numbers goes on one line, so that a diff of two results is short.
        text = re.sub(r"\[\s+([^\[\]{}\"]+?)\s+\]", lambda found: f"[{' '.join(found[1].split())}]", text)
        folder.mkdir(parents=True, exist_ok=True)
        file = folder / f"{name}.json"
        file.write_text(text + "\n", encoding="utf-8")
        return file


def _processor() -> str:
    if platform.system() == "Linux" and (found := re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text())):
        return found[1]
    return platform.processor() or platform.machine()


def _plain(value: Any) -> Any:
    """Turn tuples and NumPy's values into JSON's, and drop the digits that no table shows."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, float):
        return float(f"{value:.{SIGNIFICANT_DIGITS}g}")
    return value
