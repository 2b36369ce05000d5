"""Tries the routes of an imported flag level with the real path follower, and removes the links on which it fails.

A link that one body can travel from a standstill may still fail for a bot that comes to it at a run, or on a slant. In
deathmatch that bot soon wants something else. In capture the flag a whole team takes the same link for the whole match.
"""

import copy
from collections import Counter
from itertools import product

import numpy as np

from gamebots_client.behaviours import pathing
from gamebots_client.kernels.jit import kernel
from gamebots_client.kernels.records import Array
from gamebots_client.level.catalogue import PICKUPS, RUN_SPEED, Category
from gamebots_client.level.navgraph import NO_POINT, Nav, NavGraph, NavLink, PointKind
from gamebots_client.play.match import Description, Seat
from gamebots_client.play.percepts import Needs
from gamebots_sim.level import BUILT, Level
from gamebots_sim.simulation import Simulation
from gamebots_sim.stepping.setup import seat_pawn

TICKS = (0.21, 0.25, 0.29)  # Each trip is tried with ticks of these lengths, which bring the bot to a link differently.
NEAR_GUNS = 2  # The trips from a start lead to both bases, and to this many of the nearest guns.
PATIENCE = 2.0  # A trip may take this many times as long as its route needs at full speed.
LONGEST_TRIP = 120.0  # Game seconds.
WORST_SHARE = 0.4  # A link is removed if more than this share of the tries at it fail.

Trip = tuple[int, int]  # The nav points at its start and at its end.


def drop_unreliable_links(level: Level) -> set[tuple[int, int]]:
    """Remove the links that mostly fail on the usual trips of a flag game, and return their two ends.

    A link stays if the game could not be played without it.
    """
    trial = _with_links(level, level.links)
    bases, lengths = list(level.flag_bases.values()), trial.graph.arrays.trips["distance"]
    starts = level.points_of(PointKind.START)
    guns = [item.point for item in level.items if PICKUPS[item.pickup].category == Category.WEAPON]
    trips = list(product(starts + bases, bases))
    trips += [(start, gun) for start in starts for gun in sorted(guns, key=lambda gun: lengths[start, gun])[:NEAR_GUNS]]
    trips = [trip for trip in trips if 0 < lengths[trip] < np.inf]
    dropped = set()
    for failing in _failing_links(trial, trips) if trips else []:
        others = [link for link in level.links if link[:2] != failing]
        if _is_playable(_with_links(level, others)):
            level.links = others
            dropped.add(failing)
    return dropped


def _is_playable(level: Level) -> bool:
    """Return whether each flag base has a route to the other, and one from at least one of its team's starts."""
    has_route = np.isfinite(level.graph.arrays.trips["distance"])
    bases = list(level.flag_bases.values())
    from_starts = (has_route[level.starts_of(team), base].any() for team, base in level.flag_bases.items())
    return bool(has_route[np.ix_(bases, bases)].all()) and all(from_starts)


def _with_links(level: Level, links: list[NavLink]) -> Level:
    """Return a copy of a level that has these links, and in whose pits nobody is killed."""
    trial = copy.copy(level)
    trial.links, trial.method = links, BUILT
    vars(trial).pop("graph", None)
    return trial


def _failing_links(level: Level, trips: list[Trip]) -> list[tuple[int, int]]:
    """Send a bot on each trip, alone in a match of its own, and return the links that too often stopped one."""
    starts, goals = np.repeat(np.array(trips), len(TICKS), axis=0).T.copy()
    follower = _Follower(level.graph, goals)
    simulation = Simulation(level, [0] * len(goals), len(goals), lambda graph, size: follower, watched=False)
    for game, start in zip(simulation.games, starts):
        pawn = seat_pawn(game, 0, Seat({}))
        pawn["location"], pawn["has_start"] = level.points[start].location, True
    seconds = np.column_stack([np.zeros(len(goals)), np.tile(TICKS, len(trips))])
    longest = level.graph.arrays.trips["distance"][starts, goals].max()
    for _ in range(round(min(PATIENCE * longest / RUN_SPEED, LONGEST_TRIP) / min(TICKS))):
        simulation.play(seconds, simulation.roster.orders, follower.is_under_way)
        simulation.report_events()
        simulation.roster.close_tick(simulation.open_tick(follower.is_under_way))
    return [link for link, failures in follower.failures.most_common() if failures > WORST_SHARE * follower.tries[link]]


class _Follower:
    """A player whose bots each run to one nav point, and which counts their tries and failures at each link."""

    def __init__(self, graph: NavGraph, goals: Array) -> None:
        self._nav, self._goals = graph.arrays, goals
        self._routes = np.zeros(len(goals), pathing.ROUTE)
        self._routes["behind"] = NO_POINT
        self.is_under_way = np.ones(len(goals), bool)
        self.tries = Counter[tuple[int, int]]()
        self.failures = Counter[tuple[int, int]]()

    def seat(self, row: int, description: Description, seed: int) -> Needs:
        return Needs()

    def act(self, percepts: Array, orders: Array, rows: Array) -> None:
        before = self._routes[rows]
        _follow(self._nav, self._routes, self._goals, self.is_under_way, percepts, orders, rows)
        after = self._routes[rows]
        has_failed = after["blocked"] | (after["falls"] > before["falls"])
        has_left = has_failed | (after["behind"] != before["behind"]) | (after["ahead"] != before["ahead"])
        for number in np.flatnonzero(has_left & (before["behind"] != NO_POINT)):
            link = int(before["behind"][number]), int(before["ahead"][number])
            self.tries[link] += 1
            self.failures[link] += bool(has_failed[number] or after["behind"][number] == NO_POINT)


@kernel
def _follow(
    nav: Nav, routes: Array, goals: Array, is_under_way: Array, percepts: Array, orders: Array, rows: Array
) -> None:
    for row in rows:
        is_under_way[row] = pathing.travel(nav, routes[row], percepts[row], goals[row], orders[row])
