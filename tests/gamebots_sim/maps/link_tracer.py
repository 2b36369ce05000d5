"""Follows nav links across a .navmesh as Pogamut does at start-up, to learn which of them the mesh covers.

From the polygon under a link's start, it leaves by the first edge that the link's ray touches, other than the one by
which it came. It stops at the polygon under the link's end or at the mesh's rim, and has no other limit.
"""

from collections import defaultdict

import numpy as np

TOUCHING = 1e-9


def read_navmesh(text):
    rows = [line.split() for line in text.splitlines()]
    vertices = np.array([row[1:] for row in rows if row[0] == "v"], float)
    return vertices, [[*map(int, row[1:])] for row in rows if row[0] == "p"]


def cross(one, other):
    return one[0] * other[1] - one[1] * other[0]


class LinkTracer:
    def __init__(self, vertices, polygons):
        self.flat = vertices[:, :2].tolist()
        self.edges = [list(zip(polygon, [*polygon[1:], polygon[0]])) for polygon in polygons]
        self.low = np.array([vertices[polygon].min(axis=0) for polygon in polygons])
        self.high = np.array([vertices[polygon].max(axis=0) for polygon in polygons])
        self.sharing = defaultdict(set)
        for number, edges in enumerate(self.edges):
            for edge in edges:
                self.sharing[frozenset(edge)].add(number)

    def from_place(self, place, vertex):
        return self.flat[vertex][0] - place[0], self.flat[vertex][1] - place[1]

    def polygon_under(self, place):
        near = ((self.low <= place) & (place <= self.high + np.array([0, 0, 100]))).all(axis=1)
        for number in np.flatnonzero(near).tolist():
            turns = [
                cross(self.from_place(place, one), self.from_place(place, other)) for one, other in self.edges[number]
            ]
            if max(turns) <= TOUCHING:
                return number

    def touches(self, start, direction, edge):
        one, other = (self.from_place(start, vertex) for vertex in edge)
        side = other[0] - one[0], other[1] - one[1]
        slant = cross(direction, side)
        if abs(slant) < TOUCHING:
            return False
        return cross(one, side) / slant >= -TOUCHING and -TOUCHING <= cross(one, direction) / slant <= 1 + TOUCHING

    def trace(self, start, end):
        """Returns "arrives", "leaves the mesh", or "hangs" where Pogamut would circle for ever."""
        here, goal = self.polygon_under(start), self.polygon_under(end)
        direction = end[0] - start[0], end[1] - start[1]
        previous, steps = None, set()
        while here is not None and goal is not None:
            if here == goal:
                return "arrives"
            if (previous, here) in steps:
                return "hangs"
            steps.add((previous, here))
            onward = [edge for edge in self.edges[here] if previous not in self.sharing[frozenset(edge)]]
            edge = next((edge for edge in onward if self.touches(start, direction, edge)), ())
            previous, here = here, next(iter(self.sharing[frozenset(edge)] - {here}), None)
        return "leaves the mesh"

    def trace_links(self, level):
        places = [np.round(point.location, 2).tolist() for point in level.points]  # The wire has two decimals.
        return [self.trace(places[link.start], places[link.end]) for link in level.links]
