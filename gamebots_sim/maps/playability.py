"""Finds the parts of a level that are cut off from the rest."""

import numpy as np

from gamebots_client.kernels.records import Array
from gamebots_client.kernels.vectors import Vec, raised, vec
from gamebots_client.level.navgraph import PointKind
from gamebots_sim.level import POINT_HEIGHT, Level
from gamebots_sim.stepping.footholds import find_footholds, graph_of

LEAST_TRAP = 4  # A trap with fewer footholds than this is only a crevice, and is not reported.
SHOWN = 3  # The warning gives the locations of at most this many starts.


def unreachable_items(level: Level) -> Array:
    """Return the indices of the items that are not connected to the main part of the nav graph."""
    nav = level.graph.arrays
    return np.flatnonzero(~nav.points["connected"][nav.items["point"]])


def stranded_starts(level: Level) -> list[int]:
    """Return the nav point indices of the starts from which the main part of the nav graph cannot be reached."""
    nav = level.graph.arrays
    leads_in = np.isfinite(nav.trips["distance"][:, nav.points["connected"].argmax()])
    return [start for start in level.points_of(PointKind.START) if not leads_in[start]]


def cut_off_warning(level: Level) -> str | None:
    """Return a warning if some players would spawn where they cannot reach the others, or else None."""
    starts = stranded_starts(level)
    nav = level.graph.arrays
    if not starts:
        return None
    apart = np.isfinite(nav.trips["distance"][starts]).any(axis=0).sum()
    places = ["[{:g}, {:g}, {:g}]".format(*raised(level.points[one].location, -POINT_HEIGHT)) for one in starts[:SHOWN]]
    return (
        f"{apart / (apart + nav.points['connected'].sum()):.0%} of {level.name} is cut off from the rest, with "
        f"{len(starts)} of its {len(level.points_of(PointKind.START))} starts: {', '.join(places)}. "
        "Players who spawn there cannot meet the others"
    )


def find_traps(level: Level) -> list[Vec]:
    """Return a location in each part of the level that a body can enter but not leave, the largest part first."""
    from scipy.sparse import csgraph

    found = find_footholds(level)
    trapped = found.has_way_in & ~found.has_way_out
    within = found.moves[trapped[found.moves[:, :2]].all(axis=1)]
    parts = csgraph.connected_components(graph_of(within, len(trapped)))[1]
    sizes = np.bincount(parts[trapped])
    traps = []
    for part in np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes >= LEAST_TRAP)]:
        places = found.places[parts == part]
        traps.append(vec(places[np.linalg.norm(places - np.median(places, axis=0), axis=1).argmin()].tolist()))
    return traps
