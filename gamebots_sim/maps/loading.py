"""Finds and loads a map by what the user calls it."""

import functools
import logging
from pathlib import Path

import yaml
from pydantic import ValidationError

from gamebots_sim.errors import MapError
from gamebots_sim.level import Level
from gamebots_sim.maps import exports
from gamebots_sim.maps.blueprint import Blueprint, build_level
from gamebots_sim.maps.map_file import is_map_file, read_map_file
from gamebots_sim.maps.real_level import load_exported

__all__ = ["DEFAULT_MAP", "builtin_maps", "find_map", "load_level"]

DEFAULT_MAP = "DM-Foundry"
EXPORT_SUFFIXES = (".nav.json", ".obj", ".navmesh", ".scale", ".centre")


def builtin_maps() -> dict[str, Path]:
    return {path.stem: path for path in sorted(Path(__file__).with_name("builtin").glob("*.yaml"))}


def find_map(name: str) -> str:
    """Returns the one spelling of a map, which is a built-in one's own name or an absolute path."""
    for builtin in builtin_maps():
        if name.lower() in (builtin.lower(), builtin.lower().removeprefix("dm-")):
            return builtin
    path = Path(name).expanduser().resolve()
    suffix = next((suffix for suffix in EXPORT_SUFFIXES if path.name.lower().endswith(suffix)), "")
    if path.is_file() and not suffix:
        return str(path)
    stem = path.name[: len(path.name) - len(suffix)].lower()
    siblings = sorted(path.parent.iterdir()) if path.parent.is_dir() else []
    for file in sorted(siblings, key=lambda file: not file.name.startswith(path.name[: len(stem)])):
        if file.name.lower() in [stem + ending for ending in EXPORT_SUFFIXES]:
            return str(file.with_name(file.name[: len(stem)]))
    raise MapError(
        f"there is no map {name!r}. Give one of {', '.join(builtin_maps())}, a map file, or the path of a level's "
        "exported files without their endings"
    )


def load_level(name: str) -> Level:
    return _load(find_map(name))


@functools.lru_cache(maxsize=8)
def _load(name: str) -> Level:
    path = builtin_maps().get(name) or Path(name)
    if not path.is_file():
        level = load_exported(path)
    else:
        level = read_map_file(path) if is_map_file(path) else build_level(read_blueprint(path))
    if level.guesses:
        logging.getLogger(__name__).info("%s is %s; %s.", level.name, level.method, "; ".join(level.guesses))
    return level


def read_blueprint(path: Path) -> Blueprint:
    try:
        return Blueprint.model_validate(yaml.safe_load(exports.read_text(path)))
    except yaml.YAMLError as error:
        raise MapError(f"{path} is not a map file: {' '.join(str(error).split())}") from None
    except ValidationError as error:
        raise MapError(f"{path}: {exports.first_problem(error)}") from None
