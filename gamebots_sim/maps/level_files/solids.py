"""Collects a level's triangles. Bodies and sight each get their own, since the game stops them at different things."""

from collections import Counter
from collections.abc import Collection

import numpy as np

from gamebots_client.kernels.records import Array
from gamebots_sim.errors import MapError
from gamebots_sim.geometry.faces import has_area
from gamebots_sim.maps.level_files.actors import Contents, LevelActor, plain
from gamebots_sim.maps.level_files.classes import STATIC_MESH
from gamebots_sim.maps.level_files.packages import NOTHING
from gamebots_sim.maps.level_files.shapes import MAX_TRIANGLES, NO_TRIANGLES, Mesh, read_model, read_terrain

CYLINDER_SIDES = 12
PLAYER_CLASSES = ("actor", "pawn", "unrealpawn", "xpawn")
PLACE_DECIMALS = 3  # The files' numbers have single precision, so more would be noise that makes a map file larger.


class Solids:
    """The triangles of a level.

    Attributes:
        for_bodies: The triangles that stop a body, terrain included, in an array for each thing.
        for_sight: Those that stop sight and shots, without the terrain.
        terrain: The terrain's triangles.
        missing: For each missing package, the number of actors that collide and have a mesh in it.
    """

    def __init__(self, contents: Contents) -> None:
        self._contents = contents
        self._count = 0
        self._brushes: dict[int, Array] = {}
        self.for_bodies: list[Array] = []
        self.for_sight: list[Array] = []
        self.terrain: list[Array] = []
        self.missing: Counter[str] = Counter()

    def add_model(self) -> None:
        """Add the level's own walls, without the box that shows the sky, which no player can reach."""
        model, actors = self._contents.model, self._contents.actors
        skies = [
            zone for zone, one in enumerate(model.zone_actors) if one in actors and actors[one].is_a("SkyZoneInfo")
        ]
        triangles = self._counted(model.triangles[model.solid() & ~np.isin(model.zones(), skies)])
        self.for_bodies.append(triangles)
        self.for_sight.append(triangles)

    def add_actors(self, moving: Collection[int]) -> None:
        """Add every actor that is solid, except those with the references in `moving`."""
        for actor in self._contents.actors.values():
            if actor.is_a("TerrainInfo"):
                self.terrain.append(self._counted(read_terrain(actor.properties, actor.data.rest())))
                self.for_bodies.append(self.terrain[-1])
            elif actor.reference not in moving:
                self._add(actor)

    def _add(self, actor: LevelActor) -> None:
        stops_bodies, stops_sight = self._stops_bodies(actor), _stops_sight(actor)
        if not (stops_bodies or stops_sight):
            return
        if actor.properties.flag("bUseCylinderCollision"):
            for_bodies = for_sight = _cylinder(actor)
        else:
            mesh = self.shape_of(actor)
            for_bodies = actor.place(self._counted(mesh.for_bodies if stops_bodies else NO_TRIANGLES))
            for_sight = actor.place(self._counted(mesh.for_sight if stops_sight else NO_TRIANGLES))
        if stops_bodies:
            self.for_bodies.append(for_bodies)
        if stops_sight:
            self.for_sight.append(for_sight)

    def _stops_bodies(self, actor: LevelActor) -> bool:
        flag = actor.properties.flag
        if flag("bClassBlocker"):
            blocked = [one for one in actor.properties.references("BlockedClasses") if one != NOTHING]
            if not any(self._contents.library.level.entry(one).name.lower() in PLAYER_CLASSES for one in blocked):
                return False
        blocks = flag("bWorldGeometry") or flag("bBlockActors")
        return flag("bCollideActors") and flag("bBlockNonZeroExtentTraces") and blocks

    def shape_of(self, actor: LevelActor) -> Mesh:
        """Return an actor's mesh or brush, in its own coordinates. It is empty if there is none, or it is missing."""
        properties, library = actor.properties, self._contents.library
        reference = properties.reference("StaticMesh")
        if reference != NOTHING and (properties.number("DrawType") == STATIC_MESH or actor.is_a("Mover")):
            if mesh := library.mesh(reference):
                return mesh
            package, *path = map(plain, library.level.path_of(reference))
            self.missing[f"{package} (which lacks {'.'.join(path)})" if library.has_package(package) else package] += 1
            triangles = NO_TRIANGLES
        else:
            triangles = self.brush_of(actor)
        return Mesh(triangles.reshape(-1, 3), triangles, triangles, triangles)

    def brush_of(self, actor: LevelActor) -> Array:
        """Return the triangles of a volume's shape, in its own coordinates."""
        reference = actor.properties.reference("Brush")
        # A plain brush is one of those from which the level's own walls were built, so it is among them already.
        if reference == NOTHING or actor.class_name.lower() == "brush":
            return NO_TRIANGLES
        if reference not in self._brushes:
            self._brushes[reference] = self._counted(read_model(self._contents.library.level, reference).triangles)
        return self._brushes[reference]

    def _counted(self, triangles: Array) -> Array:
        self._count += len(triangles)
        if self._count > 2 * MAX_TRIANGLES:
            raise MapError(
                f"{self._contents.library.level.path} has over {2 * MAX_TRIANGLES:,} triangles for bodies and sight "
                "together, which is the limit"
            )
        return triangles


def joined(parts: list[Array]) -> Array:
    """Return several arrays of triangles as one, without the triangles that have no area."""
    triangles = np.concatenate([NO_TRIANGLES, *parts]).round(PLACE_DECIMALS)
    return triangles[has_area(triangles)]


def _stops_sight(actor: LevelActor) -> bool:
    flag = actor.properties.flag
    return flag("bCollideActors") and flag("bBlockZeroExtentTraces") and (flag("bWorldGeometry") or actor.is_a("Mover"))


def _cylinder(actor: LevelActor) -> Array:
    """Return the triangles of an upright prism that stands in for an actor's collision cylinder."""
    angles = np.linspace(0, 2 * np.pi, CYLINDER_SIDES, endpoint=False)
    radius, half_height = actor.properties.collision_size()
    ring = radius * np.column_stack([np.cos(angles), np.sin(angles), 0 * angles])
    up = np.array([0, 0, half_height])
    following, middle = np.roll(ring, -1, axis=0), np.zeros_like(ring)
    sides = [(ring - up, following - up, following + up), (ring - up, following + up, ring + up)]
    lids = [(middle + end, ring + end, following + end) for end in (up, -up)]
    return np.concatenate([np.stack(corners, axis=1) for corners in sides + lids]) + actor.location
