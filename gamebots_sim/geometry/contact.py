"""Finds what a body touches: the floor below it, the ceiling above it, and the nearest wall.

A body is an upright cylinder, and its disc is that cylinder seen from above.
"""

import math

import numpy as np

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import Array, Record
from gamebots_client.kernels.vectors import ZERO, Vec, along, clamp, dot, flat, length, sub, vec
from gamebots_client.level.catalogue import BODY_RADIUS
from gamebots_sim.geometry.faces import is_on_face, may_meet_cylinder
from gamebots_sim.geometry.lanes import first_lane
from gamebots_sim.geometry.shortcuts import REACH, near_cylinder
from gamebots_sim.geometry.tree import Geometry

DONE = -1
NO_HIGHER = 0.002  # Once a floor is found, faces that rise less than this many UU above it may be passed over.


@inner
def _first_node(geometry: Geometry, centre: Vec, radius: float) -> int:
    """Return the node at which to start a search: the shortcut for a body at this place, or else the root."""
    (x, y, z, per_uu), (columns, rows, layers) = geometry.grid, geometry.shortcuts.shape
    x, y, z = (centre[0] - x) * per_uu, (centre[1] - y) * per_uu, (centre[2] - z) * per_uu
    inside = (min(x, y, z) >= 0.0) & (x < columns) & (y < rows) & (z < layers) & (radius <= BODY_RADIUS)
    return int(geometry.shortcuts[np.uint32(x), np.uint32(y), np.uint32(z)]) if inside else geometry.body_root


@inner
def _next_node(stack: Array, waiting: int, node: Record, met: int) -> tuple[int, int]:
    """Push the child nodes in `met` on the stack, and pop one. Return it, or DONE, and the stack's new size."""
    branches = met & node.branches
    while branches:
        stack[np.uint32(waiting)].node = node.children[first_lane(branches)]
        branches &= branches - 1
        waiting += 1
    return (int(stack[np.uint32(waiting - 1)].node), waiting - 1) if waiting else (DONE, 0)


@inner
def floor_and_ceiling(geometry: Geometry, centre: Vec, radius: float, knee: float) -> tuple[float, float]:
    """Return the heights of the floor and the ceiling at a body's disc.

    The floor is the highest walkable face that is no higher than `knee`, and the ceiling is the lowest such face above
    `knee`. They are minus and plus infinity if none is found.
    """
    return floor_and_ceiling_between(geometry, centre, radius, knee, centre[2] - REACH, centre[2] + REACH)


@inner
def floor_and_ceiling_between(
    geometry: Geometry, centre: Vec, radius: float, knee: float, lowest: float, highest: float
) -> tuple[float, float]:
    """Return what `floor_and_ceiling` does, but perhaps miss a floor below `lowest` or a ceiling over `highest`.

    Both heights must be within REACH of the centre. The closer they are, the fewer faces are tested.
    """
    floor, ceiling = -np.inf, np.inf
    number, waiting = _first_node(geometry, centre, radius), 0
    while number != DONE:
        node = geometry.nodes[np.uint32(number)]
        above_floor = max(floor + geometry.padding + NO_HIGHER, lowest)
        met = node.floors & near_cylinder(node, centre, radius, above_floor, min(ceiling, highest))
        (number, waiting), faces = _next_node(geometry.stack, waiting, node, met), met & node.faces
        while faces:
            face = geometry.faces[np.uint32(node.children[first_lane(faces)])]
            faces &= faces - 1
            bottom, top = max(floor, face.low[2]), min(ceiling, face.high[2])
            between = face.high[2] > floor and face.low[2] < ceiling
            if between and (face.is_box or may_meet_cylinder(face, centre, radius, bottom, top)):
                low, high = _heights_over_disc(face, centre, radius)
                if high <= knee:
                    floor = max(floor, high)
                elif low > knee:
                    ceiling = min(ceiling, low)
    return floor, ceiling


@inner
def _heights_over_disc(face: Record, centre: Vec, radius: float) -> tuple[float, float]:
    """Return the lowest and highest height of the part of a face that overlaps a disc, or (inf, -inf) if none does."""
    if face.is_box:
        gap = gap_to_box(face, centre)
        return (face.low[2], face.high[2]) if dot(gap, gap) <= radius * radius else (np.inf, -np.inf)
    (nx, ny, nz), tilt = vec(face.normal), face.tilt
    middle = (centre[0], centre[1], (face.height - nx * centre[0] - ny * centre[1]) / nz)
    uphill = (-nx / tilt, -ny / tilt, tilt / nz) if tilt > 1e-9 else ZERO
    top, bottom = along(middle, uphill, radius), along(middle, uphill, -radius)
    has_top, has_bottom = is_on_face(face, top), is_on_face(face, bottom)
    if has_top and has_bottom:
        return bottom[2], top[2]
    low, high = bottom[2] if has_bottom else np.inf, top[2] if has_top else -np.inf
    for corner in range(face.sides):
        start = vec(face.corners[corner])
        edge, away = sub(vec(face.corners[(corner + 1) & 3]), start), flat(sub(start, centre))
        size, toward = dot(flat(edge), edge), -dot(away, edge)
        spread = toward * toward - size * (dot(away, away) - radius * radius)
        if spread >= 0.0:
            enter, leave = max((toward - math.sqrt(spread)) / size, 0.0), min((toward + math.sqrt(spread)) / size, 1.0)
            if enter <= leave:
                one, other = start[2] + edge[2] * enter, start[2] + edge[2] * leave
                low, high = min(low, one, other), max(high, one, other)
    return low, high


@inner
def nearest_wall(geometry: Geometry, centre: Vec, radius: float, sole: float, knee: float, head: float) -> Vec:
    """Return the horizontal vector from the nearest obstacle to a body's centre. It is `radius` long if none is nearer.

    A steep face is an obstacle between the heights `sole` and `head`, and a walkable face between `knee` and `head`.
    All three heights must be within REACH of the centre.
    """
    gap, nearest = (radius, 0.0, 0.0), radius
    number, waiting = _first_node(geometry, centre, radius), 0
    while number != DONE:
        node = geometry.nodes[np.uint32(number)]
        met = near_cylinder(node, centre, nearest, sole, head)
        (number, waiting), faces = _next_node(geometry.stack, waiting, node, met), met & node.faces
        while faces:
            face = geometry.faces[np.uint32(node.children[first_lane(faces)])]
            faces &= faces - 1
            bottom, least = knee if face.walkable else sole, gap_to_box(face, centre)
            if face.high[2] > bottom and face.low[2] < head and dot(least, least) < dot(gap, gap):
                if face.is_box:
                    gap = least
                elif may_meet_cylinder(face, centre, nearest, max(bottom, face.low[2]), min(head, face.high[2])):
                    gap = _shorter(gap, _gap_to_slice(face, centre, bottom, head))
                nearest = length(gap)
    return gap


@inner
def gap_to_box(box: Record, centre: Vec) -> Vec:
    """Return the horizontal vector to `centre` from the nearest point of a box, such as a lift or a face's bounds."""
    x, y = clamp(centre[0], box.low[0], box.high[0]), clamp(centre[1], box.low[1], box.high[1])
    return centre[0] - x, centre[1] - y, 0.0


@inner
def _shorter(one: Vec, other: Vec) -> Vec:
    return other if dot(other, other) < dot(one, one) else one


@inner
def _gap_to_slice(face: Record, centre: Vec, bottom: float, top: float) -> Vec:
    """Return the horizontal vector to `centre` from the part of a face that lies between two heights.

    That part is a polygon, and the function walks round its edges.
    """
    gap, first, last, started = (np.inf, 0.0, 0.0), ZERO, ZERO, False
    for corner in range(face.sides):
        start = vec(face.corners[corner])
        edge = sub(vec(face.corners[(corner + 1) & 3]), start)
        enter, leave = 0.0, 1.0
        if abs(edge[2]) > 1e-9:
            one, other = (bottom - start[2]) / edge[2], (top - start[2]) / edge[2]
            enter, leave = max(min(one, other), 0.0), min(max(one, other), 1.0)
        elif not bottom <= start[2] <= top:
            continue
        if enter > leave:
            continue
        begin, end = along(start, edge, enter), along(start, edge, leave)
        if started:
            gap = _shorter(gap, _gap_to_segment(centre, last, begin))
        else:
            first, started = begin, True
        gap, last = _shorter(gap, _gap_to_segment(centre, begin, end)), end
    return _shorter(gap, _gap_to_segment(centre, last, first)) if started else gap


@inner
def _gap_to_segment(centre: Vec, start: Vec, end: Vec) -> Vec:
    edge, away = flat(sub(end, start)), flat(sub(centre, start))
    return along(away, edge, -clamp(dot(away, edge) / max(dot(edge, edge), 1e-12), 0.0, 1.0))
