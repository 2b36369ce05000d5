"""Keeps those links of a real level that the simulator's own body can travel, as the path follower would."""

import math

import numpy as np

from gamebots_client.behaviours import pathing
from gamebots_client.kernels.vectors import Vec
from gamebots_client.level.catalogue import BATCH_PERIOD
from gamebots_client.level.navgraph import NavLink, PointKind
from gamebots_client.play.match import Seat
from gamebots_client.play.orders import Movement, new_orders
from gamebots_sim.errors import MapError
from gamebots_sim.level import POINT_HEIGHT, Level, Lift
from gamebots_sim.level_parts import Box
from gamebots_sim.maps.linking import ReachTester
from gamebots_sim.state.game import NO_LIFT
from gamebots_sim.stepping.setup import new_games, seat_pawn
from gamebots_sim.stepping.step import run_games

TRIP_SECONDS = 8.0  # The longest that a pad's flight, or a run onto or off a lift, may take.
LONGEST_RIDE = 30.0
LONGEST_RUN = 6000.0  # UU. A longer link is dropped untried, so that no level can make the check last long.
MAX_LIFT_LINKS = 2000


def keep_travelled_links(level: Level, known: list[NavLink]) -> None:
    """Give a level those of the known links that work, and the links of its lifts, pads and teleporters that do.

    A link needs a jump if the body cannot travel it without one, whatever the level says.
    """
    lifts = {lift.point: lift for lift in level.lifts}
    if sum(link.start in lifts or link.end in lifts for link in known) > MAX_LIFT_LINKS:
        raise MapError(f"{level.name} has over {MAX_LIFT_LINKS:,} links to and from lifts, which is the limit")
    pads = {pad.point for pad in level.pads}
    entrances, exits = {one.point for one in level.teleporters}, {one.exit for one in level.teleporters}
    teleporters = set(level.points_of(PointKind.TELEPORTER))
    runner, rider = ReachTester(level, cautious=False), Rider(level)
    level.links = [NavLink(one.point, one.exit) for one in level.teleporters]
    flights = [NavLink(pad.point, pad.target) for pad in level.pads if pad.target != pad.point]
    for start, end, _ in dict.fromkeys(flights + [link._replace(jump=False) for link in known]):
        # A player can only arrive at a teleporter's exit, and only be sent on from its entrance.
        is_impossible = start in entrances - exits or end in teleporters - entrances
        if is_impossible or (start in teleporters and end in teleporters):
            continue
        ends = level.points[start].location, level.points[end].location
        if start in pads and NavLink(start, end) not in flights:
            continue
        if start in pads or start in lifts or end in lifts:
            if rider.can_travel(*ends, lifts.get(start), lifts.get(end)):
                level.links.append(NavLink(start, end))
        elif math.dist(*ends) > LONGEST_RUN:
            continue
        elif runner.can_travel(*ends, False):
            level.links.append(NavLink(start, end))
        elif runner.can_travel(*ends, True):
            level.links.append(NavLink(start, end, jump=True))


def _standing_height(column: Box) -> float:
    return column[1][2] + POINT_HEIGHT


class Rider:
    """Tries trips by lift and by jump pad, in a real match with one player."""

    def __init__(self, level: Level) -> None:
        self._geometry, self._lifts = level.geometry, level.lifts
        self._empty = new_games(level, [0])
        self._orders = new_orders(1)

    def can_travel(self, start: Vec, end: Vec, from_lift: Lift | None, to_lift: Lift | None) -> bool:
        """Return whether a body at `start` gets to `end` unhurt. Either place may be the centre of a lift."""
        self._games = self._empty.copy()
        pawn = seat_pawn(self._games[0], 0, Seat({}))
        if from_lift:
            start = (start[0], start[1], _standing_height(from_lift.at_rest))
        pawn["location"], pawn["has_start"] = start, True
        self._play(None)
        health = pawn["health"]
        if from_lift:
            # The path follower stays on the platform until it is level with the exit.
            for _ in range(math.ceil(min(from_lift.delay + from_lift.travel + 1, LONGEST_RIDE) / BATCH_PERIOD)):
                if -pathing.LANE / 2 < pawn["location"][2] - end[2] < pathing.STOREY:
                    break
                self._play(None)
        for _ in range(round(TRIP_SECONDS / BATCH_PERIOD)):
            self._play(end)
            if pawn["deaths"] or pawn["health"] < health:
                return False
            if to_lift and pawn["lift"] != NO_LIFT and self._lifts[pawn["lift"] : pawn["lift"] + 1] == [to_lift]:
                return True
            if (pawn["grounded"] or pawn["swimming"]) and pathing.is_at(tuple(pawn["location"].tolist()), end):
                return True
        return False

    def _play(self, destination: Vec | None) -> None:
        """Play one tick, in which the body runs to a place or else has no new order."""
        if destination is not None:
            self._orders["movement"] = Movement.TO
            self._orders["first"] = self._orders["second"] = destination
        due = np.array([destination is not None])
        run_games(
            self._games, self._geometry, np.zeros(0, np.int64), np.array([[0.0, BATCH_PERIOD]]), self._orders, due
        )
