"""Fans of the thesis's 27 rays, through our tree and through Embree, from the same places and with the same answers.

python -m benchmarks.rays MAP...
"""

import sys
import time
from collections.abc import Callable
from statistics import median

import numpy as np
from embreex import rtcore_scene
from embreex.mesh_construction import TriangleMesh

from gamebots_client.kernels.jit import kernel
from gamebots_client.kernels.records import Array
from gamebots_client.kernels.vectors import facing, vec
from gamebots_sim.geometry.fans import aim_ray, cast_fan
from gamebots_sim.geometry.tree import Geometry
from gamebots_sim.level import Level
from gamebots_sim.maps.loading import load_level
from sensors.terrain import TerrainRays

FANS, ROUNDS = 4000, 15
SENSOR = TerrainRays()
FAN = len(SENSOR.signals())


def fans(level: Level) -> tuple[Array, Array]:
    """Each fan starts at a random place on a link of the nav graph, and faces a random way."""
    rng, places = np.random.default_rng(0), np.array([point.location for point in level.points])
    start, end = places[rng.choice([link[:2] for link in level.links], FANS)].transpose(1, 0, 2)
    angles = np.radians([group[0] for group in SENSOR.groups()])
    directions = [facing(turn + yaw, pitch) for turn in rng.uniform(0, 2 * np.pi, FANS) for yaw, pitch in angles]
    return np.repeat(start + rng.random((FANS, 1)) * (end - start), len(angles), axis=0), np.array(directions)


@kernel
def _cast(geometry: Geometry, starts: Array, directions: Array, reach: float, distances: Array) -> None:
    for first in range(0, len(starts), FAN):
        for ray in range(FAN):
            aim_ray(geometry, ray, vec(directions[first + ray]), reach)
        cast_fan(geometry, vec(starts[first]), FAN)
        for ray in range(FAN):
            distances[first + ray] = geometry.scratch[0].fan[ray].nearest


def _seconds(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began


def compare(level: Level) -> None:
    starts, directions = fans(level)
    ours, scene = np.zeros(len(starts)), rtcore_scene.EmbreeScene()
    TriangleMesh(scene, level.triangles.astype(np.float32))
    singles = starts.astype(np.float32), directions.astype(np.float32)
    reaches = np.full(len(starts), SENSOR.length, np.float32)

    def cast() -> None:
        _cast(level.geometry, starts, directions, SENSOR.length, ours)

    def cast_by_embree() -> Array:
        return scene.run(*singles, dists=reaches.copy(), query="DISTANCE")

    cast()
    agreeing = np.mean(np.abs(cast_by_embree() - ours) < 0.1)
    rounds = [(_seconds(cast), _seconds(cast_by_embree)) for _ in range(ROUNDS)]
    costs = [f"{1e9 * median(side) / len(starts):.0f}" for side in zip(*rounds)]
    print(f"| {level.name} | {len(level.triangles):,} | {' | '.join(costs)} | {agreeing:.3%} |", flush=True)


if __name__ == "__main__":
    print("| Level | Triangles | Ours, ns a ray | Embree, ns a ray | Within 0.1 UU |\n|---|--:|--:|--:|--:|")
    for name in sys.argv[1:]:
        compare(load_level(name))
