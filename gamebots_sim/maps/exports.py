"""Reads the files that Pogamut's tools export from a real level: triangles, a navmesh and a nav graph."""

from pathlib import Path

import numpy as np
from pydantic import BaseModel, ConfigDict, ValidationError

from gamebots_client.kernels.records import Array
from gamebots_client.kernels.vectors import Vec
from gamebots_sim.errors import MapError

MAX_FILE_BYTES = 256 * 2**20
MAX_COORDINATE = 100_000.0


class _Exported(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)


class ExportedPoint(_Exported):
    id: str
    kind: str
    location: Vec


class ExportedItem(_Exported):
    nav_point: str
    actor_class: str
    weapon: str | None = None


class ExportedNav(_Exported):
    links_complete: bool = False
    nav_points: list[ExportedPoint]
    links: list[dict[str, str | list[str]]] = []
    items: list[ExportedItem] = []
    item_ids: list[str] = []


def sibling(stem: Path, suffix: str) -> Path:
    return stem.with_name(stem.name + suffix)


def read_text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise MapError(f"{path} is over the limit of {MAX_FILE_BYTES >> 20} MB for a map's file")
        data = path.read_bytes()
    except OSError as error:
        raise MapError(f"cannot read {path}: {error.strerror}") from None
    return data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig", "replace")


def first_problem(error: ValidationError) -> str:
    problem = error.errors()[0]
    return f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}".removeprefix(": ")


def read_nav(path: Path) -> ExportedNav:
    try:
        nav = ExportedNav.model_validate_json(read_text(path))
    except ValidationError as error:
        raise MapError(f"{path} is not a whole nav graph: {first_problem(error)}") from None
    ids = {point.id for point in nav.nav_points}
    for name in [link.get(end) for link in nav.links for end in ("from", "to")] + [i.nav_point for i in nav.items]:
        if not isinstance(name, str) or name not in ids:
            raise MapError(f"{path} refers to a nav point that it does not list: {name}")
    return nav


def _read_mesh(path: Path, face_word: str, first_index: int) -> tuple[Array, list[list[int]]]:
    vertices, faces = [], []
    for number, line in enumerate(read_text(path).splitlines(), 1):
        word, *rest = line.split() or [""]
        try:
            if word == "v":
                x, y, z = map(float, rest)
                vertices.append((x, y, z))
            elif word == face_word:
                faces.append([int(corner.partition("/")[0]) - first_index for corner in rest])
                if len(rest) < 3:
                    raise ValueError
        except ValueError:
            raise MapError(f"{path}, line {number}, is cut short or garbled: {line[:60]!r}") from None
    if not faces:
        raise MapError(f"{path} has no polygons; it may be truncated")
    if not all(0 <= corner < len(vertices) for face in faces for corner in face):
        raise MapError(f"{path} has a polygon whose vertex is missing; it may be truncated")
    if not (np.abs(vertices) < MAX_COORDINATE).all():
        raise MapError(f"{path} has a vertex further than {MAX_COORDINATE:g} units out")
    return np.array(vertices), faces


def _fan(faces: list[list[int]]) -> Array:
    return np.array([(face[0], face[i], face[i + 1]) for face in faces for i in range(1, len(face) - 1)])


def _read_numbers(path: Path, count: int) -> Array:
    try:
        numbers = np.array(read_text(path).split(), float)
    except MapError:
        raise
    except ValueError:
        numbers = np.zeros(0)
    if len(numbers) != count or not np.isfinite(numbers).all():
        raise MapError(f"{path} should hold {count} number{'s' * (count > 1)}")
    return numbers


def read_triangles(stem: Path) -> Array:
    """The .obj is y-up, centred and shrunk; .scale and .centre undo that."""
    vertices, faces = _read_mesh(sibling(stem, ".obj"), "f", 1)
    scale, centre = _read_numbers(sibling(stem, ".scale"), 1), _read_numbers(sibling(stem, ".centre"), 3)
    return (vertices[:, [0, 2, 1]] * scale + centre)[_fan(faces)]


def read_navmesh(path: Path) -> tuple[Array, Array]:
    """The vertices, and the triangles as rows of three of them."""
    vertices, faces = _read_mesh(path, "p", 0)
    return vertices, _fan(faces)
