"""Speeds up collision tests with a grid of shortcuts into the tree.

A cell's shortcut is a node that holds only what a body in that cell can touch. A search starts there, and not at the
root.
"""

from typing import NamedTuple

import numpy as np

from gamebots_client.kernels.jit import inner, kernel
from gamebots_client.kernels.records import INT, Array, Record
from gamebots_client.kernels.vectors import Vec, vec
from gamebots_client.level.catalogue import BODY_RADIUS
from gamebots_sim.geometry.lanes import (
    LANES,
    at_most,
    first_lane,
    greater,
    lesser,
    load,
    minus,
    spread,
    times,
    times_plus,
)

REACH = 120.0  # During one move, a body can meet only floors and ceilings within this many UU of its centre.
LEAST_CELL, MOST_CELLS = 128.0, 20_000  # The smallest side of a cell in UU, and the most cells in a grid.
UNUSED = -1


class Shortcuts(NamedTuple):
    """A grid over the level, with the children of each cell's shortcut."""

    corner: Vec
    cell_size: float
    cells: Array  # Indexed by x, y and z. Each value is the index of a row of `lanes`, which cells may share.
    lanes: Array  # A row lists one shortcut's children, each as its parent node's index times LANES plus its lane.


def find_shortcuts(nodes: Array, low: Array, high: Array) -> Shortcuts:
    """Lay a grid over the level, whose corners are `low` and `high`, and find each cell's shortcut among `nodes`."""
    size = LEAST_CELL
    while np.prod((high - low) // size + 1) > MOST_CELLS:
        size *= 1.1
    shape = ((high - low) // size + 1).astype(int)
    lanes = np.full((shape.prod(), LANES), UNUSED, INT)
    _gather(nodes, low + (np.indices(shape).reshape(3, -1).T.copy() + 0.5) * size, size / 2 + 1.0, lanes)
    rows = np.sort(lanes).view(f"V{lanes.itemsize * LANES}").ravel()
    distinct, cells = np.unique(rows, return_inverse=True)
    corner = (float(low[0]), float(low[1]), float(low[2]))
    return Shortcuts(corner, size, cells.reshape(shape).astype(INT), distinct.view(INT).reshape(-1, LANES))


@inner
def overlapping(node: Record, centre: Vec, radius: float, bottom: float, top: float) -> int:
    """Return a bit mask of the node's children whose boxes overlap the bounding box of an upright cylinder."""
    low, high = node.bounds[0], node.bounds[1]
    return (
        at_most(load(low[0]), spread(centre[0] + radius))
        & at_most(load(low[1]), spread(centre[1] + radius))
        & at_most(load(low[2]), spread(top))
        & at_most(spread(centre[0] - radius), load(high[0]))
        & at_most(spread(centre[1] - radius), load(high[1]))
        & at_most(spread(bottom), load(high[2]))
    )


@inner
def near_cylinder(node: Record, centre: Vec, radius: float, bottom: float, top: float) -> int:
    """Return a bit mask of the node's children whose boxes overlap an upright cylinder."""
    low, high = node.bounds[0], node.bounds[1]
    x, y = spread(centre[0]), spread(centre[1])
    gap_x = minus(lesser(greater(x, load(low[0])), load(high[0])), x)
    gap_y = minus(lesser(greater(y, load(low[1])), load(high[1])), y)
    return (
        at_most(times_plus(gap_x, gap_x, times(gap_y, gap_y)), spread(radius * radius))
        & at_most(load(low[2]), spread(top))
        & at_most(spread(bottom), load(high[2]))
    )


@kernel
def _gather(nodes: Array, centres: Array, half_size: float, lanes: Array) -> None:
    """Fill each cell's row of `lanes` with what is in reach of the cell, from as deep in the tree as fits.

    A child that is a node is replaced by those of its own children that are in reach, as long as the row has room.
    """
    for cell in range(len(centres)):
        centre, row = vec(centres[cell]), lanes[cell]
        count, place = _add_children(nodes, 0, centre, half_size, row, 0), 0
        while place < count:
            entry, count = row[place], count - 1
            parent, lane, row[place], row[count] = nodes[entry // LANES], entry % LANES, row[count], UNUSED
            more = UNUSED
            if parent.branches >> lane & 1:
                more = _add_children(nodes, parent.children[lane], centre, half_size, row, count)
            if more == UNUSED:
                row[count] = row[place]
                row[place], place, more = entry, place + 1, count + 1
            count = more


@inner
def _add_children(nodes: Array, node: int, centre: Vec, half_size: float, row: Array, count: int) -> int:
    """Append a node's children that are in reach to a row. Return its new length, or UNUSED if they would not fit."""
    bottom, top = centre[2] - half_size - REACH, centre[2] + half_size + REACH
    met = overlapping(nodes[node], centre, half_size + BODY_RADIUS, bottom, top)
    left, total = met, count
    while left:
        left, total = left & (left - 1), total + 1
    if total > LANES:
        return UNUSED
    for place in range(count, total):
        row[place], met = node * LANES + np.int64(first_lane(met)), met & (met - 1)
    return total
