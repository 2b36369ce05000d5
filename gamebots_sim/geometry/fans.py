"""Casts a fan of rays from one place, such as a bot's range sensors, faster than they could be cast one by one.

A single ray spends most of its time on branches that the processor mispredicts. The rays of a fan go through the tree
together, in waves. A wave is a list of visits, each of one ray to one node, which do not depend on each other and need
no such branch.
"""

from typing import Any

import numpy as np

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import Record
from gamebots_client.kernels.vectors import Vec, put, vec
from gamebots_client.play.percepts import MAX_RAYS
from gamebots_sim.geometry.lanes import LANES, Lanes, append_lanes, at_most, greater, lesser, load, minus, spread, times
from gamebots_sim.geometry.rays import REACH_SLACK, intersect_face, per_unit
from gamebots_sim.geometry.tree import WAVE, Geometry

UNSIGNED = 2**31 - 1  # A mask that clears the sign bit of a 32-bit integer.


@inner
def aim_ray(geometry: Geometry, number: int, direction: Vec, reach: float) -> None:
    """Set the unit direction and the length in UU of one ray, for the next call of `cast_fan`."""
    ray = geometry.scratch[0].fan[number]
    ray.nearest = reach
    put(ray.direction, direction)
    put(ray.per_unit, (per_unit(direction[0]), per_unit(direction[1]), per_unit(direction[2])))


@inner
def cast_fan(geometry: Geometry, start: Vec, count: int) -> None:
    """Cast the first `count` rays that `aim_ray` has set.

    Afterwards, each ray's `nearest` in `geometry.scratch[0].fan` is the distance to what it hit, or still its length.
    """
    scratch, waiting, met = geometry.scratch[0], 0, 0
    for number in range(count):
        waiting, met = _visit(geometry, start, 0, number, waiting, met)
    while waiting or met:
        for place in range(met):
            face, number = _unpack(geometry, scratch.faces[np.uint32(place)])
            ray = scratch.fan[number]
            ray.nearest = intersect_face(geometry.faces[face], start, vec(ray.direction), ray.nearest)
        # Taking the newest visits first bounds the queue: each depth of the tree holds at most one wave's results.
        size, met = min(waiting, WAVE), 0
        waiting -= size
        for place in range(size):
            scratch.wave[np.uint32(place)] = geometry.visits[np.uint32(waiting + place)]
        for place in range(size):
            node, number = _unpack(geometry, scratch.wave[np.uint32(place)])
            waiting, met = _visit(geometry, start, node, number, waiting, met)


@inner
def _visit(
    geometry: Geometry, start: Vec, node_number: int, ray_number: int, waiting: int, met: int
) -> tuple[int, int]:
    """Queue the child nodes and faces whose boxes a ray meets in one node, and return the two queues' lengths."""
    node, ray = geometry.nodes[node_number], geometry.scratch[0].fan[ray_number]
    x_in, x_out = _crossing(node, ray, start, 0)
    y_in, y_out = _crossing(node, ray, start, 1)
    z_in, z_out = _crossing(node, ray, start, 2)
    enter = greater(greater(x_in, y_in), greater(z_in, spread(0.0)))
    lanes = at_most(enter, lesser(lesser(x_out, y_out), lesser(z_out, spread(ray.nearest * REACH_SLACK))))
    first = (node_number * MAX_RAYS + ray_number) * LANES
    return (
        append_lanes(geometry.visits, waiting, first, lanes & node.branches),
        append_lanes(geometry.scratch[0].faces, met, first, lanes & node.faces),
    )


@inner
def _unpack(geometry: Geometry, entry: int) -> tuple[Any, Any]:
    """Return the child and the ray of an entry that `_visit` queued.

    The masks tell the compiler that neither is negative, so it emits no check for a negative index.
    """
    bits = np.int64(entry) & UNSIGNED
    node = geometry.nodes[bits // (MAX_RAYS * LANES)]
    return np.int64(node.children[bits % LANES]) & UNSIGNED, bits // LANES % MAX_RAYS


@inner
def _crossing(node: Record, ray: Record, start: Vec, axis: int) -> tuple[Lanes, Lanes]:
    """Return the distances at which the ray enters and leaves each child's box along one axis."""
    origin, scale = spread(start[axis]), spread(ray.per_unit[axis])
    one = times(minus(load(node.bounds[0, axis]), origin), scale)
    other = times(minus(load(node.bounds[1, axis]), origin), scale)
    return lesser(one, other), greater(one, other)
