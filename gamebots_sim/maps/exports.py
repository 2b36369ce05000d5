"""Reads the files that Pogamut's tools export from a real level: triangles, a navmesh and a nav graph."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from gamebots_client.documents.problems import first_problem
from gamebots_client.kernels.records import Array
from gamebots_client.level.navgraph import MAX_ITEMS, MAX_NAV_POINTS
from gamebots_sim.errors import MapError
from gamebots_sim.maps.map_text import MAX_COORDINATE, read_map_text, refuse_decimal_comma
from gamebots_sim.maps.obj_file import read_mesh

Coordinate = Annotated[float, Field(gt=-MAX_COORDINATE, lt=MAX_COORDINATE)]
Place = tuple[Coordinate, Coordinate, Coordinate]


class _Exported(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, str_strip_whitespace=True)


class ExportedPoint(_Exported):
    id: str
    kind: str
    location: Place


class ExportedItem(_Exported):
    nav_point: str
    actor_class: str
    weapon: str | None = None


class ExportedNav(_Exported):
    links_complete: bool = False
    nav_points: list[ExportedPoint] = Field(max_length=MAX_NAV_POINTS)
    links: list[dict[str, str | list[str]]] = []
    items: list[ExportedItem] = Field([], max_length=MAX_ITEMS)
    item_ids: list[str] = []


def sibling(stem: Path, suffix: str) -> Path:
    return stem.with_name(stem.name + suffix)


def read_nav(path: Path) -> ExportedNav:
    try:
        nav = ExportedNav.model_validate_json(read_map_text(path))
    except ValidationError as error:
        raise MapError(f"{path} is not a whole nav graph: {first_problem(error)}") from None
    ids = Counter(point.id for point in nav.nav_points)
    if twice := [name for name, count in ids.items() if count > 1]:
        raise MapError(f"{path} lists the nav point {twice[0]!r} twice")
    for name in [link.get(end) for link in nav.links for end in ("from", "to")] + [i.nav_point for i in nav.items]:
        if not isinstance(name, str) or name not in ids:
            raise MapError(f"{path} refers to a nav point that it does not list: {name}")
    return nav


def _read_numbers(path: Path, count: int) -> Array:
    text = read_map_text(path)
    try:
        numbers = np.array(text.split(), float)
    except ValueError:
        refuse_decimal_comma(text, str(path))
        numbers = np.zeros(0)
    if len(numbers) != count or not np.isfinite(numbers).all():
        wanted = "1 number" if count == 1 else f"{count} numbers"
        raise MapError(f"{path} should hold {wanted}, not {text.strip()[:60]!r}")
    return numbers


def read_triangles(stem: Path) -> Array:
    """Read a level's triangles. The .obj is y-up, centred and shrunk; .scale and .centre undo that."""
    scale_file = sibling(stem, ".scale")
    scale, centre = _read_numbers(scale_file, 1), _read_numbers(sibling(stem, ".centre"), 3)
    if not 0 < scale[0] < MAX_COORDINATE**2:
        raise MapError(f"{scale_file} gives a scale of {scale[0]:g}, which leaves no level; it is usually 100")
    vertices, corners = read_mesh(sibling(stem, ".obj"), "f", 1)
    triangles: Array = (vertices[:, [0, 2, 1]] * scale + centre)[corners]
    if (furthest := np.abs(triangles).max()) >= MAX_COORDINATE:
        raise MapError(f"once scaled, {stem}.obj reaches {furthest:g} UU out; the limit is {MAX_COORDINATE:g}")
    return triangles


def read_navmesh(path: Path) -> tuple[Array, Array]:
    """Returns the vertices, and the triangles as rows of three of them."""
    return read_mesh(path, "p", 0)
