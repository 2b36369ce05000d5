"""Casts a fan of rays, such as a bot's range sensors, faster than they could be cast one by one.

A single ray spends most of its time on branches that the processor mispredicts. The rays of a fan go through the tree
together, in waves. A wave is a list of visits, each of one ray to one node, which do not depend on each other and need
no such branch. The rays need not start at one place.
"""

import math
from typing import Any

import numpy as np

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import Record
from gamebots_client.kernels.vectors import Vec, put, vec
from gamebots_sim.geometry.lanes import LANES, Lanes, append_lanes, at_most, greater, lesser, load, spread, times_plus
from gamebots_sim.geometry.rays import NO_FACE, REACH_SLACK, intersect_face, per_unit
from gamebots_sim.geometry.tree import FAN_SIZE, WAVE, Geometry

UNSIGNED = 2**31 - 1  # A mask that clears the sign bit of a 32-bit integer.
FINISHED = -1.0  # No box is within this distance, so a ray with this limit visits no more nodes.


@inner
def aim_ray(geometry: Geometry, number: int, start: Vec, direction: Vec, reach: float) -> Record:
    """Set the start, the unit direction and the length in UU of one ray for the next `cast_fan`, and return the ray."""
    ray = geometry.scratch[0].fan[np.uint32(number)]
    ray.nearest, ray.limit, ray.face = reach, reach * REACH_SLACK, NO_FACE
    put(ray.start, start)
    put(ray.direction, direction)
    _aim_axis(ray, 0, start[0], direction[0])
    _aim_axis(ray, 1, start[1], direction[1])
    _aim_axis(ray, 2, start[2], direction[2])
    return ray


@inner
def _aim_axis(ray: Record, axis: int, start: float, slope: float) -> None:
    ray.per_unit[axis] = per_unit(slope)
    ray.at_zero[axis] = -start * ray.per_unit[axis]
    ray.entry_side[axis] = math.copysign(1.0, slope) < 0


@inner
def cast_fan(geometry: Geometry, count: int, any_face: bool) -> None:
    """Cast the first `count` rays that `aim_ray` has set.

    Afterwards, each ray in `geometry.scratch[0].fan` has the `face` that it hit and the distance to it in `nearest`, or
    else NO_FACE and still its length. With `any_face`, that need not be the first face in its way.
    """
    scratch = geometry.scratch[0]
    for number in range(count):
        _visit(geometry, number, 0, number)
    size, waiting = count, 0
    while size:
        waiting, faces = _queue_children(geometry, size, waiting)
        for place in range(faces):
            face, number = _unpack(geometry, scratch.faces[np.uint32(place)])
            _test_face(scratch.fan[number], geometry.faces[face], face, any_face)
        # Taking the newest visits first bounds the queue: each depth of the tree holds at most one wave's results.
        size = min(waiting, WAVE)
        waiting -= size
        for place in range(size):
            node, number = _unpack(geometry, geometry.visits[np.uint32(waiting + place)])
            _visit(geometry, place, node, number)


@inner
def _visit(geometry: Geometry, place: int, node_number: int, ray_number: int) -> None:
    """Find which of a node's children a ray meets, and note that at this place in the wave."""
    scratch = geometry.scratch[0]
    node, ray = geometry.nodes[np.uint32(node_number)], scratch.fan[np.uint32(ray_number)]
    x_in, x_out = _crossing(node, ray, 0)
    y_in, y_out = _crossing(node, ray, 1)
    z_in, z_out = _crossing(node, ray, 2)
    enter = greater(greater(x_in, y_in), greater(z_in, spread(0.0)))
    met = at_most(enter, lesser(lesser(x_out, y_out), lesser(z_out, spread(ray.limit))))
    scratch.wave[np.uint32(place)] = (node_number * FAN_SIZE + ray_number) * LANES
    scratch.met_branches[np.uint32(place)] = met & node.branches
    scratch.met_faces[np.uint32(place)] = met & node.faces


@inner
def _queue_children(geometry: Geometry, size: int, waiting: int) -> tuple[int, int]:
    """Queue the nodes and the faces that a wave's visits met, and return the two queues' lengths.

    This is kept apart from the visits, since each would otherwise wait to learn where the one before it had written.
    """
    scratch, faces = geometry.scratch[0], 0
    for place in range(size):
        first = scratch.wave[np.uint32(place)]
        waiting = append_lanes(geometry.visits, waiting, first, scratch.met_branches[place])
        faces = append_lanes(scratch.faces, faces, first, scratch.met_faces[place])
    return waiting, faces


@inner
def _test_face(ray: Record, face: Record, number: int, any_face: bool) -> None:
    distance = intersect_face(face, vec(ray.start), vec(ray.direction), ray.nearest)
    ray.face = number if distance < ray.nearest else ray.face
    ray.nearest = distance
    ray.limit = FINISHED if any_face & (ray.face != NO_FACE) else distance * REACH_SLACK


@inner
def _unpack(geometry: Geometry, entry: int) -> tuple[Any, Any]:
    """Return the child and the ray of a queued entry.

    The masks tell the compiler that neither is negative, so it emits no check for a negative index.
    """
    bits = np.int64(entry) & UNSIGNED
    node = geometry.nodes[bits // (FAN_SIZE * LANES)]
    return np.int64(node.children[bits % LANES]) & UNSIGNED, bits // LANES % FAN_SIZE


@inner
def _crossing(node: Record, ray: Record, axis: int) -> tuple[Lanes, Lanes]:
    """Return the distances at which the ray enters and leaves each child's box along one axis."""
    side, scale, at_zero = ray.entry_side[axis], spread(ray.per_unit[axis]), spread(ray.at_zero[axis])
    near, far = load(node.bounds[np.uint32(side), axis]), load(node.bounds[np.uint32(side ^ 1), axis])
    return times_plus(near, scale, at_zero), times_plus(far, scale, at_zero)
