"""Reads a level's list of actors, which are all the things that are placed in it."""

import math
import re
from typing import NamedTuple

import numpy as np

from gamebots_client.kernels.records import Array
from gamebots_client.kernels.vectors import Vec
from gamebots_sim.errors import MapError
from gamebots_sim.maps.level_files import classes
from gamebots_sim.maps.level_files.binary import Reader
from gamebots_sim.maps.level_files.library import Library
from gamebots_sim.maps.level_files.packages import NOTHING
from gamebots_sim.maps.level_files.properties import Properties, read_object
from gamebots_sim.maps.level_files.shapes import Model, read_model

MAX_ACTORS = 50_000


class LevelActor(NamedTuple):
    """One thing in a level.

    Attributes:
        reference: The level's reference to it.
        name: Its name, by which a server's messages know it, with anything that an id cannot hold replaced.
        class_name: The name of its class.
        ancestry: The classes that we know among its own and its ancestors, in lower case. It is empty if there are
            none.
        properties: Its properties, with the defaults of the nearest of those classes.
        data: A reader of the binary data after its properties.
    """

    reference: int
    name: str
    class_name: str
    ancestry: list[str]
    properties: Properties
    data: Reader

    def is_a(self, class_name: str) -> bool:
        """Return whether it has this class, or one that descends from it."""
        return class_name.lower() in self.ancestry

    @property
    def location(self) -> Vec:
        """Where it is, in UU."""
        return self.properties.vector("Location")

    def place(self, points: Array, location: Vec | None = None, rotation: Vec | None = None) -> Array:
        """Convert points from its own coordinates to the level's, as it stands or at another location and rotation."""
        properties = self.properties
        scale = properties.number("DrawScale") * np.array(properties.vector("DrawScale3D"))
        axes = axes_of(rotation or properties.rotator("Rotation"))
        placed: Array = (points - properties.vector("PrePivot")) * scale @ axes + (location or self.location)
        return placed


class Contents(NamedTuple):
    """What a level file holds.

    Attributes:
        library: Its package, and those that it uses.
        actors: Its actors by their references, in the level's order. The first is its `LevelInfo`.
        listed: The length of its list of actors, which also counts empty places and deleted actors.
        model: Its own walls, floors and ceilings, and its zones.
    """

    library: Library
    actors: dict[int, LevelActor]
    listed: int
    model: Model

    def all_of(self, class_name: str) -> list[LevelActor]:
        """Return the actors that have this class, or one that descends from it."""
        return [actor for actor in self.actors.values() if actor.is_a(class_name)]


def axes_of(rotation: Vec) -> Array:
    """Return an actor's forward, right and upward directions as rows, given its pitch, yaw and roll in radians."""
    (cos_p, cos_y, cos_r), (sin_p, sin_y, sin_r) = map(math.cos, rotation), map(math.sin, rotation)
    return np.array(
        [
            (cos_p * cos_y, cos_p * sin_y, sin_p),
            (sin_r * sin_p * cos_y - cos_r * sin_y, sin_r * sin_p * sin_y + cos_r * cos_y, -sin_r * cos_p),
            (-cos_r * sin_p * cos_y - sin_r * sin_y, sin_r * cos_y - cos_r * sin_p * sin_y, cos_r * cos_p),
        ]
    )


def plain(name: str) -> str:
    """Return a name from a file with only the characters that are safe in an id and in a message."""
    return re.sub(r"[^A-Za-z0-9_-]", "_", name[:64])


def read_contents(library: Library) -> Contents:
    """Read a level's actors and its model.

    Only the level's own list counts, because the table of exports also keeps what has been deleted.

    Raises:
        MapError: The package has no level, or is damaged or too large.
    """
    package = library.level
    references = range(1, len(package.exports) + 1)
    level = next((one for one in references if package.class_name(one).lower() == "level"), NOTHING)
    if level == NOTHING:
        raise MapError(f"{package.path} is a package of the game's, but holds no level. A level's file ends in .ut2")
    data = read_object(package, level)[1]
    count = data.unpack("i4x")[0]
    if count > MAX_ACTORS:
        raise MapError(f"{package.path} lists {count:,} actors, and the limit is {MAX_ACTORS:,}")
    listed = [data.index() for _ in data.entries(count)]
    for _ in range(4):  # The parts of the level's address.
        data.string()
    for _ in data.entries():
        data.string()
    data.take(8)
    model = read_model(package, data.index())
    actors = [_read_actor(library, reference) for reference in dict.fromkeys(listed) if reference != NOTHING]
    kept = {actor.reference: actor for actor in actors if not actor.properties.flag("bDeleteMe")}
    return Contents(library, kept, count, model)


def _read_actor(library: Library, reference: int) -> LevelActor:
    package = library.level
    export = package.export(reference)
    known = library.known_class(export.kind)
    properties, data = read_object(package, reference, classes.defaults_of(known or "Actor"))
    ancestry = classes.ancestry(known) if known else []
    return LevelActor(reference, plain(export.name), plain(package.class_name(reference)), ancestry, properties, data)
