"""The nav graph: a level's nav points, links and items, with the shortest path between every two points."""

import math
from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from gamebots_client.errors import ProtocolError
from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import BOOL, INT, REAL, VECTOR, Array, record, table
from gamebots_client.kernels.vectors import Vec, along, clamp, dot, flat, sub, vec

MAX_NAV_POINTS = 4096
MAX_ITEMS = 512
NO_POINT = -1
# In finding the nearest point, height counts this many times as much as horizontal distance, so that a point on another
# floor is not chosen.
HEIGHT_WEIGHT = 3.0
TELEPORT_LENGTH = 50.0  # The cost in UU of a link between two teleporters, however far apart they are.
JUMP_PENALTY = 300.0  # This many UU are added to a link that needs a jump, since jumps can fail.


class PointKind(IntEnum):
    """What is at a nav point."""

    PATH = 0
    """An ordinary point on the floor."""
    START = 1
    """A place where players spawn."""
    ITEM = 2
    """A place where an item lies."""
    LIFT_CENTRE = 3
    """The middle of a lift's platform."""
    LIFT_EXIT = 4
    """A place where players get on or off a lift."""
    JUMP_PAD = 5
    """A pad that throws a player through the air."""
    TELEPORTER = 6
    """One end of a teleporter."""
    JUMP_SPOT = 7
    """A place that is reached by jumping."""


class NavPoint(NamedTuple):
    """A point of the nav graph: a place in the level that a bot can run to.

    Attributes:
        id: The point's unique name in the level.
        kind: What is there, such as a player start, an item or a lift.
        location: The position, as x, y and z in UU.
    """

    id: str
    kind: PointKind
    location: Vec


class NavLink(NamedTuple):
    """A one-way link of the nav graph: a bot can get directly from one nav point to another.

    Attributes:
        start: The index in the graph's `points` of the point that the link leaves.
        end: The index of the point that it leads to.
        jump: Whether the bot has to jump to get there.
    """

    start: int
    end: int
    jump: bool = False


class NavItem(NamedTuple):
    """A spot where an item lies, and reappears some time after it is taken. `ScriptedBot.items` returns these.

    Attributes:
        id: The item's unique name in the level.
        pickup: The number of its kind. Its name is `gamebots_client.level.catalogue.PICKUP_NAMES[item.pickup]`.
        location: The position, as x, y and z in UU.
        point: The index in the graph's `points` of the nav point at which the item lies.
    """

    id: str
    pickup: int
    location: Vec
    point: int


POINT = record(
    location=VECTOR,
    kind=INT,
    traffic=REAL,  # How many of the routes from starts and items to items pass here, scaled to 1 at the busiest point.
    # The point is in the main set of points that can all reach each other: the one with a flag base, or the largest.
    connected=BOOL,
)
TRIP = record(
    distance=np.float32,  # In UU, and infinite where there is no path.
    next=np.int16,  # The first point after the start.
    jump=BOOL,  # Whether the link to `next` needs a jump.
    nearby=np.int16,  # Unrelated to the trip: row i lists all points in order of their distance from point i.
    nearby_distance=np.uint16,  # The `separation` of that point from point i, rounded down.
)
ITEM = record(location=VECTOR, pickup=INT, point=INT)


class Nav(NamedTuple):
    """The nav graph as read-only arrays, which is the form that kernels can use.

    Attributes:
        points: A `POINT` record for each nav point.
        trips: A `TRIP` record for the shortest path between each pair of points, indexed as `[from, to]`.
        items: An `ITEM` record for each item.
        item_distances: The length in UU of the shortest path from each point to each item, indexed as `[point, item]`.
    """

    points: Array
    trips: Array
    items: Array
    item_distances: Array


class NavGraph:
    """A level's navigation graph: the points that bots can run to, the links between them, and the items.

    A server sends the graph when a bot connects, and a `ScriptedBot` has it as `graph`. The shortest path between every
    two points is computed once, when the graph is built.

    Args:
        points: The nav points. There must be from 1 to 4,096.
        links: The one-way links between them.
        items: The items. There may be up to 512.
        flag_bases: The index in `points` of each team's flag base, by the team, or None if the level has none.

    Attributes:
        points: The `NavPoint`s, as a tuple. Everything else refers to a point by its index here.
        links: The `NavLink`s, as a tuple.
        items: The `NavItem`s, as a tuple.
        flag_bases: The index of each team's flag base, by the team: 0 is red and 1 is blue. It is empty unless the
            level is for capture the flag.
        arrays: The same graph and its shortest paths as read-only arrays, for kernels.

    Raises:
        GameBotsError: If there are no points, or too many points or items.
    """

    def __init__(
        self,
        points: Sequence[NavPoint],
        links: Sequence[NavLink],
        items: Sequence[NavItem],
        flag_bases: Mapping[int, int] | None = None,
    ) -> None:
        if not 0 < len(points) <= MAX_NAV_POINTS or len(items) > MAX_ITEMS:
            raise ProtocolError(
                f"a level needs 1 to {MAX_NAV_POINTS} nav points and at most {MAX_ITEMS} items; this one has "
                f"{len(points)} and {len(items)}. On a server, set bExportNavPoints=True in GameBots2004.ini"
            )
        self.points = tuple(points)
        self.links = tuple(links)
        self.items = tuple(items)
        self.flag_bases = dict(flag_bases or {})
        point_table = table(POINT, [{"location": point.location, "kind": point.kind} for point in points])
        item_table = table(ITEM, [{"location": i.location, "pickup": i.pickup, "point": i.point} for i in items])
        trips = _plan_trips(point_table, links)
        item_distances = np.ascontiguousarray(trips["distance"][:, item_table["point"]])
        self.arrays = Nav(point_table, trips, item_table, item_distances)
        reaches = np.isfinite(self.arrays.trips["distance"])
        mutual = reaches & reaches.T
        point_table["connected"] = mutual[min(self.flag_bases.values(), default=mutual.sum(axis=1).argmax())]
        point_table["traffic"] = _traffic(self.arrays)
        for array in self.arrays:  # Kernels trust these, and plugins are handed them.
            array.flags.writeable = False

    @classmethod
    def empty(cls) -> "NavGraph":
        """Create a placeholder graph, with which a player can be built before any level is known.

        Returns:
            A graph with one point, and no links or items.
        """
        return cls([NavPoint("nowhere", PointKind.PATH, (0.0, 0.0, 0.0))], [], [])

    def path(self, start: int, end: int) -> list[int]:
        """Return the shortest path between two nav points.

        Args:
            start: The index in `points` of the first point.
            end: The index of the last point.

        Returns:
            The indices of the points along the path, including both ends. The list is empty if there is no path.
        """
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
    separations = cdist(stretched, stretched)
    trips["nearby"] = np.argsort(separations, axis=1, kind="stable")
    trips["nearby_distance"] = np.minimum(np.sort(separations, axis=1), np.iinfo(np.uint16).max)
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
def path_length(nav: Nav, start: int, end: int) -> float:
    """Return the length in UU of the shortest path between two nav points, which is infinite if there is none."""
    return float(nav.trips[np.uint32(start), np.uint32(end)].distance)


@inner
def off_link(here: Vec, start: Vec, end: Vec) -> Vec:
    """Return the offset to the body from the place on a link that is nearest when seen from above."""
    link = sub(end, start)
    share = dot(flat(sub(here, start)), link) / max(dot(flat(link), link), 1e-9)
    return sub(here, along(start, link, clamp(share, 0.0, 1.0)))


@inner
def separation(a: Vec, b: Vec) -> float:
    """Return the distance between two places, with the difference in height weighted by HEIGHT_WEIGHT."""
    return math.sqrt(_squared_separation(a, b))


@inner
def _squared_separation(a: Vec, b: Vec) -> float:
    x, y, z = sub(a, b)
    return dot((x, y, z * HEIGHT_WEIGHT), (x, y, z * HEIGHT_WEIGHT))


@inner
def nearest_point(nav: Nav, location: Vec, guess: int) -> int:
    """Return the index of the nav point nearest a location, by `separation`.

    The search starts from the point `guess`. A close guess makes it faster, and does not change the answer.
    """
    best, least = guess, _squared_separation(location, vec(nav.points[guess].location))
    from_guess = math.sqrt(least)
    for rank in range(len(nav.points)):
        trip = nav.trips[np.uint32(guess), np.uint32(rank)]
        if trip.nearby_distance > 2 * from_guess:  # This point and all later ones must be further off than the guess.
            break
        point = int(trip.nearby)
        squared = _squared_separation(location, vec(nav.points[np.uint32(point)].location))
        is_better = (squared < least) | ((squared == least) & (point < best))
        best, least = point if is_better else best, min(squared, least)
    return best
