"""How faithful a scanned level is, and whether a bot that trains on the scan plays as well on the level itself."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import neatbots
from benchmarks.fidelity.level_quality import QUALITY_HEADINGS, quality_cells, quality_of, visibility_file
from benchmarks.fidelity.line_of_sight import sight_score
from benchmarks.harness.catalogue import Benchmark, Figures
from benchmarks.harness.setup import Setup
from benchmarks.harness.tables import Table, with_interval
from benchmarks.harness.training import trained
from gamebots_client import Address
from gamebots_client.kernels.records import Array
from gamebots_client.net import reactor_thread
from gamebots_client.net.control import ControlConnection
from gamebots_client.protocol import commands, messages
from gamebots_sim import load_level

LEVEL = "DM-TrainingDay"
SERVER_SPEED = 100  # A server answers traces once a tick, so a fast clock shortens the scan. It changes no answer.
TRACES_PER_SECOND = 1_000_000
TRAINING = {"generations": 40, "session.seconds": 30, "validation.every": 20}


def measure(setup: Setup) -> Figures:
    """Scan a mock server that has the level's exact triangles, test the scan, and train on it."""
    exact = setup.real_level(LEVEL)
    visibility = visibility_file(setup, LEVEL)
    with TemporaryDirectory() as folder:
        scan = Path(folder, "scanned.map")
        with neatbots.mock_server(exact, speed=SERVER_SPEED) as address:
            neatbots.scan_map(address, out=scan, rate=TRACES_PER_SECOND, progress=False)
            by_protocol = sight_score(visibility, lambda *lines: reactor_thread.run(_fast_traces(address, *lines)))
        scanned = load_level(str(scan))
        (traces,) = re.findall(r"(\d+) traces", scanned.method)
        return {
            "protocol_accuracy": by_protocol.balanced_accuracy,
            "traces": int(traces),
            "scan": quality_of(scanned, visibility),
            "champions": [_transfer(setup, seed, scan, exact) for seed in range(setup.size(3, 1))],
        }


async def _fast_traces(address: Address, starts: Array, ends: Array) -> Array:
    """Ask a server whether each line is clear, by the command FTRACE."""
    clear = []
    async with await ControlConnection.open(reactor_thread.get_reactor(), address) as control:
        for start, end in zip(starts, ends):
            control.send(commands.FastTrace(id="line", start=start, end=end))
            answer = await control.expect(messages.FastTraceResult, "FTR")
            clear.append(not answer.result)  # The result says whether the line hit something.
    return np.array(clear)


def _transfer(setup: Setup, seed: int, scan: Path, exact: str) -> Figures:
    """Train `reflex` on the scan, and have its champion play Hunters on the scan and on the exact level."""
    champion = trained(setup, "reflex", seed, name="reflex-on-scan", settings=TRAINING | {"map": str(scan)}).champion
    on_scan, on_exact = (
        neatbots.evaluate(
            champion,
            map=level,
            matches=setup.size(30, 2),
            seconds=setup.size(300, 10),
            workers=setup.workers,
            progress=False,
        )
        for level in (str(scan), exact)
    )
    return {
        "seed": seed,
        "frags_on_scan": on_scan.bot["frags"],
        "frags_on_exact": on_exact.bot["frags"],
        "frag_ratio_on_exact": on_exact.frag_ratio,
    }


def tables(figures: Figures) -> dict[str, Table]:
    """Make the table of the scan's scores, and that of the champions' frags."""
    scan = [f"{figures['traces']:,}", *quality_cells(figures["scan"])]
    champions = [
        [
            one["seed"],
            with_interval(one["frags_on_scan"], 1),
            with_interval(one["frags_on_exact"], 1),
            with_interval(one["frag_ratio_on_exact"]),
        ]
        for one in figures["champions"]
    ]
    headings = ["Training seed", "Frags on the scan", "Frags on the exact level", "Frag ratio on the exact level"]
    return {"scan": Table(["Traces", *QUALITY_HEADINGS], [scan], 0), "transfer": Table(headings, champions)}


BENCHMARK = Benchmark(
    summary="A scanned level's lines of sight, and the frags that bots trained on it get on the exact level.",
    measure=measure,
    tables=tables,
    flags="--levels FOLDER",
)
