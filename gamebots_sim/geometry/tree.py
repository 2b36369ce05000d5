"""A level's faces in a tree of bounding boxes with eight children to a node, so that one step tests eight boxes."""

from typing import NamedTuple

import numpy as np

from gamebots_client.kernels.jit import inner, kernel
from gamebots_client.kernels.records import FLAGS, INT, REAL, VECTOR, Array, Record, record
from gamebots_client.kernels.vectors import Vec
from gamebots_sim.geometry.faces import make_faces
from gamebots_sim.geometry.lanes import LANE, LANE_FIELD, LANES
from gamebots_sim.geometry.shortcuts import UNUSED, find_shortcuts

# The boxes only rule faces out, and have single precision. They are wider by this many UU, and by this share of the
# level's reach from the origin, so that rounding never rules out a face that the exact test would find.
PADDING, RELATIVE_PADDING = 0.01, 2e-6
NOWHERE = 1e18  # An unused lane has a box from plus this to minus this, which nothing can meet.
CACHE_LINE = 64  # Bytes.
BINS = 16  # A split is chosen among this many places along each axis.

NODE = record(
    bounds=(LANE, (2, 3, LANES)),  # Indexed by side (low or high), axis and child.
    children=(INT, LANES),  # Each is the index of a face or of a node.
    # Three bit masks, with a bit for each child.
    faces=FLAGS,  # The child is a face.
    branches=FLAGS,  # The child is a node.
    floors=FLAGS,  # The child is a walkable face, or a node that contains one.
    spare=(FLAGS, 29),  # Padding, up to four cache lines.
)
VISIT = record(node=INT, distance=LANE)
FAN_SIZE = 128  # The most rays in a fan.
WAVE = FAN_SIZE  # A fan makes this many visits to nodes at a time.
FAN_RAY = record(
    # The ray reaches the coordinate c on an axis after a distance of `c * per_unit + at_zero`.
    per_unit=(LANE, 3),
    at_zero=(LANE, 3),
    entry_side=(FLAGS, 3),  # For each axis, the side of a box by which the ray enters: 0 is low, and 1 is high.
    limit=LANE,  # Boxes beyond this distance are not visited.
    start=VECTOR,
    direction=VECTOR,
    nearest=REAL,
    face=INT,
    label=INT,  # The caller may note here what the ray is for.
)
PATCH = record(key=INT, floor=LANE)  # See `open_floor.py`.
PATCHES = 2**16
# The work space of a walk through the tree, since a kernel cannot allocate.
SCRATCH = record(
    entries=LANE_FIELD,
    fan=(FAN_RAY, FAN_SIZE),
    wave=(INT, WAVE),
    met_branches=(np.int64, WAVE),  # For each visit of the wave, a bit for each child that the ray met.
    met_faces=(np.int64, WAVE),
    faces=(INT, WAVE * LANES),
    patches=(PATCH, PATCHES),
)
SPLIT = record(normal=VECTOR, distance=REAL, back=INT, front=INT)  # See `level_parts.Split`.

Box = tuple[Vec, Vec]
EMPTY = ((NOWHERE, NOWHERE, NOWHERE), (-NOWHERE, -NOWHERE, -NOWHERE))


class Geometry(NamedTuple):
    """A level's faces and their tree, in the form that kernels take, with the work space for searching it.

    Threads can share the work space, because a kernel holds Python's global interpreter lock while it runs.
    """

    faces: Array
    nodes: Array  # The tree, with its root first, then the shortcuts. `layers.py` may put a second tree in front.
    shortcuts: Array  # The index of the shortcut node of each cell of a grid, indexed by x, y and z.
    grid: tuple[float, float, float, float]  # The x, y and z of the grid's lowest corner, and its cells per UU.
    padding: float  # The UU by which each box is wider than its faces.
    stack: Array  # Work space, as are the next two.
    visits: Array
    scratch: Array
    splits: Array = np.zeros(0, SPLIT)  # The planes that divide the level into zones.
    ray_root: int = 0  # The node at which a single ray starts.
    body_root: int = 0  # The root of the tree that bodies collide with.
    has_one_sided: bool = False  # Whether a line may be blocked one way, and clear the other.


class Tree(NamedTuple):
    """Faces, and the nodes over them with the root first."""

    faces: Array
    nodes: Array
    depth: int
    padding: float


def build_tree(faces: Array) -> Tree:
    """Sort faces into a tree."""
    padding = PADDING + RELATIVE_PADDING * np.abs(faces["corners"]).max()
    boxes = np.hstack([faces["low"] - padding, faces["high"] + padding])
    order, spans = np.arange(len(faces)), np.zeros((len(faces), LANES + 1), np.int64)
    count = _divide(boxes, order, spans, np.zeros((BINS, 7)), np.zeros(BINS))
    nodes, depth = _make_nodes(spans[:count], boxes[order].reshape(-1, 2, 3), faces["walkable"][order])
    return Tree(faces[order], nodes, depth, float(padding))


def build_geometry(triangles: Array) -> Geometry:
    """Build the faces, the tree and the shortcuts for an array of triangles, indexed by triangle, corner and axis."""
    faces, nodes, depth, padding = build_tree(make_faces(np.asarray(triangles, float)))
    stack, visits = np.zeros(LANES * depth, VISIT), np.zeros(WAVE * LANES * depth, INT)
    found = find_shortcuts(nodes, faces["low"].min(axis=0) - padding, faces["high"].max(axis=0) + padding)
    grid, cells = (*found.corner, 1.0 / found.cell_size), found.cells + INT(len(nodes))
    faces, nodes = aligned(faces), aligned(nodes, _make_shortcuts(nodes, found.lanes))
    return Geometry(faces, nodes, cells, grid, padding, stack, visits, np.zeros(1, SCRATCH))


def aligned(*tables: Array) -> Array:
    """Concatenate tables into one array that begins at the start of a cache line."""
    size = sum(table.nbytes for table in tables)
    memory = np.zeros(size + CACHE_LINE, np.uint8)
    memory = memory[-memory.ctypes.data % CACHE_LINE :][:size]
    np.concatenate([table.view(np.uint8) for table in tables], out=memory)
    return memory.view(tables[0].dtype)


def _make_shortcuts(nodes: Array, lanes: Array) -> Array:
    shortcuts, used, (node, lane) = np.zeros(len(lanes), NODE), lanes != UNUSED, np.divmod(lanes, LANES)
    bounds = np.where(used[..., None, None], nodes["bounds"][node, :, :, lane], np.array(EMPTY, LANE))
    shortcuts["bounds"], shortcuts["children"] = bounds.transpose(0, 2, 3, 1), nodes["children"][node, lane]
    for name in ("faces", "branches", "floors"):
        shortcuts[name] = np.packbits(used & (nodes[name][node] >> lane & 1), axis=1, bitorder="little")[:, 0]
    return shortcuts


def _make_nodes(spans: Array, boxes: Array, walkable: Array) -> tuple[Array, int]:
    """Build the NODE records, and return them with the depth of the tree.

    Child c of a node holds the faces from `span[c]` up to `span[c + 1]`, where `span` is the node's row of `spans`.
    """
    nodes = np.zeros(len(spans), NODE)
    firsts, lasts = spans[:, :-1], spans[:, 1:]
    sizes = lasts - firsts
    for side, (extreme, unused) in enumerate(((np.minimum, NOWHERE), (np.maximum, -NOWHERE))):
        bounds = extreme.reduceat(np.vstack([boxes[:, side], boxes[:1, side]]), spans.ravel())
        bounds = bounds.reshape(-1, LANES + 1, 3)[:, :-1]
        nodes["bounds"][:, side] = np.where(sizes[..., None] > 0, bounds, unused).transpose(0, 2, 1)
    # Nodes were made in the order in which their parents list them.
    nodes["children"] = np.where(sizes > 1, np.cumsum(sizes > 1).reshape(sizes.shape), firsts)
    floors = np.concatenate([[0], np.cumsum(walkable)])
    for name, bits in (("faces", sizes == 1), ("branches", sizes > 1), ("floors", floors[lasts] > floors[firsts])):
        nodes[name] = np.packbits(bits, axis=1, bitorder="little")[:, 0]
    parents, node, depth = np.nonzero(sizes > 1)[0], len(nodes) - 1, 1
    while node > 0:
        node, depth = parents[node - 1], depth + 1
    return nodes, depth


@kernel
def _divide(boxes: Array, order: Array, spans: Array, bins: Array, costs: Array) -> int:
    """Divide the faces into a tree, and return the number of nodes.

    `order` is sorted so that each node's faces are consecutive, and `spans` gets the ranges of each node's children.
    """
    spans[0, 1:], count, node = len(order), 1, 0
    while node < count:
        span = spans[node]
        for children in range(1, LANES):
            child = _child_to_split(boxes, order, span, children)
            if child < 0:
                break
            middle = _split(boxes, order[span[child] : span[child + 1]], bins, costs) + span[child]
            for later in range(children, child, -1):
                span[later + 1] = span[later]
            span[child + 1] = middle
        for child in range(LANES):
            if span[child + 1] - span[child] > 1:
                spans[count, 0] = span[child]
                spans[count, 1:] = span[child + 1]
                count += 1
        node += 1
    return count


@inner
def _child_to_split(boxes: Array, order: Array, span: Array, children: int) -> int:
    """Return the child with the largest box, which rays meet most often, or -1 if none should be split.

    A child whose faces fit in one node is split only if all of those faces fit in this node's free lanes.
    """
    best, largest = -1, -1.0
    for child in range(children):
        size, box = span[child + 1] - span[child], EMPTY
        if size > LANES or 1 < size <= LANES + 1 - children:
            for face in order[span[child] : span[child + 1]]:
                box = _joined(box, boxes[face])
            if _area(box) > largest:
                best, largest = child, _area(box)
    return best


@inner
def _joined(box: Box, bounds: Record) -> Box:
    low, high = box
    return (
        (min(low[0], bounds[0]), min(low[1], bounds[1]), min(low[2], bounds[2])),
        (max(high[0], bounds[3]), max(high[1], bounds[4]), max(high[2], bounds[5])),
    )


@inner
def _area(box: Box) -> float:
    (x0, y0, z0), (x1, y1, z1) = box
    return (x1 - x0) * (y1 - y0) + (y1 - y0) * (z1 - z0) + (z1 - z0) * (x1 - x0)


@inner
def _key(bounds: Array, way: int) -> float:
    """Return the value by which faces are split: their centre along the axis `way`, or their size if `way` is 3.

    Splitting by size separates a large face from the small details around it.
    """
    if way < 3:
        return float(bounds[way] + bounds[way + 3])
    return float(bounds[3] - bounds[0] + bounds[4] - bounds[1] + bounds[5] - bounds[2])


@inner
def _split(boxes: Array, faces: Array, bins: Array, costs: Array) -> int:
    """Partition the faces by the surface area heuristic, and return how many are on the first side.

    The heuristic minimises the sum, over both sides, of the bounding box's area times the number of faces.
    """
    best_cost, best_way, best_border = np.inf, -1, 0.0
    for way in range(4):
        low, high = np.inf, -np.inf
        for face in faces:
            low, high = min(low, _key(boxes[face], way)), max(high, _key(boxes[face], way))
        if high - low > PADDING:
            _fill_bins(boxes, faces, way, low, high, bins)
            cost, border = _best_border(bins, costs)
            if cost < best_cost:
                best_cost, best_way, best_border = cost, way, low + (high - low) * border / BINS
    count = 0
    for place in range(len(faces) if best_way >= 0 else 0):
        if _key(boxes[faces[place]], best_way) < best_border:
            faces[place], faces[count] = faces[count], faces[place]
            count += 1
    return count if 0 < count < len(faces) else len(faces) // 2


@inner
def _fill_bins(boxes: Array, faces: Array, way: int, low: float, high: float, bins: Array) -> None:
    """Sort the faces into bins by their key. Each bin's row gets the six bounds of its faces, and then their count."""
    for row in bins:
        row[0] = row[1] = row[2] = NOWHERE
        row[3] = row[4] = row[5] = -NOWHERE
        row[6] = 0.0
    for face in faces:
        row = bins[min(int((_key(boxes[face], way) - low) / (high - low) * BINS), BINS - 1)]
        for axis in range(3):
            row[axis], row[axis + 3] = min(row[axis], boxes[face, axis]), max(row[axis + 3], boxes[face, axis + 3])
        row[6] += 1


@inner
def _best_border(bins: Array, costs: Array) -> tuple[float, int]:
    box, count = EMPTY, 0.0
    for border in range(1, BINS):
        box, count = _joined(box, bins[border - 1]), count + bins[border - 1, 6]
        costs[border] = _area(box) * count
    box, count, best, least = EMPTY, 0.0, 0, np.inf
    for border in range(BINS - 1, 0, -1):
        box, count = _joined(box, bins[border]), count + bins[border, 6]
        if costs[border] + _area(box) * count < least:
            best, least = border, costs[border] + _area(box) * count
    return least, best
