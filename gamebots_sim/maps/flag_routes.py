"""Completes the nav graph of an imported level for capture the flag, so that its starts and bases are joined.

A deathmatch can do without a part that is cut off. A flag game cannot, and its levels have longer links and deeper
drops than `complete_links` tries. So the real level's links are tried too, and whatever is then still apart is joined
by new path nodes, along a route over the level's footholds. Links on which the path follower fails are replaced in the
same way.
"""

import math
from typing import Any

import numpy as np

from gamebots_client.kernels.records import Array
from gamebots_client.kernels.vectors import Vec, along, flat, sub, unit, vec
from gamebots_client.level.catalogue import BODY_RADIUS
from gamebots_client.level.navgraph import MAX_NAV_POINTS, NavLink, PointKind
from gamebots_sim.level import POINT_HEIGHT, Level
from gamebots_sim.maps.link_checking import Rider
from gamebots_sim.maps.linking import LONGEST_LINK, ReachTester
from gamebots_sim.maps.route_trials import drop_unreliable_links
from gamebots_sim.stepping.footholds import footholds_round

JUMP_COST = 600.0  # A route over footholds goes this many UU further to avoid a jump.
NEAR_POINT = 90.0  # A route begins and ends at a foothold within this many UU of a nav point.
LONGEST_GUESSED_LINK = 1000.0  # UU. A body gets along a longer link mostly by sliding along guessed walls.
# So that no level can make the import last long, there are limits on the routes to try and the rounds of tests.
MOST_ROUTES, MOST_ROUNDS = 150, 10
CARRYING = (PointKind.LIFT_CENTRE, PointKind.JUMP_PAD, PointKind.TELEPORTER)  # These move a body by themselves.


def add_walkable_links(level: Level, known: list[NavLink], *, exact: bool) -> None:
    """Add the real level's links, in both directions, where a body can run along them.

    On a level that is only approximate, a link must also work from a little to each side, and be fairly short.
    """
    tester = ReachTester(level, cautious=not exact)
    present = {link[:2] for link in level.links}
    for start, end in _both_ways(known):
        here, there = level.points[start], level.points[end]
        is_plain = here.kind not in CARRYING and there.kind not in CARRYING and (start, end) not in present
        is_short = exact or math.dist(here.location, there.location) < LONGEST_GUESSED_LINK
        if is_plain and is_short and tester.can_travel(here.location, there.location, False):
            level.links.append(NavLink(start, end))


def _both_ways(links: list[NavLink]) -> list[tuple[int, int]]:
    return list(dict.fromkeys([(link.start, link.end) for link in links] + [(link.end, link.start) for link in links]))


def join_up(level: Level, known: list[NavLink]) -> None:
    """Add links, and path nodes if need be, so that as many nav points as possible have routes to and from the bases.

    Args:
        level: The level, which has its triangles, its flag bases and the links that were easy to find.
        known: The links that the real level is known to have.
    """
    _drop_failing_flights(level)
    travel = _Travel(level)
    _add_known_links(level, known, travel)
    before = len(level.points)
    search = _RouteSearch(level, travel)
    for _ in range(MOST_ROUNDS):
        while not all(marks.all() for marks in _joined_to_base(level)) and search.add_route():
            pass
        dropped = drop_unreliable_links(level)
        travel.failed |= {(level.points[start].location, level.points[end].location) for start, end in dropped}
        if not dropped:
            break
        _drop_dead_ends(level, before)
    if len(level.points) > before:
        level.guesses.append("path nodes are added to join its parts")


def _drop_dead_ends(level: Level, first: int) -> None:
    """Remove the added path nodes, from the index `first` on, of each route that has lost a link."""
    keep = np.ones(len(level.points), bool)
    while True:
        links = [link for link in level.links if keep[link.start] and keep[link.end]]
        is_passed = {link.start for link in links} & {link.end for link in links}
        dead_ends = [point for point in range(first, len(keep)) if keep[point] and point not in is_passed]
        if not dead_ends:
            break
        keep[dead_ends] = False
    number = (np.cumsum(keep) - 1).tolist()
    level.points = [point for point, kept in zip(level.points, keep) if kept]
    level.links = [NavLink(number[start], number[end], jump) for start, end, jump in links]


def _drop_failing_flights(level: Level) -> None:
    """Remove the link of each jump pad whose guessed arc fails for a body that is thrown from the pad's edge.

    Every player would otherwise try it for ever, if it lay on the shortest way to a flag.
    """
    rider = Rider(level)
    for pad in level.pads:
        centre, target = level.points[pad.point].location, level.points[pad.target].location
        sides = [level.points[link.start].location for link in level.links if link.end == pad.point]
        edges = [along(centre, unit(flat(sub(side, centre))), pad.radius + BODY_RADIUS - 1) for side in sides]
        if not all(rider.can_travel(edge, target, None, None) for edge in edges):
            level.links = [link for link in level.links if link.start != pad.point]


class _Travel:
    """Tests trips, first as links that we make up are tested, and then as leniently as a real level's are."""

    def __init__(self, level: Level) -> None:
        self._testers = ReachTester(level), ReachTester(level, cautious=False)
        self.failed: set[tuple[Vec, Vec]] = set()  # Trips that passed these tests, but failed the path follower.

    def farthest(self, start: Vec, ends: list[Vec]) -> tuple[int, bool] | None:
        """Return the index of the last of `ends` that a body gets to, with whether it must jump, or else None."""
        for jump in (False, True):
            for tester in self._testers:
                for number in reversed(range(len(ends))):
                    if (start, ends[number]) not in self.failed and tester.can_travel(start, ends[number], jump):
                        return number, jump
        return None


def _link_lengths(level: Level) -> Any:
    from scipy.sparse import csr_array

    places = np.array([point.location for point in level.points])
    starts, ends = np.unique(np.array([link[:2] for link in level.links], int).reshape(-1, 2), axis=0).T
    lengths = np.linalg.norm(places[starts] - places[ends], axis=1) + 1.0
    return csr_array((lengths, (starts, ends)), shape=(len(places), len(places)))


def _joined_to_base(level: Level) -> tuple[Array, Array]:
    """Return, for each nav point, whether it can be reached from the first flag base, and whether it leads there."""
    from scipy.sparse import csgraph

    links, base = _link_lengths(level), min(level.flag_bases.values())
    return csgraph.dijkstra(links, indices=base) < np.inf, csgraph.dijkstra(links.T, indices=base) < np.inf


def _add_known_links(level: Level, known: list[NavLink], travel: _Travel) -> None:
    """Add each real link, and its reverse, that a body can travel and without which there is no way."""
    from scipy.sparse import csgraph

    ways = csgraph.dijkstra(_link_lengths(level))
    for start, end in _both_ways(known):
        here, there = level.points[start], level.points[end]
        apart = math.dist(here.location, there.location)
        is_carried = here.kind in (PointKind.LIFT_CENTRE, PointKind.JUMP_PAD) or there.kind == PointKind.LIFT_CENTRE
        if (
            ways[start, end] < np.inf
            or is_carried
            or math.dist(here.location[:2], there.location[:2]) > LONGEST_GUESSED_LINK
        ):
            continue
        if found := travel.farthest(here.location, [there.location]):
            level.links.append(NavLink(start, end, found[1]))
            ways = np.minimum(ways, ways[:, start, None] + apart + ways[end])


class _RouteSearch:
    """Finds routes over a level's footholds between the parts of its nav graph, and turns them into links."""

    def __init__(self, level: Level, travel: _Travel) -> None:
        from scipy.sparse import csr_array
        from scipy.spatial import KDTree

        self._level, self._travel = level, travel
        self._routes_left = MOST_ROUTES
        points = np.array([point.location for point in level.points])
        _, feet, moves = footholds_round(level, points)
        self._places = feet + (0, 0, POINT_HEIGHT)
        costs = np.linalg.norm(feet[moves[:, 0]] - feet[moves[:, 1]], axis=1) + JUMP_COST * moves[:, 2] + 1.0
        self._moves = csr_array((costs, (moves[:, 0], moves[:, 1])), shape=(len(feet), len(feet)))
        gaps, nearest = KDTree(self._places).query(points)
        is_usable = (gaps < NEAR_POINT) & [point.kind not in CARRYING for point in level.points]
        self._point_at = {int(nearest[point]): point for point in np.flatnonzero(is_usable).tolist()}

    def add_route(self) -> bool:
        """Try the shortest route that would join one more part to the bases. Return False if there is none."""
        if self._routes_left == 0:
            return False
        self._routes_left -= 1
        from_base, to_base = _joined_to_base(self._level)
        route = self._shortest(~to_base, to_base) or self._shortest(from_base, ~from_base)
        if route:
            self._follow(route)
        return bool(route)

    def _shortest(self, starts: Array, ends: Array) -> list[int]:
        """Return the footholds of the shortest route from any nav point marked in `starts` to any marked in `ends`."""
        from scipy.sparse import csgraph

        firsts = [foothold for foothold, point in self._point_at.items() if starts[point]]
        lasts = [foothold for foothold, point in self._point_at.items() if ends[point]]
        if not firsts or not lasts:
            return []
        costs, previous, _ = csgraph.dijkstra(self._moves, indices=firsts, min_only=True, return_predecessors=True)
        route = [lasts[costs[lasts].argmin()]]
        while previous[route[-1]] >= 0:
            route.append(int(previous[route[-1]]))
        return route[::-1] if costs[route[0]] < np.inf else []

    def _follow(self, route: list[int]) -> None:
        """Add a route in as few links as a body can travel. If it gets stuck, close the next foothold instead."""
        level = self._level
        first, last = self._point_at[route[0]], self._point_at[route[-1]]
        stops = [
            level.points[first].location,
            *map(vec, self._places[route[1:-1]].tolist()),
            level.points[last].location,
        ]
        hops: list[tuple[int, bool]] = []
        here = 0
        while here < len(stops) - 1:
            onward = stops[here + 1 :]
            near = [stop for stop in onward if math.dist(stop[:2], stops[here][:2]) < LONGEST_LINK]
            found = self._travel.farthest(stops[here], onward[: max(len(near), 1)])
            if found is None or len(level.points) + len(hops) >= MAX_NAV_POINTS:
                self._moves.data[self._moves.indices == route[here + 1]] = np.inf
                return
            here += found[0] + 1
            hops.append((here, found[1]))
        for stop, jump in hops:
            is_last = stop == len(stops) - 1
            end = (
                last if is_last else level.add_point(f"JoinNode{self._routes_left}_{stop}", PointKind.PATH, stops[stop])
            )
            level.links.append(NavLink(first, end, jump))
            first = end
