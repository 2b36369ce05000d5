"""What the pytest fixture `gamebots_server` adds to the time of a project's tests."""

import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from xml.etree import ElementTree

from benchmarks.harness.catalogue import Benchmark, Figures
from benchmarks.harness.processes import child_environment
from benchmarks.harness.setup import Setup
from benchmarks.harness.tables import Table

TIMED_IMPORT = """
import time
import pytest

began = time.perf_counter()
import pytest_neatbots
print(time.perf_counter() - began)
"""
# Pytest runs these in order, and counts the fixture's start and stop in each test's time.
TESTS = """
import pytest


def play(address):
    import neatbots

    neatbots.play("hunter", address, seconds={seconds})


def test_first_server(gamebots_server):
    pass


def test_later_server(gamebots_server):
    pass


@pytest.mark.gamebots_server(opponents=3)
def test_first_match(gamebots_server):
    play(gamebots_server)


@pytest.mark.gamebots_server(opponents=3)
def test_later_match(gamebots_server):
    play(gamebots_server)
"""
LABELS = {
    "first_server": "The first test that starts a server",
    "later_server": "A later test that only starts and stops one",
    "first_match": "The first test that plays a match",
    "later_match": "A later test that plays a match",
}


def measure(setup: Setup) -> Figures:
    """Run four tests in a project of their own, first with an empty kernel cache and then with the filled one."""
    with TemporaryDirectory() as folder:
        project = Path(folder)
        (project / "test_bot.py").write_text(TESTS.format(seconds=setup.size(60, 2)), encoding="utf-8")
        cache = setup.size(project / "cache", None)  # The tiny mode keeps the usual cache, and runs the tests once.
        empty_cache = _seconds_of_tests(project, cache)
        filled_cache = empty_cache if setup.tiny else _seconds_of_tests(project, cache)
    return {
        "plugin_import_ms": 1000 * median(_seconds_of_import() for _ in range(setup.size(5, 1))),
        "empty_cache": empty_cache,
        "filled_cache": filled_cache,
    }


def _seconds_of_import() -> float:
    command = [sys.executable, "-c", TIMED_IMPORT]
    return float(subprocess.run(command, env=child_environment(), stdout=subprocess.PIPE, check=True).stdout)


def _seconds_of_tests(project: Path, cache: Path | None) -> dict[str, float]:
    """Return each test's time as pytest reports it, by the test's name without `test_`."""
    report = project / "report.xml"
    command = [sys.executable, "-m", "pytest", f"--junitxml={report}"]
    done = subprocess.run(command, cwd=project, env=child_environment(cache=cache), capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"the timed tests failed:\n{done.stdout}{done.stderr}")
    cases = ElementTree.parse(report).iter("testcase")
    return {case.attrib["name"].removeprefix("test_"): float(case.attrib["time"]) for case in cases}


def tables(figures: Figures) -> dict[str, Table]:
    """Make the table of the tests' times, with a column for each state of the cache."""
    rows = [["Importing the plugin", "", f"{figures['plugin_import_ms'] / 1000:.4f}"]]
    for key, label in LABELS.items():
        rows.append([label, *[f"{figures[cache][key]:.3f}" for cache in ("empty_cache", "filled_cache")]])
    return {"times": Table(["Step", "Seconds, with an empty cache", "Seconds, in later runs"], rows)}


BENCHMARK = Benchmark(
    summary="The time that the pytest fixture takes to load, to start a server and to play a match.",
    measure=measure,
    tables=tables,
    needs_idle_machine=True,
)
