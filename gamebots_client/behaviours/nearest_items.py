"""Finds the nearest item of each kind that a bot believes to be there, by path length."""

import numpy as np

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import Array, Record
from gamebots_client.level.catalogue import PICKUP_NAMES
from gamebots_client.level.navgraph import MAX_ITEMS, NO_POINT, Nav
from gamebots_client.play.percepts import item_is_there

# An item's rank packs its distance and its index into one integer, so that `min` finds the nearest without a branch.
RANKS_PER_UU = 2.0**23  # A path's length has single precision, and is at least 1 UU, so this loses nothing.
FARTHEST = 2.0**29  # This distance in UU stands for there being no path.
NO_RANK = int(FARTHEST * RANKS_PER_UU) * MAX_ITEMS  # This rank, or any above it, means that there is no item.
NEAREST_ITEMS = (np.int64, len(PICKUP_NAMES) + 1)  # A rank for each kind of pickup, and a spare that stays NO_RANK.


@inner
def find_nearest_items(nav: Nav, percept: Record, ranks: Array) -> None:
    """Fill `ranks` with the rank of the nearest available item of each kind of pickup."""
    for place in range(len(ranks)):
        ranks[place] = NO_RANK
    distances = nav.item_distances[percept.nav_point]
    for number in range(len(nav.items)):
        pickup = np.uint32(nav.items[number].pickup)
        distance = min(float(distances[number]), FARTHEST)
        rank = int(distance * RANKS_PER_UU) * MAX_ITEMS + number
        ranks[pickup] = min(ranks[pickup], rank | NO_RANK * (not item_is_there(percept, number)))


@inner
def point_of_rank(nav: Nav, rank: int) -> int:
    """Return the nav point of the item that a rank stands for, or NO_POINT if it stands for none."""
    return int(nav.items[rank % MAX_ITEMS].point) if rank < NO_RANK else NO_POINT
