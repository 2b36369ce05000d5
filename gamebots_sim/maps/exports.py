"""Reads the files that Pogamut's tools export from a real level: triangles, a navmesh and a nav graph."""

from collections import Counter
from itertools import product
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
from pydantic import AliasChoices, BaseModel, ConfigDict, Field, ValidationError

from gamebots_client.documents.problems import first_problem
from gamebots_client.kernels.records import Array
from gamebots_client.level.navgraph import MAX_ITEMS, MAX_NAV_POINTS
from gamebots_sim.errors import MapError
from gamebots_sim.maps.map_text import MAX_COORDINATE, read_map_text, refuse_decimal_comma
from gamebots_sim.maps.obj_file import read_mesh

Coordinate = Annotated[float, Field(gt=-MAX_COORDINATE, lt=MAX_COORDINATE)]
Place = tuple[Coordinate, Coordinate, Coordinate]
# The corners of the pyramid that the exporter stands on a flag base or a jump spot, from that point, in UU.
MARKER_CORNERS = np.array([*product((-75.0, 75.0), (-75.0, 75.0), (0.0,)), (0.0, 0.0, 200.0)])
MARKER_TOLERANCE = 2.0


class _Exported(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, str_strip_whitespace=True)


class ExportedPoint(_Exported):
    """A nav point of an exported level."""

    id: str
    """The point's name, such as `PathNode12`. No two points may have the same."""
    kind: str
    """The point's class in the game, in upper or lower case.

    The known classes are `PlayerStart`, `InventorySpot`, `LiftCenter`, `LiftExit`, `JumpSpot`, `JumpPad`, `UTJumpPad`,
    `Teleporter`, `PathNode`, `AIMarker`, `AssaultPath`, `xRedFlagBase` and `xBlueFlagBase`. Any other is taken for a
    path node, and the import says so.
    """
    location: Place
    """Where the point is, as `[x, y, z]` in UU."""


class ExportedItem(_Exported):
    """An item of an exported level. One of an unknown class is left out, and the import says so."""

    nav_point: str
    """The `id` of the nav point where the item lies."""
    actor_class: str
    """The item's class in the game, such as `HealthCharger` or `xWeaponBase`."""
    weapon: str | None = None
    """For a weapon base, the class of its weapon, such as `FlakCannon`."""


class ExportedTeamPoint(_Exported):
    """A nav point that belongs to a team, in a level for capture the flag."""

    nav_point: str
    """The `id` of the nav point."""
    team: Literal[0, 1]
    """The team: 0 for red or 1 for blue."""


class ExportedNav(_Exported):
    """The nav points and items of a real level, in a file `DM-X.nav.json` beside its exported geometry.

    `neatbots map import` reads this file, and never writes it. It has no `format` or `version`.
    """

    links_complete: bool = False
    """Whether `links` has all of the level's links. If not, the import finds more by trying them."""
    nav_points: list[ExportedPoint] = Field(max_length=MAX_NAV_POINTS)
    """The nav points. At least one must be a `PlayerStart`."""
    links: list[dict[str, str | list[str]]] = []
    """The one-way links. Each has `from` and `to`, which are the ids of nav points. Other keys are ignored."""
    items: list[ExportedItem] = Field([], max_length=MAX_ITEMS)
    """The items whose places are known."""
    item_ids: list[str] = []
    """The ids of the real level's items. Each item takes one of the ids of its kind.

    If `items` is empty, these items are dealt out over the level's inventory spots.
    """
    flag_bases: list[ExportedTeamPoint] = Field([], max_length=2)
    """Each team's flag base. Without this key, the bases are found by their ids, such as `xRedFlagBase0`."""
    start_teams: list[ExportedTeamPoint] = Field(
        [], validation_alias=AliasChoices("start_teams", "start_teams_inferred")
    )
    """The team of each player start. The key may also be `start_teams_inferred`.

    Without it, a level with flag bases gives each start to the team of the nearer base.
    """


def sibling(stem: Path, suffix: str) -> Path:
    """Return the path of one of a level's exported files, given their common stem and the file's extension."""
    return stem.with_name(stem.name + suffix)


def read_nav(path: Path) -> ExportedNav:
    """Read and validate a `.nav.json` file.

    Raises:
        MapError: The file cannot be read or is not valid, lists a nav point twice, or refers to one that it lacks.
    """
    try:
        nav = ExportedNav.model_validate_json(read_map_text(path))
    except ValidationError as error:
        raise MapError(f"{path} is not a valid nav graph: {first_problem(error)}") from None
    ids = Counter(point.id for point in nav.nav_points)
    if twice := [name for name, count in ids.items() if count > 1]:
        raise MapError(f"{path} lists the nav point {twice[0]!r} twice")
    named = [link.get(end) for link in nav.links for end in ("from", "to")]
    named += [item.nav_point for item in nav.items] + [one.nav_point for one in nav.flag_bases + nav.start_teams]
    for name in named:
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
    """Read a level's triangles from its `.obj` file, in the game's own coordinates.

    The exporter makes y the vertical axis, moves the level to the origin and shrinks it. The `.centre` and `.scale`
    files say by how much, so that this can be undone.

    Returns:
        An array whose axes are triangle, corner and coordinate.

    Raises:
        MapError: One of the three files is missing or not valid, or the level reaches too far from the origin.
    """
    scale_file = sibling(stem, ".scale")
    scale, centre = _read_numbers(scale_file, 1), _read_numbers(sibling(stem, ".centre"), 3)
    if not 0 < scale[0] < MAX_COORDINATE**2:
        raise MapError(f"{scale_file} gives a scale of {scale[0]:g}, which is out of range; it is usually 100")
    vertices, corners = read_mesh(sibling(stem, ".obj"), "f", 1)
    triangles: Array = (vertices[:, [0, 2, 1]] * scale + centre)[corners]
    if (furthest := np.abs(triangles).max()) >= MAX_COORDINATE:
        raise MapError(
            f"once scaled, {stem}.obj reaches {furthest:g} UU from the origin, and the limit is {MAX_COORDINATE:g}. "
            "Check its .scale and .centre files"
        )
    return triangles


def without_markers(triangles: Array, points: list[Place]) -> Array:
    """Return exported triangles without the pyramids that the exporter stands on some nav points, such as flag bases.

    The pyramids are not in the game. They are there to cut a hole in the navmesh.
    """
    from scipy.spatial import KDTree

    corners = np.array(points)[:, None] + MARKER_CORNERS
    gaps, _ = KDTree(corners.reshape(-1, 3)).query(triangles, distance_upper_bound=MARKER_TOLERANCE)
    return triangles[~np.isfinite(gaps).all(axis=1)]


def read_navmesh(path: Path) -> tuple[Array, Array]:
    """Read a `.navmesh` file. Return its vertices, and its triangles as rows of three vertex indices."""
    return read_mesh(path, "p", 0)
