"""Finds the parts of a level that are cut off from the rest."""

import numpy as np

from gamebots_client.kernels.records import Array
from gamebots_client.kernels.vectors import raised
from gamebots_client.level.navgraph import PointKind
from gamebots_sim.level import POINT_HEIGHT, Level

SHOWN = 3  # A message gives the places of this many starts.


def unreachable_items(level: Level) -> Array:
    """Returns the numbers of the items whose spots are off the main part of the graph."""
    nav = level.graph.arrays
    return np.flatnonzero(~nav.points["connected"][nav.items["point"]])


def stranded_starts(level: Level) -> list[int]:
    """Returns the starts from which the main part of the graph cannot be reached."""
    nav = level.graph.arrays
    leads_in = np.isfinite(nav.trips["distance"][:, nav.points["connected"].argmax()])
    return [start for start in level.points_of(PointKind.START) if not leads_in[start]]


def cut_off_warning(level: Level) -> str | None:
    """Returns a sentence on a level where some players would spawn out of reach of the others."""
    starts, nav = stranded_starts(level), level.graph.arrays
    if not starts:
        return None
    apart = np.isfinite(nav.trips["distance"][starts]).any(axis=0).sum()
    places = ["[{:g}, {:g}, {:g}]".format(*raised(level.points[one].location, -POINT_HEIGHT)) for one in starts[:SHOWN]]
    return (
        f"{apart / (apart + nav.points['connected'].sum()):.0%} of {level.name} is cut off from the rest, with "
        f"{len(starts)} of its {len(level.points_of(PointKind.START))} starts: {', '.join(places)}. "
        "Players who spawn there cannot meet the others"
    )
