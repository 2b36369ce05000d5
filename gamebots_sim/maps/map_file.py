"""Converts a level to and from the map file: gzipped JSON that also says how it was made and what was guessed."""

import json
from pathlib import Path
from typing import Annotated, Any, Self

import numpy as np
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, NonNegativeInt, ValidationError, model_validator

from gamebots_client.documents.problems import first_problem, one_of
from gamebots_client.documents.text import DocumentError, read_bytes
from gamebots_client.level.catalogue import PICKUP_NAMES
from gamebots_client.level.navgraph import MAX_ITEMS, MAX_NAV_POINTS, NavItem, NavLink, NavPoint, PointKind
from gamebots_client.play.percepts import MAX_RESOURCES
from gamebots_sim.errors import MapError
from gamebots_sim.level import Level, Lift, Pad, Teleporter, Volume
from gamebots_sim.maps.exports import Place
from gamebots_sim.maps.map_text import MAX_FILE_BYTES
from gamebots_sim.state.game import MAX_FEATURES

FORMAT = "neatbots map"
VERSION = 1
"""The only version."""
OF_GATHER = ("resources", "patrols", "hunter_starts")  # The fields that only a level of Defend and Gather has.
GZIP_MAGIC = b"\x1f\x8b"

Kind = Annotated[str, AfterValidator(str.lower), one_of("kind of point", [kind.name.lower() for kind in PointKind])]
Pickup = Annotated[str, one_of("pickup", PICKUP_NAMES)]
Seconds = Annotated[float, Field(ge=0, le=3600)]
Number = NonNegativeInt


class MapContent(BaseModel):
    """A whole level, as `neatbots map import` and `neatbots map scan` write it. A map file is always gzipped.

    A place is `[x, y, z]` in UU, with z upwards. Kinds of point and pickups are given by name. Vertices and nav points
    are referred to by their index in `vertices` and `points`, counted from 0.
    """

    model_config = ConfigDict(allow_inf_nan=False)

    name: str = Field(pattern=r"^[A-Za-z0-9_-]+$")
    """The level's name, which is also a part of every id that a server sends."""
    method: str
    """How the level was made, in words, such as "imported exactly, from its triangles"."""
    guesses: list[str]
    """A phrase for each thing that was guessed, because the level's source did not say."""
    vertices: list[Place]
    """The places of the triangles' corners."""
    triangles: list[tuple[Number, Number, Number]] = Field(min_length=1)
    """The floors, walls and ceilings, each as the indices of three vertices."""
    points: list[tuple[str, Kind, Place]] = Field(min_length=1, max_length=MAX_NAV_POINTS)
    """The nav points, each as `[id, kind, place]`.

    The kind is `path`, `start`, `item`, `lift_centre`, `lift_exit`, `jump_pad`, `teleporter` or `jump_spot`.
    """
    yaws: list[tuple[Number, Annotated[float, Field(ge=-1000, le=1000)]]]
    """The direction that each start and teleporter faces, as `[point, yaw in radians]`."""
    links: list[tuple[Number, Number, bool]]
    """The one-way links between nav points, each as `[from, to, needs a jump]`."""
    items: list[tuple[str, Pickup, Place, Number]] = Field(max_length=MAX_ITEMS)
    """The items, each as `[id, pickup, place, point]`."""
    lifts: list[tuple[Number, Place, Place, Annotated[Seconds, Field(gt=0)], Seconds]] = Field(max_length=MAX_FEATURES)
    """The lifts, each as `[point, low corner, high corner, seconds of travel, seconds of waiting]`.

    The two corners are those of the box that the platform sweeps.
    """
    pads: list[tuple[Number, Number]]
    """The jump pads, each as `[point, target point]`."""
    teleporters: list[tuple[Number, Number]]
    """The teleporters, each as `[point, exit point]`."""
    volumes: list[tuple[Place, Place, Annotated[int, Field(ge=-100, le=10000)]]]
    """The boxes that hurt, such as lava, each as `[low corner, high corner, damage a second]`."""
    resources: list[Place] = Field([], max_length=MAX_RESOURCES)
    """The places of the energy resources. Only a level of Defend and Gather has them."""
    patrols: list[tuple[Place, Place]] = Field([], max_length=16)
    """The two ends of each patroller's route. Only a level of Defend and Gather has them."""
    hunter_starts: list[Place] = Field([], max_length=8)
    """The places where the hunters start. Only a level of Defend and Gather has them."""

    @model_validator(mode="after")
    def _references_hold(self) -> Self:
        pairs = [*[link[:2] for link in self.links], *self.pads, *self.teleporters]
        points = [end for pair in pairs for end in pair]
        points += [item[3] for item in self.items] + [lift[0] for lift in self.lifts]
        if max(points, default=0) >= len(self.points) or max(map(max, self.triangles)) >= len(self.vertices):
            raise ValueError("it refers to a nav point or a vertex that it does not have")
        return self


def level_as_data(level: Level) -> dict[str, Any]:
    """Convert a level to plain data that can be written as JSON. `level_from_data` is the inverse."""
    vertices, corners = np.unique(level.triangles.reshape(-1, 3), axis=0, return_inverse=True)
    content = vars(level) | dict(
        vertices=vertices.tolist(),
        triangles=corners.reshape(-1, 3).tolist(),
        points=[(point.id, point.kind.name.lower(), point.location) for point in level.points],
        yaws=list(level.yaws.items()),
        items=[(item.id, PICKUP_NAMES[item.pickup], item.location, item.point) for item in level.items],
    )
    left_out = set() if level.resources else set(OF_GATHER)
    return MapContent.model_validate(content).model_dump(mode="json", exclude=left_out)


def is_map_file(path: Path) -> bool:
    """Return whether a file starts as gzip does, which tells a map file from a blueprint.

    Raises:
        MapError: The file cannot be read.
    """
    try:
        with path.open("rb") as file:
            return file.read(2) == GZIP_MAGIC
    except OSError as error:
        raise MapError(f"cannot read {path}: {error.strerror}") from None


def read_map_file(path: Path) -> Level:
    """Read the level in a map file.

    Raises:
        MapError: The file cannot be read, is damaged, is not a map file, or has a later version of the format.
    """
    try:
        data = json.loads(read_bytes(path, MAX_FILE_BYTES, gzipped=True))
    except DocumentError as error:
        raise MapError(str(error)) from None
    except (ValueError, RecursionError) as error:
        raise MapError(f"{path} is truncated or damaged ({error})") from None
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise MapError(f"{path} is not a map file")
    version = data.get("version")
    if type(version) is not int or version < 1:
        raise MapError(f"{path} is damaged: version: it should be a whole number from 1, not {version!r:.60}")
    if version > VERSION:
        raise MapError(f"{path} was written by a newer neatbots; upgrade to read it")
    try:
        return level_from_data(data)
    except ValidationError as error:
        raise MapError(f"{path} is damaged: {first_problem(error)}") from None


def level_from_data(data: dict[str, Any]) -> Level:
    """Build a level from what `level_as_data` returned.

    Raises:
        ValidationError: The data does not describe a level.
    """
    content = MapContent.model_validate(data)
    return Level(
        content.name,
        np.array(content.vertices)[np.array(content.triangles)],
        points=[NavPoint(name, PointKind[kind.upper()], place) for name, kind, place in content.points],
        links=[NavLink(*link) for link in content.links],
        items=[NavItem(name, PICKUP_NAMES.index(pickup), place, point) for name, pickup, place, point in content.items],
        yaws=dict(content.yaws),
        lifts=[Lift(*lift) for lift in content.lifts],
        pads=[Pad(*pad) for pad in content.pads],
        teleporters=[Teleporter(*pair) for pair in content.teleporters],
        volumes=[Volume(*volume) for volume in content.volumes],
        **{name: getattr(content, name) for name in ("method", "guesses", *OF_GATHER)},
    )
