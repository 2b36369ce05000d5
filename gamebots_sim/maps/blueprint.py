"""Builds a level from a blueprint: rooms carved out of solid rock, with blocks and ramps put back in.

The format is in docs/how-to/draw-a-level.md. Path nodes (the nav points that only mark a route) and links are
found here by trying them with the simulator's body, so a blueprint need not list them.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, product

import numpy as np

from gamebots_client.kernels.records import Array
from gamebots_client.kernels.vectors import Vec, raised
from gamebots_client.level.catalogue import PICKUP_NAMES
from gamebots_client.level.navgraph import MAX_NAV_POINTS, NavGraph, NavLink, NavPoint, PointKind
from gamebots_sim.errors import MapError
from gamebots_sim.level import BASE_HEIGHT, POINT_HEIGHT, Level, Lift, Pad, Teleporter
from gamebots_sim.maps.blueprint_regions import add_regions, build_door
from gamebots_sim.maps.blueprint_schema import Blueprint, Box, Ramp
from gamebots_sim.maps.flag_bases import BASE_CLASSES, give_starts_to_nearer_base
from gamebots_sim.maps.linking import ReachTester, complete_links
from gamebots_sim.maps.symmetry import both_halves, opposite
from gamebots_sim.maps.voxels import split_quads, surface_of
from gamebots_sim.stepping.setup import check_limits

MAX_CELLS = 50_000_000  # The most cells into which the boxes' faces may divide space.
NODE_SPACING = 380.0  # The greatest distance in UU between neighbouring path nodes on a floor.
NODE_INSET = 130.0  # Path nodes keep this many UU from the edge of a floor.
NODE_CROWDING = 130.0  # No path node is put within this many UU of another nav point.
NODE_CLEARANCE = 60.0  # A path node needs this many UU of floor all round it.
FLOATING_DEPTH = 80.0  # The feet of a swimmer whose head is just out of the water are this many UU under it.
LEAST_BASE_GAP = 300.0  # UU between the two flags.
LIFT_LIP = 2.0  # A resting lift stands this many UU above the floor.


def build_level(plan: Blueprint) -> Level:
    """Build the triangles, items and nav graph of a blueprint.

    Raises:
        MapError: Something is placed where no body can stand, or the level exceeds the simulator's limits.
    """
    plan = both_halves(plan)
    level = Level(plan.name, np.concatenate([_carve(plan), *map(_wedge, plan.ramps.values())]))
    add_regions(level, plan)
    for start in plan.starts:
        _place(level, "PlayerStart", PointKind.START, start)
    for name, spots in plan.items.items():
        for spot in spots:
            level.add_item(PICKUP_NAMES.index(name), _place(level, "InventorySpot", PointKind.ITEM, spot))
    check_limits(level)
    _check_footing(level, plan, level.points)
    settled = len(level.points)
    _add_features(level, plan)
    _add_gather(level, plan)
    _add_flag_bases(level, plan)
    placed = len(level.points)
    _check_footing(level, plan, level.points[settled:])
    for spot in plan.nodes:
        _place(level, "PathNode", PointKind.PATH, spot)
    _check_footing(level, plan, level.points[placed:], "node")
    check_limits(level)
    _add_path_nodes(level, plan)
    complete_links(level, jumps=plan.jumps)
    _drop_stray_nodes(level, placed)
    return level


def _add_gather(level: Level, plan: Blueprint) -> None:
    """Add the places of Defend and Gather. Each also becomes a nav point, so that players can plan routes to it."""
    if gather := plan.gather:
        level.resources, level.patrols, level.hunter_starts = gather.resources, gather.patrols, gather.hunters
        first = len(level.points)
        for spot in dict.fromkeys([*gather.resources, *chain(*gather.patrols), *gather.hunters]):
            _place(level, "PathNode", PointKind.PATH, spot)
        _check_footing(level, plan, level.points[first:], "place in the gather section")


def _add_flag_bases(level: Level, plan: Blueprint) -> None:
    if not (plan.flags and plan.flags.blue):
        return
    if math.dist(plan.flags.red, plan.flags.blue) < LEAST_BASE_GAP:
        raise MapError(f"{plan.name}: the two flags must be at least {LEAST_BASE_GAP:g} UU apart")
    for team, spot in enumerate((plan.flags.red, plan.flags.blue)):
        name = f"{BASE_CLASSES[team]}0"
        _check_footing(level, plan, [NavPoint(name, PointKind.ITEM, raised(spot, POINT_HEIGHT))], "flag")
        level.flag_bases[team] = level.add_point(name, PointKind.PATH, raised(spot, BASE_HEIGHT))
    give_starts_to_nearer_base(level)


def _check_footing(level: Level, plan: Blueprint, points: list[NavPoint], called: str = "") -> None:
    """Raise MapError if no body can stand at one of these points. The message calls it `called`, or else by its kind.

    The collision test alone would accept a point deep inside rock, because faces are two-sided. So the point must also
    be inside a room and outside every block.
    """

    def holds(box: Box, place: Vec) -> bool:
        return all(low <= part <= high for low, part, high in zip(box.low, place, box.high))

    reach_tester = ReachTester(level)
    for point in points:
        place = point.location
        in_air = any(holds(room, place) for room in plan.rooms.values())
        if not in_air or any(holds(block, place) for block in plan.blocks.values()):
            reason = "that is inside rock. A body is 50 UU wide and 88 high, and about 50 UU make a metre"
        elif point.kind not in (PointKind.PATH, PointKind.LIFT_CENTRE) and not reach_tester.can_stand(place):
            reason = "it has no floor there, or no room for a body 50 UU wide and 88 high"
        else:
            continue
        x, y, z = raised(place, -POINT_HEIGHT)
        what = called or ("pad's target" if point.kind == PointKind.PATH else point.kind.name.lower().replace("_", " "))
        raise MapError(f"{plan.name}: no player can stand at the {what} at [{x:g}, {y:g}, {z:g}]: {reason}")


def _drop_stray_nodes(level: Level, first: int) -> None:
    """Remove the path nodes that landed where nobody can go, such as inside a ramp or on top of a pillar."""
    reaches = np.isfinite(NavGraph(level.points, level.links, []).arrays.trips["distance"])
    keep = (reaches & reaches.T)[:first].any(axis=0)
    number = (np.cumsum(keep) - 1).tolist()
    level.points = [point for point, kept in zip(level.points, keep) if kept]
    links = [link for link in level.links if keep[link.start] and keep[link.end]]
    level.links = [NavLink(number[start], number[end], jump) for start, end, jump in links]


def _carve(plan: Blueprint) -> Array:
    boxes = [*plan.rooms.values(), *plan.blocks.values()]
    borders = [np.unique([(box.low[axis], box.high[axis]) for box in boxes]) for axis in range(3)]
    if math.prod(map(len, borders)) > MAX_CELLS:
        raise MapError(f"{plan.name} has too many different coordinates to be built; line up its rooms and blocks")
    air = np.zeros([len(axis) - 1 for axis in borders], bool)
    for number, box in enumerate(boxes):
        cells = tuple(slice(*np.searchsorted(borders[axis], (box.low[axis], box.high[axis]))) for axis in range(3))
        air[cells] = number < len(plan.rooms)
    return surface_of(air, borders)


def _ramp_edges(ramp: Ramp) -> tuple[Array, Array]:
    """Return the two corners at the foot of a ramp, and the two at its top."""
    axis = "xy".index(ramp.rises[1])
    foot, top = np.array([ramp.low, ramp.high]), np.array([ramp.low, ramp.high])
    start, end = (ramp.low, ramp.high) if ramp.rises[0] == "+" else (ramp.high, ramp.low)
    foot[:, axis], top[:, axis] = start[axis], end[axis]
    foot[:, 2], top[:, 2] = ramp.z
    return foot, top


def _wedge(ramp: Ramp) -> Array:
    foot, top = _ramp_edges(ramp)
    heel = top - (0, 0, ramp.z[1] - ramp.z[0])
    quads = np.array([[foot[0], foot[1], top[1], top[0]], [heel[0], heel[1], top[1], top[0]]])
    return np.concatenate([split_quads(quads), np.stack([foot, heel, top], axis=1)])


def _place(level: Level, name: str, kind: PointKind, spot: tuple[float, ...]) -> int:
    point = level.add_point(f"{name}{len(level.points)}", kind, (spot[0], spot[1], spot[2] + POINT_HEIGHT))
    if len(spot) > 3:
        level.yaws[point] = math.remainder(math.radians(spot[3]), math.tau)
    return point


def _add_features(level: Level, plan: Blueprint) -> None:
    for shaft in plan.lifts.values():
        centre = _place(level, "LiftCenter", PointKind.LIFT_CENTRE, (sum(shaft.x) / 2, sum(shaft.y) / 2, shaft.z[0]))
        level.lifts.append(Lift(centre, raised(shaft.low, LIFT_LIP), shaft.high))
        for spot in shaft.exits:
            way_out = _place(level, "LiftExit", PointKind.LIFT_EXIT, spot)
            level.links += [NavLink(centre, way_out), NavLink(way_out, centre)]
    for door in plan.doors.values():
        doorway = _place(level, "Door", PointKind.PATH, (sum(door.x) / 2, sum(door.y) / 2, door.z[0]))
        level.doors.append(build_door(door, doorway))
    for pad in plan.pads:
        ends = _place(level, "JumpPad", PointKind.JUMP_PAD, pad.at), _place(level, "PathNode", PointKind.PATH, pad.to)
        level.pads.append(Pad(*ends))
        level.links.append(NavLink(*ends))
    for pair in plan.teleporters:
        one, other = (_place(level, "Teleporter", PointKind.TELEPORTER, spot) for spot in pair)
        level.teleporters += [Teleporter(one, other), Teleporter(other, one)]
        level.links += [NavLink(one, other), NavLink(other, one)]


def _add_path_nodes(level: Level, plan: Blueprint) -> None:
    reach_tester = ReachTester(level)
    around = [(0.0, 0.0), *product((-NODE_CLEARANCE, NODE_CLEARANCE), repeat=2)]
    taken = np.zeros((MAX_NAV_POINTS, 3))
    taken[: len(level.points)] = [point.location for point in level.points]
    spots: Iterable[Sequence[float]] = map(tuple, _node_spots(plan))
    if plan.symmetric:  # Each node is followed by its copy, so that both teams get the same routes.
        spots = chain.from_iterable((spot, opposite(tuple(spot))) for spot in spots)
    for x, y, floor in spots:
        place = (x, y, floor + POINT_HEIGHT)
        gaps = taken[: len(level.points)] - place
        crowded = np.einsum("ij,ij->i", gaps, gaps).min() < NODE_CROWDING**2
        if not crowded and all(reach_tester.can_stand((x + dx, y + dy, place[2])) for dx, dy in around):
            if len(level.points) == MAX_NAV_POINTS:
                raise MapError(
                    f"{plan.name} has too much floor: it needs over {MAX_NAV_POINTS} nav points, which is the limit"
                )
            point = _place(level, "PathNode", PointKind.PATH, (x, y, floor))
            taken[point] = level.points[point].location


def _node_spots(plan: Blueprint) -> Iterator[Array]:
    """Yield places for path nodes, the most useful first: at ramps, outside passages, then on floors and water."""
    for ramp in plan.ramps.values():
        foot, top = (edge.mean(axis=0) for edge in _ramp_edges(ramp))
        onward = (top - foot) * (1, 1, 0) * NODE_INSET / math.dist(top[:2], foot[:2])
        yield from (foot - onward, top + onward, *np.linspace(foot, top, 5)[1::2])
    floors: list[tuple[Box, float]] = [(room, room.z[0]) for room in plan.rooms.values()]
    floors += [(block, block.z[1]) for block in plan.blocks.values()]
    for box, height in floors:
        xs, ys = _lattice(box.x), _lattice(box.y)
        if len(xs) == 1:
            yield from (np.array((xs[0], y, height)) for y in (box.y[0] - NODE_INSET, box.y[1] + NODE_INSET))
        if len(ys) == 1:
            yield from (np.array((x, ys[0], height)) for x in (box.x[0] - NODE_INSET, box.x[1] + NODE_INSET))
    floors += [(pool, pool.z[1] - FLOATING_DEPTH) for pool in plan.water.values()]
    for box, height in floors:
        yield from (np.array((x, y, height)) for x, y in product(_lattice(box.x), _lattice(box.y)))


def _lattice(span: tuple[float, float]) -> Array:
    low, high = span[0] + NODE_INSET, span[1] - NODE_INSET
    if high - low < NODE_SPACING / 2:
        return np.array([(low + high) / 2])
    return np.linspace(low, high, math.ceil((high - low) / NODE_SPACING) + 1)
