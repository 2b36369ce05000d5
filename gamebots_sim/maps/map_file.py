"""Converts a level to and from the map file: gzipped JSON that also says how it was made and what was guessed."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import ValidationError

from gamebots_client.documents.problems import first_problem
from gamebots_client.documents.text import DocumentError, read_bytes
from gamebots_client.kernels.records import Array
from gamebots_client.level.catalogue import PICKUP_NAMES
from gamebots_client.level.navgraph import NavItem, NavLink, NavPoint, PointKind
from gamebots_sim.errors import MapError
from gamebots_sim.level import Level
from gamebots_sim.level_parts import Door, Lift, Pad, Split, Teleporter, Volume, Zone
from gamebots_sim.maps.map_schema import MapContent
from gamebots_sim.maps.map_text import MAX_FILE_BYTES

FORMAT = "neatbots map"
VERSION = 2
"""The newest version, in which every map is saved.

- Version 1 has one set of triangles. Each lift, pad, teleporter and volume is a list of the values of its required
  keys, in their order.
- Version 2 gives those as objects, and adds `sight_triangles`, `terrain`, `start_teams`, `flag_bases`, `doors`,
  `gravity`, `zones` and `splits`.
"""
OF_GATHER = ("resources", "patrols", "hunter_starts")  # The fields that only a level of Defend and Gather has.
PARTS = {"lifts": Lift, "doors": Door, "pads": Pad, "teleporters": Teleporter, "volumes": Volume, "zones": Zone}
BY_POINT_OR_TEAM = ("yaws", "start_teams", "flag_bases")  # Dictionaries with numbers as keys, which JSON does not have.
TRIANGLE_SETS = ("triangles", "terrain", "sight_triangles")
GZIP_MAGIC = b"\x1f\x8b"


def level_as_data(level: Level) -> dict[str, Any]:
    """Convert a level to plain data that can be written as JSON. `level_from_data` is the inverse."""
    sets = {name: getattr(level, name) for name in TRIANGLE_SETS if getattr(level, name) is not None}
    vertices, corners = _distinct(np.concatenate([*sets.values()]).reshape(-1, 3))
    ends = np.cumsum([len(triangles) for triangles in sets.values()])
    content = vars(level) | dict(
        vertices=vertices.tolist(),
        points=[(point.id, point.kind.name.lower(), point.location) for point in level.points],
        items=[(item.id, PICKUP_NAMES[item.pickup], item.location, item.point) for item in level.items],
    )
    content |= {name: rows.tolist() for name, rows in zip(sets, np.split(corners.reshape(-1, 3), ends))}
    content |= {name: list(getattr(level, name).items()) for name in BY_POINT_OR_TEAM}
    left_out = set() if level.resources else set(OF_GATHER)
    return MapContent.model_validate(content).model_dump(mode="json", exclude=left_out)


def _distinct(places: Array) -> tuple[Array, Array]:
    """Return the distinct places in order, and each place's index among them. `np.unique` is ten times slower."""
    order = np.lexsort(places.T[::-1])
    ordered = places[order]
    is_new = np.concatenate([[True], (ordered[1:] != ordered[:-1]).any(axis=1)])
    indices = np.empty(len(places), int)
    indices[order] = np.cumsum(is_new) - 1
    return ordered[is_new], indices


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
    vertices = np.array(content.vertices)
    fields: dict[str, Any] = {name: getattr(content, name) for name in ("method", "guesses", "gravity", *OF_GATHER)}
    fields |= {name: dict(getattr(content, name)) for name in BY_POINT_OR_TEAM}
    fields |= {name: [kind(**dict(part)) for part in getattr(content, name)] for name, kind in PARTS.items()}
    for name in TRIANGLE_SETS:
        if (corners := getattr(content, name)) is not None:
            fields[name] = vertices[np.array(corners, int).reshape(-1, 3)]
    return Level(
        content.name,
        points=[NavPoint(name, PointKind[kind.upper()], place) for name, kind, place in content.points],
        links=[NavLink(*link) for link in content.links],
        items=[NavItem(name, PICKUP_NAMES.index(pickup), place, point) for name, pickup, place, point in content.items],
        splits=[Split(*split) for split in content.splits],
        **fields,
    )
