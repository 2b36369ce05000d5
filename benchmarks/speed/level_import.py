"""How long one of the game's level files takes to import, and to load again, at the size of a large level."""

import itertools
import os
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy.spatial import ConvexHull

from benchmarks.harness.catalogue import Benchmark, Figures
from benchmarks.harness.processes import NEATBOTS, child_environment, in_fresh_process, watched_run
from benchmarks.harness.setup import Setup
from benchmarks.harness.tables import Table
from gamebots_client.kernels.cache import CACHE_VARIABLE
from gamebots_sim import load_level
from tests.support.level_writer import LevelWriter, Name, Package, Rotator, polygons_of
from tests.support.written_levels import carved

ROOM, WALL, HEIGHT = 1400, 200, 600  # UU.
SPOTS = (200, 533, 867, 1200)  # Each room has a nav point at every pair of these offsets from its corner.
BOULDERS, BOULDER_CORNERS = 8, 100  # In each room. A boulder has twice as many triangles as corners, less four.
LONGEST_LINK = 750.0


def measure(setup: Setup) -> Figures:
    """Write a level, import it with an empty cache and with the kernels compiled, and load it again both ways."""
    with TemporaryDirectory() as folder:
        file = write_level(Path(folder, "game"), rooms_across=setup.size(8, 2))
        cache = setup.size(Path(folder, "cache"), None)  # The tiny mode keeps the usual cache of kernels.
        saved = Path(folder, "large.map")
        command = [*NEATBOTS, "map", "import", str(file), "--out", str(saved)]
        figures: Figures = {}
        for name in ("first_import", "import"):
            saved.unlink(missing_ok=True)
            file.touch()  # The cache then has no import of it.
            figures[name] = watched_run(command, Path(folder), child_environment(cache=cache))._asdict()
        in_fresh_process(_load, str(file), cache)
        level = load_level(str(saved))
        return figures | {
            "map_file_seconds": in_fresh_process(_load, str(saved), cache),
            "level_file_seconds": in_fresh_process(_load, str(file), cache),
            "triangles": len(level.triangles),
            "points": len(level.points),
            "links": len(level.links),
        }


def _load(name: str, cache: Path | None) -> float:
    """Return the seconds until a level is ready to be played, with its trees of triangles and its routes."""
    if cache is not None:
        os.environ[CACHE_VARIABLE] = str(cache)
    began = time.perf_counter()
    level = load_level(name)
    _ = level.geometry, level.graph
    return time.perf_counter() - began


def write_level(game: Path, rooms_across: int) -> Path:
    """Write a square of rooms, each with boulders, two doorways, a start and two items, and return the level's file."""
    random = np.random.default_rng(0)
    corners = [np.multiply(cell, ROOM + WALL) for cell in itertools.product(range(rooms_across), repeat=2)]
    boxes = []
    for x, y in corners:
        boxes.append(((x, y, 0), (x + ROOM, y + ROOM, HEIGHT)))
        boxes.append(((x + ROOM, y + 400, 0), (x + ROOM + WALL, y + 1000, 300)))
        boxes.append(((x + 400, y + ROOM, 0), (x + 1000, y + ROOM + WALL, 300)))
    level = LevelWriter(polygons_of(carved(boxes)))

    sphere = random.normal(size=(BOULDER_CORNERS, 3))
    sphere *= 50 / np.linalg.norm(sphere, axis=1, keepdims=True)
    meshes = Package()
    meshes.mesh("Boulder", sphere[ConvexHull(sphere).simplices])
    meshes.save(game / "StaticMeshes" / "Boulders.usx")
    boulder = level.imported("StaticMesh", "Boulders.Boulder")

    points = {}
    gaps = [(one + other) / 2 for one, other in itertools.pairwise(SPOTS)]
    for corner in corners:
        for gap in list(itertools.product(gaps, repeat=2))[:BOULDERS]:
            turn = Rotator(*random.integers(2**16, size=3).tolist())
            level.actor("StaticMeshActor", (*(corner + gap), 20), StaticMesh=boulder, Rotation=turn)
        start, health, ammo, *others = [tuple(corner + spot) for spot in itertools.product(SPOTS, repeat=2)]
        points[start] = level.actor("PlayerStart", (*start, 46))
        points[health] = level.item("XPickups.MiniHealthPack", (*health, 0))
        points[ammo] = level.item("XWeapons.FlakAmmoPickup", (*ammo, 0))
        points |= {place: level.actor("PathNode", (*place, 46)) for place in others}
    for one, other in itertools.combinations(points, 2):
        if np.hypot(*np.subtract(one, other)) < LONGEST_LINK:
            level.chain(points[one], points[other])

    # A lift's links are tried by the whole simulator, so a first import must compile that too.
    lift = level.mover((950, 950, -14), (1120, 1120, 2), (0, 0, 300), InitialState=Name("StandOpenTimed"))
    level.chain(points[1200, 1200], level.actor("LiftCenter", (1035, 1035, 48), MyLift=lift), flags=32)
    return level.save(game / "Maps" / "DM-Large.ut2")


def tables(figures: Figures) -> dict[str, Table]:
    """Make the table of times and memory."""
    imports = {"first_import": "Import, with no kernel compiled yet", "import": "Import"}
    rows = [
        [title, f"{figures[key]['seconds']:.1f}", f"{figures[key]['all_processes_mb']:.0f}"]
        for key, title in imports.items()
    ]
    rows.append(["Load the map file", f"{figures['map_file_seconds']:.1f}", ""])
    rows.append(["Load the level file again", f"{figures['level_file_seconds']:.1f}", ""])
    return {"times": Table(["What", "Seconds", "Most memory of all its processes, MB"], rows)}


BENCHMARK = Benchmark(
    summary="The time and memory that it takes to import a level file of 100,000 triangles, and to load it again.",
    measure=measure,
    tables=tables,
    needs_idle_machine=True,
)
