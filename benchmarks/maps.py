"""How faithful and how playable the real levels are: line of sight against a real server's, and items reached.

python -m benchmarks.maps FOLDER_OF_EXPORTED_LEVELS
"""

import json
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np

from benchmarks.courier import deliveries
from gamebots_client.kernels.jit import kernel
from gamebots_client.kernels.records import Array, Record
from gamebots_client.kernels.vectors import vec
from gamebots_sim.game.setup import new_games
from gamebots_sim.game.tracing import is_clear
from gamebots_sim.maps.level import Level
from gamebots_sim.maps.loading import load_level
from gamebots_sim.space.geometry import Geometry

RAISED = (0, 0, 50)  # a pair counts as visible if either its own line or this much higher one is clear


@kernel
def _trace_lines(game: Record, geometry: Geometry, starts: Array, ends: Array, clear: Array) -> None:
    for line in range(len(starts)):
        clear[line] = is_clear(game, geometry, vec(starts[line]), vec(ends[line]))


def lines_clear_in(level: Level) -> Callable[[Array, Array], Array]:
    def lines_clear(starts: Array, ends: Array) -> Array:
        clear = np.zeros(len(starts), bool)
        _trace_lines(new_games(level, [0])[0], level.geometry, starts, ends, clear)
        return clear

    return lines_clear


def sight_score(visibility_file: Path, lines_clear: Callable[[Array, Array], Array]) -> tuple[float, int]:
    """Balanced accuracy over every pair, and the number of pairs."""
    measured = json.loads(visibility_file.read_text())
    points = np.array([point[:3] for point in measured["points"]])
    bits = [int(row, 16).to_bytes(len(points) // 8 + 1, "little") for row in measured["rows"]]
    matrix = np.unpackbits(np.frombuffer(b"".join(bits), np.uint8).reshape(len(points), -1), axis=1, bitorder="little")
    one, other = np.triu_indices(len(points), 1)
    truth = matrix[one, other] == 1
    ours = lines_clear(points[one], points[other]) | lines_clear(points[one] + RAISED, points[other] + RAISED)
    return (ours[truth].mean() + (~ours[~truth]).mean()) / 2, len(truth)


if __name__ == "__main__":
    print("| Level | Pairs | Line of sight | Items reached | Trips that arrive |\n|---|--:|--:|--:|--:|")
    for file in sorted(Path(sys.argv[1]).glob("*.visibility.json")):
        stem = str(file).removesuffix(".visibility.json")
        level, arrived = load_level(stem), deliveries(stem)
        score, pairs = sight_score(file, lines_clear_in(level))
        reached = f"{(arrived.mean(axis=1) > 0.5).sum()} of {len(arrived)}"
        print(f"| {level.name} | {pairs:,} | {score:.3f} | {reached} | {arrived.mean():.0%} |", flush=True)
