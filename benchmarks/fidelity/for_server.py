"""Whether `train --for-server` ends with a bot that plays as well on the server as it does in the simulator."""

import json
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from tempfile import TemporaryDirectory

import neatbots
from benchmarks.harness.catalogue import Benchmark, Figures
from benchmarks.harness.processes import NEATBOTS, child_environment
from benchmarks.harness.setup import Setup
from benchmarks.harness.tables import Table, with_interval
from benchmarks.harness.training import TINY_SETTINGS

LEVELS = ("DM-TrainingDay", "DM-Asbestos")


def measure(setup: Setup) -> Figures:
    """Run the command against a stock mock server on each level. The levels go at once, since they mostly wait."""
    levels = setup.size(LEVELS, LEVELS[:1])
    with ThreadPoolExecutor() as pool:
        return dict(zip(levels, pool.map(lambda name: _train_for(setup, name), levels)))


def _train_for(setup: Setup, name: str) -> Figures:
    level = "DM-Box" if setup.tiny else setup.real_level(name)  # The smallest level has the shortest scan.
    server = neatbots.mock_server(level, stock=True, speed=setup.size(1.0, 30.0))
    flags = setup.size([], [f"--set={key}={value}" for key, value in TINY_SETTINGS.items()])
    with server as address, TemporaryDirectory() as folder:
        command = [*NEATBOTS, "train", "--for-server", str(address), "--json", *flags]
        began = time.perf_counter()
        printed = subprocess.run(command, cwd=folder, env=child_environment(), stdout=subprocess.PIPE, check=True)
        minutes = (time.perf_counter() - began) / 60
    check = json.loads(printed.stdout)["server_check"]
    ratio = next(row for row in check["figures"] if row["figure"] == "frag_ratio")
    ends = {end: [ratio[f"{end}_{part}"] for part in ("mean", "low", "high")] for end in ("simulator", "server")}
    return ends | {"server_matches": check["server_matches"], "agrees": check["agrees"], "minutes": minutes}


def tables(figures: Figures) -> dict[str, Table]:
    """Make the table of the bots' frag ratios at both ends."""
    rows = [
        [
            name,
            with_interval(one["simulator"]),
            with_interval(one["server"]),
            one["server_matches"],
            "Yes" if one["agrees"] else "No",
            f"{one['minutes']:.0f}",
        ]
        for name, one in figures.items()
    ]
    headings = [
        "Level",
        "Frag ratio in the simulator",
        "On the server",
        "Matches there",
        "All figures agree",
        "Minutes",
    ]
    return {"ends": Table(headings, rows)}


BENCHMARK = Benchmark(
    summary="The frag ratio, at both ends, of the bot that `train --for-server` makes for a stock mock server.",
    measure=measure,
    tables=tables,
    flags="--levels FOLDER",
)
