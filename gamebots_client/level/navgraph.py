"""A level's nav points, links and items, with the shortest path between every two points."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from gamebots_client.errors import ProtocolError
from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import BOOL, INT, REAL, VECTOR, Array, record, table
from gamebots_client.kernels.vectors import Vec, length, sub, vec

MAX_NAV_POINTS = 4096
MAX_ITEMS = 512
NO_POINT = -1
# A point on another storey is not near, however close it is. Height counts this much more than distance on the flat.
HEIGHT_WEIGHT = 3.0
TELEPORT_LENGTH = 50.0
JUMP_PENALTY = 300.0  # This many UU are added to a link that needs a jump, since jumps can fail.


class PointKind(IntEnum):
    PATH = 0
    START = 1
    ITEM = 2
    LIFT_CENTRE = 3
    LIFT_EXIT = 4
    JUMP_PAD = 5
    TELEPORTER = 6
    JUMP_SPOT = 7


class NavPoint(NamedTuple):
    id: str
    kind: PointKind
    location: Vec


class NavLink(NamedTuple):
    start: int
    end: int
    jump: bool = False


class NavItem(NamedTuple):
    id: str
    pickup: int  # This is its number in the catalogue.
    location: Vec
    point: int


POINT = record(
    location=VECTOR,
    kind=INT,
    traffic=REAL,  # This tells how many of the trips from starts to items pass here, with 1 at the busiest point.
    connected=BOOL,  # The point is in the largest set of points that can all reach each other.
)
TRIP = record(
    distance=np.float32,  # The distance is infinite where there is no way.
    next=np.int16,  # This is the first point after the start.
    jump=BOOL,  # That first link needs a jump.
    nearby=np.int16,  # Row i also lists all points, by their distance from point i.
)
ITEM = record(location=VECTOR, pickup=INT, point=INT)


class Nav(NamedTuple):
    """The graph as kernels take it."""

    points: Array
    trips: Array  # The axes are [from, to].
    items: Array


class NavGraph:
    def __init__(self, points: Sequence[NavPoint], links: Sequence[NavLink], items: Sequence[NavItem]) -> None:
        if not 0 < len(points) <= MAX_NAV_POINTS or len(items) > MAX_ITEMS:
            raise ProtocolError(
                f"a level needs 1 to {MAX_NAV_POINTS} nav points and at most {MAX_ITEMS} items; this one has "
                f"{len(points)} and {len(items)}. On a server, set bExportNavPoints=True in GameBots2004.ini"
            )
        self.points, self.links, self.items = tuple(points), tuple(links), tuple(items)
        point_table = table(POINT, [{"location": point.location, "kind": point.kind} for point in points])
        item_table = table(ITEM, [{"location": i.location, "pickup": i.pickup, "point": i.point} for i in items])
        self.arrays = Nav(point_table, _plan_trips(point_table, links), item_table)
        reaches = np.isfinite(self.arrays.trips["distance"])
        mutual = reaches & reaches.T
        point_table["connected"] = mutual[mutual.sum(axis=1).argmax()]
        point_table["traffic"] = _traffic(self.arrays)
        for array in self.arrays:  # Kernels trust these, and plugins are handed them.
            array.flags.writeable = False

    @classmethod
    def empty(cls) -> "NavGraph":
        """This graph serves to make a player before any level is known."""
        return cls([NavPoint("nowhere", PointKind.PATH, (0.0, 0.0, 0.0))], [], [])

    def path(self, start: int, end: int) -> list[int]:
        """The points of the shortest path, both ends included. Empty where there is no way."""
        trips = self.arrays.trips
        if not np.isfinite(trips["distance"][start, end]):
            return []
        path = [start]
        while path[-1] != end:
            path.append(int(trips["next"][path[-1], end]))
        return path


def _plan_trips(points: Array, links: Sequence[NavLink]) -> Array:
    # SciPy is slow to import, and neither the codec nor the command line's help needs it.
    from scipy.sparse import csgraph
    from scipy.spatial.distance import cdist

    count = len(points)
    apart = cdist(points["location"], points["location"])
    teleporter = points["kind"] == PointKind.TELEPORTER
    apart[np.outer(teleporter, teleporter)] = TELEPORT_LENGTH
    cost, jumps = np.zeros((count, count)), np.zeros((count, count), bool)
    for start, end, jump in links:
        cost[start, end] = max(apart[start, end], 1.0) + JUMP_PENALTY * jump
        jumps[start, end] = jump
    # On the reversed graph, a point's predecessor is its next hop.
    distance, previous = csgraph.dijkstra(csgraph.csgraph_from_dense(cost.T), return_predecessors=True)
    own = np.arange(count)[:, None]
    trips = np.zeros((count, count), TRIP)
    trips["distance"] = distance.T
    trips["next"] = np.where(previous.T < 0, own, previous.T)
    trips["jump"] = jumps[own, trips["next"]]
    stretched = points["location"] * (1.0, 1.0, HEIGHT_WEIGHT)
    trips["nearby"] = np.argsort(cdist(stretched, stretched), axis=1, kind="stable")
    return trips


def _traffic(nav: Nav) -> Array:
    ends = np.unique(nav.items["point"])
    starts = np.union1d(np.flatnonzero(nav.points["kind"] == PointKind.START), ends)
    here, goal = (axis.ravel() for axis in np.meshgrid(starts, ends))
    passes = np.zeros(len(nav.points))
    while len(here):
        passes += np.bincount(here, minlength=len(passes))
        onward = nav.trips["next"][here, goal]
        here, goal = onward[onward != here], goal[onward != here]
    return passes / max(passes.max(), 1.0)


@inner
def separation(a: Vec, b: Vec) -> float:
    gap = sub(a, b)
    return length((gap[0], gap[1], gap[2] * HEIGHT_WEIGHT))


@inner
def nearest_point(nav: Nav, location: Vec, guess: int) -> int:
    """The nearest nav point. A close `guess` only makes this faster."""
    centre = vec(nav.points[guess].location)
    from_guess = separation(location, centre)
    best, best_distance = guess, from_guess
    for rank in range(len(nav.points)):
        point = int(nav.trips[guess, rank].nearby)
        place = vec(nav.points[point].location)
        if separation(place, centre) > from_guess + best_distance:
            break
        distance = separation(location, place)
        if distance < best_distance or (distance == best_distance and point < best):
            best, best_distance = point, distance
    return best
