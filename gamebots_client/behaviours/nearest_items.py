"""The nearest item of each kind that a bot believes to be there, by the nav graph."""

import numpy as np

from gamebots_client.behaviours.pathing import path_length
from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import Array, Record
from gamebots_client.level.catalogue import PICKUP_NAMES
from gamebots_client.level.navgraph import MAX_ITEMS, NO_POINT, Nav
from gamebots_client.play.percepts import item_is_there

# An item's rank is its distance and then its number in one integer, so that the nearest is found without a branch.
RANKS_PER_UU = 2.0**23  # A path's length has single precision, and is at least 1 UU, so this loses nothing.
FARTHEST = 2.0**29  # This many UU stand for no way.
NO_RANK = int(FARTHEST * RANKS_PER_UU) * MAX_ITEMS  # This rank and those above it are no item's.
NEAREST_ITEMS = (np.int64, len(PICKUP_NAMES) + 1)  # There is a rank for each pickup, and one that is never filled.


@inner
def find_nearest_items(nav: Nav, percept: Record, ranks: Array) -> None:
    for place in range(len(ranks)):
        ranks[place] = NO_RANK
    for number in range(len(nav.items)):
        pickup = np.uint32(nav.items[number].pickup)
        distance = min(path_length(nav, percept.nav_point, nav.items[number].point), FARTHEST)
        rank = int(distance * RANKS_PER_UU) * MAX_ITEMS + number
        ranks[pickup] = min(ranks[pickup], rank | NO_RANK * (not item_is_there(percept, number)))


@inner
def point_of_rank(nav: Nav, rank: int) -> int:
    return int(nav.items[rank % MAX_ITEMS].point) if rank < NO_RANK else NO_POINT
