"""Flag bases in a level that is being built: their names, and which starts belong to which."""

import math

from gamebots_client.level.navgraph import PointKind
from gamebots_client.play.modes import BLUE, RED
from gamebots_sim.level import Level

# The game's classes for the two bases. Only a base's id, which begins with its class, tells a client what it is.
BASE_CLASSES = {RED: "xRedFlagBase", BLUE: "xBlueFlagBase"}


def give_starts_to_nearer_base(level: Level) -> None:
    """Give each start to the team whose base is nearer in a straight line."""
    red, blue = (level.points[level.flag_bases[team]].location for team in (RED, BLUE))
    starts = {start: level.points[start].location for start in level.points_of(PointKind.START)}
    level.start_teams = {start: BLUE for start, at in starts.items() if math.dist(at, blue) < math.dist(at, red)}
