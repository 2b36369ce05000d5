"""How faithful and how playable the real levels are: line of sight against a real server's, and items reached.

python -m benchmarks.maps FOLDER_OF_EXPORTED_LEVELS
"""

import json
import sys
import tempfile
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.old.item_reachability import arrivals
from gamebots_client.kernels.records import Array
from gamebots_client.net.control import ControlConnection
from gamebots_client.protocol import commands, messages
from gamebots_sim.level import Level
from gamebots_sim.maps.loading import load_level
from gamebots_sim.maps.sight_lines import lines_clear
from gamebots_sim.mock_server.server import MockServer
from gamebots_sim.mock_server.settings import MockSettings
from neatbots.arenas.mapping.files import save_map
from neatbots.arenas.mapping.scanner import Scanner
from neatbots.arenas.simulator import SimArena
from neatbots.evaluation.playing import evaluate
from neatbots.players.match_settings import MatchSettings
from neatbots.runs.bot_lookup import find_bot
from neatbots.runs.config.loading import load_config
from neatbots.training.trainer import train
from tests.support.fake_network import FakeNetwork

RAISED = (0, 0, 50)  # A pair counts as visible if either its own line or one this much higher is clear.


def sight_score(visibility_file: Path, are_clear: Callable[[Array, Array], Array]) -> tuple[float, int]:
    """Balanced accuracy over every pair, and the number of pairs."""
    measured = json.loads(visibility_file.read_text())
    points = np.array([point[:3] for point in measured["points"]])
    bits = [int(row, 16).to_bytes(len(points) // 8 + 1, "little") for row in measured["rows"]]
    matrix = np.unpackbits(np.frombuffer(b"".join(bits), np.uint8).reshape(len(points), -1), axis=1, bitorder="little")
    one, other = np.triu_indices(len(points), 1)
    truth = matrix[one, other] == 1
    ours = are_clear(points[one], points[other]) | are_clear(points[one] + RAISED, points[other] + RAISED)
    return (ours[truth].mean() + (~ours[~truth]).mean()) / 2, len(truth)


def through_mock(stem: str) -> tuple[Callable[[Array, Array], Array], Callable[[], tuple[Level, int]]]:
    """FTRACE and a scan, each through the protocol to a mock server that has the level."""
    network = FakeNetwork()
    server = MockServer(network, MockSettings((stem,)))
    server.start()

    async def ask(starts: Array, ends: Array) -> Array:
        control, clear = await ControlConnection.open(network, server.address), []
        for start, end in zip(starts, ends):
            control.send(commands.FastTrace(id="x", start=start, end=end))
            clear.append(not (await control.expect(messages.FastTraceResult, "FTR")).result)
        await control.close()
        return np.array(clear)

    def scan() -> tuple[Level, int]:
        scanner = Scanner(network, server.address, {}, rate=1e9)
        return network.run(scanner.scan()), len(scanner.replies)

    return lambda starts, ends: network.run(ask(starts, ends)), scan


def transfer(exact: str, scanned: Level, seeds: int = 3) -> None:
    with tempfile.TemporaryDirectory() as folder:
        save_map(file := Path(folder, "scanned.map"), scanned)
        for seed in range(seeds):
            config = load_config(
                None, "reflex", {"seed": seed, "generations": 40, "session.seconds": 30, "validation.every": 20}
            )
            champion = train(config.model_copy(update={"map": str(file)}), Path(folder, str(seed))).champion
            with closing(SimArena()) as arena:
                home, away = (
                    evaluate(champion, find_bot("hunter"), MatchSettings(map=name), arena).as_data()
                    for name in (str(file), exact)
                )
            frags = home["bot"]["frags"], away["bot"]["frags"]
            print(
                f"Seed {seed}: {frags[0]:.1f} frags on the scan and {frags[1]:.1f} on the exact level, which keeps",
                end=" ",
            )
            print(f"{frags[1] / frags[0]:.0%}; {away['frag_ratio']:.2f} times Hunter's there.", flush=True)


def row(label: str, visibility: Path, level: Level) -> None:
    arrived = arrivals(level)
    score, pairs = sight_score(visibility, partial(lines_clear, level))
    reached = f"{(arrived.mean(axis=1) > 0.5).sum()} of {len(arrived)}"
    print(f"| {label} | {pairs:,} | {score:.3f} | {reached} | {arrived.mean():.0%} |", flush=True)


if __name__ == "__main__":
    print("| Level | Pairs | Line of sight | Items reached | Trips that arrive |\n|---|--:|--:|--:|--:|")
    for file in sorted(Path(sys.argv[1]).glob("*.visibility.json")):
        level = load_level(str(file).removesuffix(".visibility.json"))
        row(f"{level.name}, {level.method.split(',')[0].split()[-1]}", file, level)
    stem = str(Path(sys.argv[1], "DM-TrainingDay"))
    ftrace, scan = through_mock(stem)
    scanned, traces = scan()
    row(f"DM-TrainingDay, scanned in {traces:,} traces", Path(stem + ".visibility.json"), scanned)
    print(
        f"\nExact DM-TrainingDay by FTRACE: {sight_score(Path(stem + '.visibility.json'), ftrace)[0]:.4f}", flush=True
    )
    transfer(stem, scanned)
