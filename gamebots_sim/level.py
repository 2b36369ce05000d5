"""A level: its triangles, nav graph, items and moving parts."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from gamebots_client.kernels.records import Array
from gamebots_client.kernels.vectors import Vec
from gamebots_client.level.navgraph import NavGraph, NavItem, NavLink, NavPoint, PointKind
from gamebots_sim.errors import MapError
from gamebots_sim.geometry.faces import has_area
from gamebots_sim.geometry.tree import Geometry, build_geometry
from gamebots_sim.state.rules import GRAVITY

BUILT = "built from a blueprint"
POINT_HEIGHT = 47.0  # A nav point is this high over the floor.
ITEM_HEIGHT = 16.0
PAD_CLEARANCE = 120.0  # A pad's arc rises this many UU over its target.


class Lift(NamedTuple):
    point: int
    low: Vec  # These are the corners of the space that its platform sweeps.
    high: Vec
    travel: float = 1.0
    wait: float = 4.0


class Pad(NamedTuple):
    point: int
    target: int


class Teleporter(NamedTuple):
    point: int
    exit: int


class Volume(NamedTuple):
    low: Vec
    high: Vec
    damage: int = 40  # This is per second.


@dataclass(eq=False)
class Level:
    """Filled in by a builder, and not changed once `geometry` and `graph` have been read."""

    name: str
    triangles: Array  # The axes are [triangle, corner, axis].
    points: list[NavPoint] = field(default_factory=list)
    links: list[NavLink] = field(default_factory=list)
    items: list[NavItem] = field(default_factory=list)
    yaws: dict[int, float] = field(default_factory=dict)  # Starts and teleporters face these ways, by their points.
    lifts: list[Lift] = field(default_factory=list)
    pads: list[Pad] = field(default_factory=list)
    teleporters: list[Teleporter] = field(default_factory=list)
    volumes: list[Volume] = field(default_factory=list)
    method: str = BUILT
    # These tell what was guessed because the level's source did not say.
    guesses: list[str] = field(default_factory=list)
    # A level of Defend and Gather has these places on its floor.
    resources: list[Vec] = field(default_factory=list)
    patrols: list[tuple[Vec, Vec]] = field(default_factory=list)
    hunter_starts: list[Vec] = field(default_factory=list)

    @cached_property
    def geometry(self) -> Geometry:
        if not has_area(self.triangles).any():
            raise MapError(f"{self.name} has no floors or walls: it is solid throughout, or its triangles have no size")
        return build_geometry(self.triangles)

    @cached_property
    def graph(self) -> NavGraph:
        return NavGraph(self.points, self.links, self.items)

    @property
    def is_imported(self) -> bool:
        return self.method != BUILT

    def points_of(self, kind: PointKind) -> list[int]:
        return [number for number, point in enumerate(self.points) if point.kind == kind]

    def add_point(self, name: str, kind: PointKind, location: Vec) -> int:
        self.points.append(NavPoint(f"{self.name}.{name}", kind, as_on_wire(location)))
        return len(self.points) - 1

    def add_item(self, pickup: int, point: int) -> None:
        x, y, z = self.points[point].location
        place = as_on_wire((x, y, z - POINT_HEIGHT + ITEM_HEIGHT))
        self.items.append(NavItem(f"{self.name}.Pickup{len(self.items)}", pickup, place, point))

    def pad_velocity(self, pad: Pad) -> Vec:
        start, end = self.points[pad.point].location, self.points[pad.target].location
        rise = max(end[2] - start[2], 0.0) + PAD_CLEARANCE
        up = math.sqrt(2 * GRAVITY * rise)
        flight = up / GRAVITY + math.sqrt(2 * (rise - end[2] + start[2]) / GRAVITY)
        return (end[0] - start[0]) / flight, (end[1] - start[1]) / flight, up


def as_on_wire(location: Vec) -> Vec:
    x, y, z = (round(float(part), 2) for part in location)
    return x, y, z
