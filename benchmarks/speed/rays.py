"""The cost of casting a ray through a level, beside that in Embree, Intel's library for ray tracing."""

import time
from collections.abc import Callable

import numpy as np

from benchmarks.harness.catalogue import Benchmark, Figures
from benchmarks.harness.setup import Setup
from benchmarks.harness.tables import Table, median_and_range, with_stored_range
from gamebots_client.kernels.jit import kernel
from gamebots_client.kernels.records import Array
from gamebots_client.kernels.vectors import facing, vec
from gamebots_sim import Level, load_level
from gamebots_sim.geometry.fans import aim_ray, cast_fan
from gamebots_sim.geometry.tree import Geometry
from sensors.terrain import TerrainRays

LEVELS = {"asbestos": "DM-Asbestos", "training_day": "DM-TrainingDay"}
SENSOR = TerrainRays(length=1000.0)  # As in the thesis preset.
RAYS_PER_FAN = len(SENSOR.signals())
TOLERANCE = 0.1  # Two distances agree if they are within this many UU.


def measure(setup: Setup) -> Figures:
    """Cast the same rays with both, on each level."""
    fans = setup.size(4000, 200)
    rounds = setup.size(15, 1)
    return {key: _compare(load_level(setup.real_level(name)), fans, rounds) for key, name in LEVELS.items()}


def _compare(level: Level, fans: int, rounds: int) -> Figures:
    from embreex import rtcore_scene
    from embreex.mesh_construction import TriangleMesh

    starts, directions = _random_fans(level, fans)
    distances = np.zeros(len(starts))

    def cast() -> None:
        _cast(level.geometry, starts, directions, SENSOR.length, distances)

    # Embree takes single precision. The conversion is made here, so that it is not counted in Embree's time.
    scene = rtcore_scene.EmbreeScene()
    TriangleMesh(scene, level.triangles.astype(np.float32))
    single_starts = starts.astype(np.float32)
    single_directions = directions.astype(np.float32)
    reaches = np.full(len(starts), SENSOR.length, np.float32)

    def cast_by_embree() -> Array:
        return scene.run(single_starts, single_directions, dists=reaches.copy(), query="DISTANCE")

    cast()  # The first calls compile our kernel and build Embree's tree.
    agreeing = np.mean(np.abs(cast_by_embree() - distances) < TOLERANCE)
    ours, embree = np.array([(_nanoseconds(cast), _nanoseconds(cast_by_embree)) for _ in range(rounds)]).T
    return {
        "level": level.name,
        "triangles": len(level.triangles),
        "our_nanoseconds": np.median(ours) / len(starts),
        "embree_nanoseconds": np.median(embree) / len(starts),
        "ratio": median_and_range(list(embree / ours)),
        "agreeing": agreeing,
    }


def _random_fans(level: Level, count: int) -> tuple[Array, Array]:
    """Return each ray's start and direction. A fan starts somewhere on a link of the nav graph, and faces any way."""
    rng = np.random.default_rng(0)
    places = np.array([point.location for point in level.points])
    links = rng.choice([link[:2] for link in level.links], count)
    angles = np.radians([group[0] for group in SENSOR.groups()])
    directions = [facing(turn + yaw, pitch) for turn in rng.uniform(0, 2 * np.pi, count) for yaw, pitch in angles]
    starts = places[links[:, 0]] + rng.random((count, 1)) * (places[links[:, 1]] - places[links[:, 0]])
    return np.repeat(starts, RAYS_PER_FAN, axis=0), np.array(directions)


@kernel
def _cast(geometry: Geometry, starts: Array, directions: Array, reach: float, distances: Array) -> None:
    for first in range(0, len(starts), RAYS_PER_FAN):
        for ray in range(RAYS_PER_FAN):
            aim_ray(geometry, ray, vec(starts[first]), vec(directions[first + ray]), reach)
        cast_fan(geometry, RAYS_PER_FAN, False)
        for ray in range(RAYS_PER_FAN):
            distances[first + ray] = geometry.scratch[0].fan[ray].nearest


def _nanoseconds(work: Callable[[], object]) -> int:
    began = time.process_time_ns()
    work()
    return time.process_time_ns() - began


def tables(figures: Figures) -> dict[str, Table]:
    """Make the table of both costs, with a row for each level."""
    headings = [
        "Level",
        "Triangles",
        "neatbots, ns a ray",
        "Embree, ns a ray",
        "Embree's time over ours (range)",
        f"Distances within {TOLERANCE} UU",
    ]
    rows = [
        [
            one["level"],
            f"{one['triangles']:,}",
            f"{one['our_nanoseconds']:.0f}",
            f"{one['embree_nanoseconds']:.0f}",
            with_stored_range(one["ratio"]),
            f"{one['agreeing']:.3%}",
        ]
        for one in figures.values()
    ]
    return {"costs": Table(headings, rows)}


BENCHMARK = Benchmark(
    summary="The CPU time of one ray through a real level, beside Embree's for the same rays.",
    measure=measure,
    tables=tables,
    flags="--levels FOLDER",
)
