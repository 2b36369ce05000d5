"""Builds a level from a blueprint: rooms carved out of solid rock, with blocks and ramps put back in.

The format is in docs/maps.md. Path nodes and links are found here, so a blueprint lists neither.
"""

import math
from collections.abc import Iterator
from itertools import product
from typing import Annotated, Literal

import numpy as np
from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from gamebots_client.kernels.records import Array
from gamebots_client.kernels.vectors import Vec, raised
from gamebots_client.level.catalogue import PICKUP_NAMES
from gamebots_client.level.navgraph import NavGraph, NavLink, PointKind
from gamebots_sim.errors import MapError
from gamebots_sim.level import POINT_HEIGHT, Level, Lift, Pad, Teleporter, Volume
from gamebots_sim.maps.linking import ReachTester, complete_links
from gamebots_sim.maps.voxels import split_quads, surface_of

NODE_SPACING = 380.0
NODE_INSET = 130.0  # Path nodes keep this far from the edge of a floor.
NODE_CROWDING = 130.0  # No path node is put this near another point.
NODE_CLEARANCE = 60.0  # A path node needs this much floor all round it.
LIFT_LIP = 2.0  # A resting lift stands this far over the floor.


def _ascending(span: tuple[float, float]) -> tuple[float, float]:
    if span[0] >= span[1]:
        raise ValueError("give the lower coordinate first")
    return span


def _known_pickup(name: str) -> str:
    if name not in PICKUP_NAMES:
        raise ValueError(f"no such pickup; there are {', '.join(PICKUP_NAMES)}")
    return name


Coordinate = Annotated[float, Field(ge=-9000, le=9000)]
Span = Annotated[tuple[Coordinate, Coordinate], AfterValidator(_ascending)]
Spot = tuple[Coordinate, Coordinate, Coordinate]  # A spot lies on the floor.
FacingSpot = tuple[Coordinate, Coordinate, Coordinate, float]  # The fourth number is a yaw in degrees.


class _Part(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Box(_Part):
    x: Span
    y: Span
    z: Span

    @property
    def low(self) -> Vec:
        return self.x[0], self.y[0], self.z[0]

    @property
    def high(self) -> Vec:
        return self.x[1], self.y[1], self.z[1]


class Ramp(Box):
    rises: Literal["+x", "-x", "+y", "-y"]


class LiftShaft(Box):
    exits: list[Spot]


class Lava(Box):
    damage: int = Field(40, ge=-100, le=10000)


class JumpPad(_Part):
    at: Spot
    to: Spot


class Blueprint(_Part):
    version: Literal[1]
    name: str = Field(pattern=r"^[A-Za-z0-9_-]+$")
    about: str = ""
    rooms: dict[str, Box] = Field(min_length=1)
    blocks: dict[str, Box] = {}
    ramps: dict[str, Ramp] = {}
    lifts: dict[str, LiftShaft] = {}
    lava: dict[str, Lava] = {}
    pads: list[JumpPad] = []
    teleporters: list[tuple[FacingSpot, FacingSpot]] = []
    starts: list[FacingSpot] = Field(min_length=1)
    items: dict[Annotated[str, AfterValidator(_known_pickup)], list[Spot]] = {}


def build_level(plan: Blueprint) -> Level:
    level = Level(plan.name, np.concatenate([_carve(plan), *map(_wedge, plan.ramps.values())]))
    level.volumes = [Volume(lava.low, lava.high, lava.damage) for lava in plan.lava.values()]
    for start in plan.starts:
        _place(level, "PlayerStart", PointKind.START, start)
    for name, spots in plan.items.items():
        for spot in spots:
            level.add_item(PICKUP_NAMES.index(name), _place(level, "InventorySpot", PointKind.ITEM, spot))
    reach_tester = ReachTester(level)
    for point in level.points:
        if not reach_tester.can_stand(point.location):
            x, y, z = raised(point.location, -POINT_HEIGHT)
            raise MapError(
                f"{plan.name}: no player can stand at the {point.kind.name.lower()} at [{x:g}, {y:g}, {z:g}]"
            )
    _add_features(level, plan)
    placed = len(level.points)
    _add_path_nodes(level, plan)
    complete_links(level, jumps=False)
    _drop_stray_nodes(level, placed)
    return level


def _drop_stray_nodes(level: Level, first: int) -> None:
    """Some path nodes land where nobody can go, such as inside a ramp or on top of a pillar."""
    keep = NavGraph(level.points, level.links, []).arrays.points["connected"] | (np.arange(len(level.points)) < first)
    number = (np.cumsum(keep) - 1).tolist()
    level.points = [point for point, kept in zip(level.points, keep) if kept]
    level.links = [NavLink(number[start], number[end]) for start, end, _ in level.links if keep[start] and keep[end]]


def _carve(plan: Blueprint) -> Array:
    boxes = [*plan.rooms.values(), *plan.blocks.values()]
    borders = [np.unique([(box.low[axis], box.high[axis]) for box in boxes]) for axis in range(3)]
    air = np.zeros([len(axis) - 1 for axis in borders], bool)
    for number, box in enumerate(boxes):
        cells = tuple(slice(*np.searchsorted(borders[axis], (box.low[axis], box.high[axis]))) for axis in range(3))
        air[cells] = number < len(plan.rooms)
    return surface_of(air, borders)


def _ramp_edges(ramp: Ramp) -> tuple[Array, Array]:
    """The two corners of its foot, and the two of its top."""
    axis = "xy".index(ramp.rises[1])
    foot, top = np.array([ramp.low, ramp.high]), np.array([ramp.low, ramp.high])
    foot[:, axis], top[:, axis] = (ramp.low[axis], ramp.high[axis])[:: 1 if ramp.rises[0] == "+" else -1]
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
    for x, y, floor in _node_spots(plan):
        place = (x, y, floor + POINT_HEIGHT)
        crowded = any(math.dist(place, point.location) < NODE_CROWDING for point in level.points)
        if not crowded and all(reach_tester.can_stand((x + dx, y + dy, place[2])) for dx, dy in around):
            _place(level, "PathNode", PointKind.PATH, (x, y, floor))


def _node_spots(plan: Blueprint) -> Iterator[Array]:
    """The most useful first: along each ramp and past its ends, outside each passage, then over every floor."""
    for ramp in plan.ramps.values():
        foot, top = (edge.mean(axis=0) for edge in _ramp_edges(ramp))
        onward = (top - foot) * (1, 1, 0) * NODE_INSET / math.dist(top[:2], foot[:2])
        yield from (foot - onward, top + onward, *np.linspace(foot, top, 5)[1::2])
    floors = [(room, room.z[0]) for room in plan.rooms.values()] + [
        (block, block.z[1]) for block in plan.blocks.values()
    ]
    for box, height in floors:
        xs, ys = _lattice(box.x), _lattice(box.y)
        if len(xs) == 1:
            yield from (np.array((xs[0], y, height)) for y in (box.y[0] - NODE_INSET, box.y[1] + NODE_INSET))
        if len(ys) == 1:
            yield from (np.array((x, ys[0], height)) for x in (box.x[0] - NODE_INSET, box.x[1] + NODE_INSET))
    for box, height in floors:
        yield from (np.array((x, y, height)) for x, y in product(_lattice(box.x), _lattice(box.y)))


def _lattice(span: tuple[float, float]) -> Array:
    low, high = span[0] + NODE_INSET, span[1] - NODE_INSET
    if high - low < NODE_SPACING / 2:
        return np.array([(low + high) / 2])
    return np.linspace(low, high, math.ceil((high - low) / NODE_SPACING) + 1)
