"""Finds where a ray first hits the level's faces, a box or a cylinder. Directions are unit vectors."""

import math

import numpy as np

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import Array, Record
from gamebots_client.kernels.vectors import ZERO, Vec, along, dot, sub, vec
from gamebots_sim.geometry.faces import is_on_face
from gamebots_sim.geometry.lanes import Lanes, at_most, first_lane, greater, lesser, load, minus, spread, store, times
from gamebots_sim.geometry.tree import Geometry

NO_FACE = -1
LEAST_SLOPE = 1e-12  # Each component of a direction counts as at least this large, so that its inverse is finite.
# Distances to boxes have single precision, so a box is still visited if it is within this factor of the reach.
REACH_SLACK = 1.00001


@inner
def intersect_face(face: Record, start: Vec, direction: Vec, reach: float) -> float:
    """Return the distance along a ray to one face, or `reach` if the ray misses it within that distance."""
    normal = vec(face.normal)
    slope = dot(normal, direction)
    distance = (face.height - dot(normal, start)) / slope
    inside = is_on_face(face, along(start, direction, distance))
    return distance if inside & (distance > 0.0) & (distance < reach) & (slope < face.hit_below) else reach


@inner
def intersect_level(geometry: Geometry, start: Vec, direction: Vec, reach: float, any_face: bool) -> tuple[float, int]:
    """Return the distance along a ray to the first face and that face's index, or `reach` and NO_FACE.

    The tree is walked from near to far. With `any_face`, the walk stops at the first hit that it finds, which need not
    be the nearest. That is enough for a line of sight.
    """
    stack, entries = geometry.stack, geometry.scratch[0].entries
    along_x, along_y, along_z = (
        _slab(start[0], direction[0]),
        _slab(start[1], direction[1]),
        _slab(start[2], direction[2]),
    )
    nearest, found, node, waiting = reach, NO_FACE, geometry.nodes[np.uint32(geometry.ray_root)], 0
    while True:
        x_in, x_out = _crossing(node, 0, along_x)
        y_in, y_out = _crossing(node, 1, along_y)
        z_in, z_out = _crossing(node, 2, along_z)
        enter = greater(greater(x_in, y_in), greater(z_in, spread(0.0)))
        met = at_most(enter, lesser(lesser(x_out, y_out), lesser(z_out, spread(nearest * REACH_SLACK))))
        store(entries, enter)
        faces, branches = met & node.faces, met & node.branches
        while faces:
            face = node.children[first_lane(faces)]
            faces &= faces - 1
            distance = intersect_face(geometry.faces[np.uint32(face)], start, direction, nearest)
            nearest, found = distance, face if distance < nearest else found
        if any_face and found != NO_FACE:
            return nearest, found
        first = waiting
        while branches:
            lane = first_lane(branches)
            branches &= branches - 1
            _push_in_order(stack, first, waiting, node.children[lane], entries[lane])
            waiting += 1
        while waiting > 0 and stack[np.uint32(waiting - 1)].distance > nearest * REACH_SLACK:
            waiting -= 1
        if waiting == 0:
            return nearest, found
        waiting -= 1
        node = geometry.nodes[np.uint32(stack[np.uint32(waiting)].node)]


@inner
def per_unit(slope: float) -> float:
    """Return how far a ray travels to move one unit along an axis, given its direction's component on that axis."""
    return 1.0 / math.copysign(max(abs(slope), LEAST_SLOPE), slope)


@inner
def _slab(start: float, slope: float) -> tuple[Lanes, Lanes, int]:
    """Return, for one axis, the ray's start, its `per_unit`, and the side (0 low, 1 high) by which it enters a box."""
    return spread(start), spread(per_unit(slope)), 1 if math.copysign(1.0, slope) < 0 else 0


@inner
def _crossing(node: Record, axis: int, slab: tuple[Lanes, Lanes, int]) -> tuple[Lanes, Lanes]:
    """Return the distances at which the ray enters and leaves each child's box along one axis."""
    start, scale, side = slab
    near, far = load(node.bounds[np.uint32(side), axis]), load(node.bounds[np.uint32(1 - side), axis])
    return times(minus(near, start), scale), times(minus(far, start), scale)


@inner
def _push_in_order(stack: Array, first: int, place: int, node: int, distance: float) -> None:
    """Insert a node among the stack's entries from `first` on, so that the nearest of them is on top.

    The indices are unsigned so that Numba emits no check for negative ones.
    """
    while place > first and stack[np.uint32(place - 1)].distance < distance:
        stack[np.uint32(place)] = stack[np.uint32(place - 1)]
        place -= 1
    visit = stack[np.uint32(place)]
    visit.node, visit.distance = node, distance


@inner
def intersect_box(low: Vec, high: Vec, start: Vec, direction: Vec) -> tuple[float, Vec]:
    """Return the distance at which a ray enters an axis-aligned box, or infinity, and the normal there."""
    enter, leave, normal = 0.0, np.inf, ZERO
    for axis in range(3):
        if abs(direction[axis]) < 1e-12:
            if not low[axis] <= start[axis] <= high[axis]:
                return np.inf, ZERO
            continue
        one, other = (low[axis] - start[axis]) / direction[axis], (high[axis] - start[axis]) / direction[axis]
        if min(one, other) > enter:
            back = -math.copysign(1.0, direction[axis])
            enter, normal = min(one, other), (back * (axis == 0), back * (axis == 1), back * (axis == 2))
        leave = min(leave, max(one, other))
    return (enter if 0.0 < enter <= leave else np.inf), normal


@inner
def intersect_cylinder(centre: Vec, radius: float, half_height: float, start: Vec, direction: Vec) -> float:
    """Return the distance at which a ray enters an upright cylinder: zero from inside, and infinity for a miss."""
    x, y, z = sub(start, centre)
    enter, leave = 0.0, np.inf
    level = direction[0] ** 2 + direction[1] ** 2
    outside = x * x + y * y - radius * radius
    if level > 1e-12:
        toward = -(x * direction[0] + y * direction[1])
        spread = toward * toward - level * outside
        if spread < 0.0:
            return np.inf
        enter, leave = max((toward - math.sqrt(spread)) / level, 0.0), (toward + math.sqrt(spread)) / level
    elif outside > 0.0:
        return np.inf
    if abs(direction[2]) > 1e-12:
        one, other = (-half_height - z) / direction[2], (half_height - z) / direction[2]
        enter, leave = max(enter, min(one, other)), min(leave, max(one, other))
    elif abs(z) > half_height:
        return np.inf
    return enter if enter <= leave else np.inf
