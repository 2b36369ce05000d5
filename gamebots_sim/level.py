"""A level as plain data: its triangles, nav graph, items and moving parts."""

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

BUILT = "built from a blueprint"  # The `method` of a level that was not imported from the real game.
POINT_HEIGHT = 47.0  # A nav point is this many UU above the floor.
ITEM_HEIGHT = 16.0  # An item is this many UU above the floor.
PAD_CLEARANCE = 120.0  # The top of a jump pad's arc is this many UU above the higher of its two ends.


class Lift(NamedTuple):
    """A platform that rises when a player steps on it, waits at the top, and comes down again.

    Attributes:
        point: The index in `Level.points` of the nav point at the lift's centre.
        low: The lowest corner of the box that the platform sweeps, in UU.
        high: The highest corner of that box.
        travel: The game seconds that the platform takes to go up, and again to come down.
        wait: The game seconds for which it stays at the top.
    """

    point: int
    low: Vec
    high: Vec
    travel: float = 1.0
    wait: float = 4.0


class Pad(NamedTuple):
    """A jump pad, which throws a player who touches it to another place.

    Attributes:
        point: The index in `Level.points` of the nav point on the pad.
        target: The index of the nav point where the player lands.
    """

    point: int
    target: int


class Teleporter(NamedTuple):
    """One direction of a teleporter. A pair that works both ways is two of these.

    Attributes:
        point: The index in `Level.points` of the nav point at the entrance.
        exit: The index of the nav point where the player comes out.
    """

    point: int
    exit: int


class Volume(NamedTuple):
    """A box that hurts a player whose centre is inside it, such as a pool of lava.

    Attributes:
        low: The lowest corner of the box, in UU.
        high: The highest corner of the box.
        damage: The damage in each game second. A negative number heals.
    """

    low: Vec
    high: Vec
    damage: int = 40


@dataclass(eq=False)
class Level:
    """The place where a match is played: its walls and floors, its nav graph, its items and its moving parts.

    Get one from `load_level`, and treat it as read-only. Levels are cached and shared, and `geometry` and `graph` are
    computed only once, so they would not follow a later change. The methods that add to a level are for the code that
    builds it.

    A nav point is a place that bots navigate by. The nav points and the links between them make up the nav graph. Other
    fields refer to a nav point by its index in `points`. All locations are in UU, with z upwards.

    Attributes:
        name: The level's name, such as `DM-Foundry`.
        triangles: The walls, floors and ceilings, as an array whose axes are triangle, corner and coordinate.
        points: The nav points, each with its `id`, `kind` and `location`.
        links: The one-way links between nav points, each with its `start`, its `end` and whether it needs a jump.
        items: The items that can be picked up, each with its `id`, kind of `pickup`, `location` and nav `point`.
        yaws: The direction that each player start and teleporter faces, in radians, by the index of its nav point.
        lifts: The lifts.
        pads: The jump pads.
        teleporters: The teleporters, with an entry for each direction.
        volumes: The boxes that do damage, such as lava.
        method: How the level was made, in words, such as "built from a blueprint".
        guesses: A phrase for each thing that an import had to guess, because the level's source did not give it.
        resources: The places on the floor where energy is gathered. Only a level of Defend and Gather has any.
        patrols: The two ends of each patrolling enemy's route, in Defend and Gather.
        hunter_starts: The places where the hunting enemies start, in Defend and Gather.
    """

    name: str
    triangles: Array
    points: list[NavPoint] = field(default_factory=list)
    links: list[NavLink] = field(default_factory=list)
    items: list[NavItem] = field(default_factory=list)
    yaws: dict[int, float] = field(default_factory=dict)
    lifts: list[Lift] = field(default_factory=list)
    pads: list[Pad] = field(default_factory=list)
    teleporters: list[Teleporter] = field(default_factory=list)
    volumes: list[Volume] = field(default_factory=list)
    method: str = BUILT
    guesses: list[str] = field(default_factory=list)
    resources: list[Vec] = field(default_factory=list)
    patrols: list[tuple[Vec, Vec]] = field(default_factory=list)
    hunter_starts: list[Vec] = field(default_factory=list)

    @cached_property
    def geometry(self) -> Geometry:
        """The triangles, arranged in a tree for fast ray and collision tests.

        Raises:
            MapError: The level has no triangle with an area.
        """
        if not has_area(self.triangles).any():
            raise MapError(f"{self.name} has no floors or walls: it is solid throughout, or its triangles have no size")
        return build_geometry(self.triangles)

    @cached_property
    def graph(self) -> NavGraph:
        """The nav graph, which finds routes between nav points."""
        return NavGraph(self.points, self.links, self.items)

    @property
    def is_imported(self) -> bool:
        """Whether the level was imported or scanned from the real game, and not built from a blueprint."""
        return self.method != BUILT

    def points_of(self, kind: PointKind) -> list[int]:
        """Return the indices in `points` of all nav points of one kind.

        Args:
            kind: The kind to look for, such as `PointKind.START`.

        Returns:
            The indices, in ascending order.
        """
        return [number for number, point in enumerate(self.points) if point.kind == kind]

    def add_point(self, name: str, kind: PointKind, location: Vec) -> int:
        """Add a nav point while the level is being built.

        Args:
            name: The point's name. Its id is the level's name, a dot, and this name.
            kind: What is at the point.
            location: Where the point is, in UU. It is rounded to two decimals, as the protocol rounds it.

        Returns:
            The point's index in `points`.
        """
        self.points.append(NavPoint(f"{self.name}.{name}", kind, as_on_wire(location)))
        return len(self.points) - 1

    def add_item(self, pickup: int, point: int) -> None:
        """Add an item on the floor under a nav point, while the level is being built.

        Args:
            pickup: The kind of item, as an index in the catalogue's `PICKUP_NAMES`.
            point: The index of the nav point in `points`.
        """
        x, y, z = self.points[point].location
        place = as_on_wire((x, y, z - POINT_HEIGHT + ITEM_HEIGHT))
        self.items.append(NavItem(f"{self.name}.Pickup{len(self.items)}", pickup, place, point))

    def pad_velocity(self, pad: Pad) -> Vec:
        """Compute the velocity with which a jump pad must throw a player to land it on the pad's target.

        Args:
            pad: One of `pads`.

        Returns:
            The velocity in UU per game second, for an arc that rises 120 UU above the higher of its two ends.
        """
        start, end = self.points[pad.point].location, self.points[pad.target].location
        rise = max(end[2] - start[2], 0.0) + PAD_CLEARANCE
        up = math.sqrt(2 * GRAVITY * rise)
        flight = up / GRAVITY + math.sqrt(2 * (rise - end[2] + start[2]) / GRAVITY)
        return (end[0] - start[0]) / flight, (end[1] - start[1]) / flight, up


def as_on_wire(location: Vec) -> Vec:
    """Round a location to two decimals, as the protocol does, so that a client reads back the same numbers."""
    x, y, z = (round(float(part), 2) for part in location)
    return x, y, z
