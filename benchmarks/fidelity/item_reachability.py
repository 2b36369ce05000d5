"""Sends Hunter's path follower to every item of a level, from several starts, and counts the arrivals."""

import numpy as np

from gamebots_client.behaviours import pathing
from gamebots_client.kernels.jit import kernel
from gamebots_client.kernels.records import BOOL, INT, Array, record
from gamebots_client.level.navgraph import Nav, NavGraph
from gamebots_client.play.match import Description, Match, Seat
from gamebots_client.play.percepts import Needs
from gamebots_sim.level import Level
from gamebots_sim.session import SimSession

SECONDS = 60.0  # A trip that takes more game seconds than this has failed.
ITEM_TRIP = record(route=pathing.ROUTE, goal=INT, arrived=BOOL, failed=BOOL)


class PathFollower:
    """A player that only walks to one nav point. `item_trips` has each row's goal and how its trip has gone."""

    def __init__(self, graph: NavGraph, size: int) -> None:
        self.nav = graph.arrays
        self.item_trips = np.zeros(size, ITEM_TRIP)

    def seat(self, row: int, description: Description, seed: int) -> Needs:
        """Give this row the goal that its description names."""
        self.item_trips["goal"][row] = description["goal"]
        return Needs()

    def act(self, percepts: Array, orders: Array, rows: Array) -> None:
        """Steer each of these rows along its route, unless its trip is over."""
        _follow_paths(self.nav, self.item_trips, percepts, orders, rows)


@kernel
def _follow_paths(nav: Nav, item_trips: Array, percepts: Array, orders: Array, rows: Array) -> None:
    for row in rows:
        trip = item_trips[row]
        if not (trip.arrived or trip.failed):
            progress = pathing.track(nav, trip.route, percepts[row], trip.goal)
            trip.arrived = progress == pathing.Progress.ARRIVED
            trip.failed = progress == pathing.Progress.FAILED
            if progress == pathing.Progress.UNDER_WAY:
                pathing.steer(nav, trip.route, percepts[row], trip.goal, orders[row])


def arrivals(level: Level, tries: int = 5) -> Array:
    """Return, for each item and try, whether the follower arrived within a minute and without once giving up.

    Each try is a match of its own, whose seed picks the start.
    """
    goals = [item.point for item in level.items for _ in range(tries)]
    matches = [Match(level.name, seed, SECONDS, (Seat({"goal": goal}),)) for seed, goal in enumerate(goals)]
    follower = PathFollower(level.graph, len(matches))
    SimSession(level, matches, lambda graph, size: follower).advance(SECONDS)
    return follower.item_trips["arrived"].reshape(-1, tries)
