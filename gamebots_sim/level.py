"""A level as plain data: its triangles, nav graph, items and moving parts."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, pairwise

import numpy as np

from gamebots_client.kernels.records import Array
from gamebots_client.kernels.vectors import Vec
from gamebots_client.level.navgraph import NavGraph, NavItem, NavLink, NavPoint, PointKind
from gamebots_client.play.modes import RED
from gamebots_sim.errors import MapError
from gamebots_sim.geometry import layers
from gamebots_sim.geometry.building import geometry_of
from gamebots_sim.geometry.faces import has_area
from gamebots_sim.geometry.tree import Geometry
from gamebots_sim.level_parts import Door, Lift, Pad, Split, Teleporter, Volume, Zone
from gamebots_sim.state.rules import GRAVITY

__all__ = ["Door", "Level", "Lift", "Pad", "Split", "Teleporter", "Volume", "Zone"]

BUILT = "built from a blueprint"  # The `method` of a level that was not imported from the real game.
READ = "read from the game's level file"  # The `method` of a level that lacks nothing of the real one.
POINT_HEIGHT = 47.0  # A nav point is this many UU above the floor.
BASE_HEIGHT = 85.0  # The nav point of a flag base, and the flag at home, are this many UU above the floor.
ITEM_HEIGHT = 16.0  # An item is this many UU above the floor.
PAD_CLEARANCE = 120.0  # The top of a jump pad's arc is this many UU above the higher of its two ends.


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
        triangles: The walls, floors and ceilings that stop a body, as an array whose axes are triangle, corner and
            coordinate.
        points: The nav points, each with its `id`, `kind` and `location`.
        links: The one-way links between nav points, each with its `start`, its `end` and whether it needs a jump.
        items: The items that can be picked up, each with its `id`, kind of `pickup`, `location` and nav `point`.
        yaws: The direction that each player start and teleporter faces, in radians, by the index of its nav point.
        lifts: The lifts.
        pads: The jump pads.
        teleporters: The teleporters, with an entry for each direction.
        volumes: The regions with their own physics, such as lava and water. Where two overlap, the later one holds.
        method: How the level was made, in words, such as "built from a blueprint".
        guesses: A phrase for each thing that an import had to guess, because the level's source did not give it.
        resources: The places on the floor where energy is gathered. Only a level of Defend and Gather has any.
        patrols: The two ends of each patrolling enemy's route, in Defend and Gather.
        hunter_starts: The places where the hunting enemies start, in Defend and Gather.
        doors: The doors.
        gravity: The downward acceleration outside the volumes, in UU per game second squared.
        zones: The parts of the level that have their own kill heights. There is at least one.
        splits: The tree of planes that says which zone a place is in. With none, the whole level is the first zone.
        sight_triangles: The triangles that stop sight and shots, apart from the terrain. None means `triangles`.
        terrain: More triangles that stop sight and shots, but only from above. They count only beside
            `sight_triangles`, and must be among `triangles` too if they are to stop a body.
        start_teams: The team that each player start belongs to, by the index of its nav point, where that is not red.
        flag_bases: The index of the nav point at each team's flag base, by the team: 0 is red and 1 is blue.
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
    doors: list[Door] = field(default_factory=list)
    gravity: float = GRAVITY
    zones: list[Zone] = field(default_factory=lambda: [Zone()])
    splits: list[Split] = field(default_factory=list)
    sight_triangles: Array | None = None
    terrain: Array = field(default_factory=lambda: np.zeros((0, 3, 3)))
    start_teams: dict[int, int] = field(default_factory=dict)
    flag_bases: dict[int, int] = field(default_factory=dict)

    @cached_property
    def geometry(self) -> Geometry:
        """The triangles, arranged in a tree for fast ray and collision tests.

        Raises:
            MapError: The level has no triangle with an area.
        """
        if not (has_area(self.triangles).any() and has_area(self.visible_triangles).any()):
            raise MapError(f"{self.name} has no floors or walls: it is solid throughout, or its triangles have no size")
        geometry = geometry_of(self.triangles, self.sight_triangles, self.terrain)
        return layers.with_regions(geometry, self._volume_shapes, self.splits)

    @property
    def _volume_shapes(self) -> list[Array]:
        return [layers.faces_of_shape(volume.shape) for volume in self.volumes]

    @property
    def volume_faces(self) -> list[tuple[int, int]]:
        """For each volume, the range of `geometry`'s faces that enclose it, as the first index and the end."""
        sizes = [len(faces) for faces in self._volume_shapes]
        first = len(self.geometry.faces) - sum(sizes) if any(sizes) else 0
        return list(pairwise(accumulate(sizes, initial=first)))

    @property
    def visible_triangles(self) -> Array:
        """The triangles that a player sees, which leave out invisible walls."""
        return self.triangles if self.sight_triangles is None else np.concatenate([self.sight_triangles, self.terrain])

    @property
    def movers(self) -> list[Lift | Door]:
        """The lifts, followed by the doors."""
        return [*self.lifts, *self.doors]

    def gravity_in(self, volume: Volume) -> float:
        """Return the downward acceleration inside one of `volumes`.

        Args:
            volume: The volume.

        Returns:
            Its own gravity if it has one, and otherwise the level's.
        """
        return self.gravity if volume.gravity is None else volume.gravity

    @cached_property
    def graph(self) -> NavGraph:
        """The nav graph, which finds routes between nav points."""
        return NavGraph(self.points, self.links, self.items, self.flag_bases)

    @property
    def is_imported(self) -> bool:
        """Whether the level was imported or scanned from the real game, and not built from a blueprint."""
        return self.method != BUILT

    @property
    def lacks_hazards(self) -> bool:
        """Whether the level's source left out the lava and kill heights that would clear its pits of players."""
        return self.method not in (BUILT, READ)

    def points_of(self, kind: PointKind) -> list[int]:
        """Return the indices in `points` of all nav points of one kind.

        Args:
            kind: The kind to look for, such as `PointKind.START`.

        Returns:
            The indices, in ascending order.
        """
        return [number for number, point in enumerate(self.points) if point.kind == kind]

    def starts_of(self, team: int) -> list[int]:
        """Return the player starts at which one team spawns in capture the flag.

        Args:
            team: 0 for red or 1 for blue.

        Returns:
            The starts' indices in `points`, in ascending order.
        """
        return [start for start in self.points_of(PointKind.START) if self.start_teams.get(start, RED) == team]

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
        """Return the velocity with which a jump pad throws a player.

        Args:
            pad: One of `pads`.

        Returns:
            The velocity in UU per game second. Unless the pad has its own, it is for an arc to the pad's target that
            rises 120 UU above the higher of its two ends.
        """
        if pad.velocity is not None:
            return pad.velocity
        start, end = self.points[pad.point].location, self.points[pad.target].location
        rise = max(end[2] - start[2], 0.0) + PAD_CLEARANCE
        up = math.sqrt(2 * self.gravity * rise)
        flight = up / self.gravity + math.sqrt(2 * (rise - end[2] + start[2]) / self.gravity)
        return (end[0] - start[0]) / flight, (end[1] - start[1]) / flight, up


def as_on_wire(location: Vec) -> Vec:
    """Round a location to two decimals, as the protocol does, so that a client reads back the same numbers."""
    x, y, z = (round(float(part), 2) for part in location)
    return x, y, z
