"""Finds a map by the name or path that the user gives, loads it, and caches the level."""

import functools
import logging
import os
import re
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType

from pydantic import ValidationError

from gamebots_client.documents import yaml_text
from gamebots_client.documents.problems import first_problem, suggest
from gamebots_client.documents.text import DocumentError
from gamebots_client.play.guards import warn_once
from gamebots_client.play.modes import DEATHMATCH, MODES, ModeName, names_meant_by
from gamebots_sim.errors import MapError
from gamebots_sim.level import Level
from gamebots_sim.maps import compact_generator, exports, flag_generator, game_folder, generator
from gamebots_sim.maps.blueprint import build_level
from gamebots_sim.maps.blueprint_schema import Blueprint
from gamebots_sim.maps.level_cache import cached_level_file
from gamebots_sim.maps.map_file import is_map_file, read_map_file
from gamebots_sim.maps.map_text import read_map_text
from gamebots_sim.maps.real_level import load_exported
from gamebots_sim.stepping.setup import check_limits

DEFAULT_MAP = "DM-Foundry"
GATHER_MAP = "DG-2"  # Qualls and Russomanno recorded their players on this level, since it has both kinds of enemy.
FLAG_MAP = "CTF-Outpost"
GENERATORS = (generator, compact_generator, flag_generator)  # Each makes levels from numbers.
EXPORT_SUFFIXES = (".nav.json", ".obj", ".navmesh", ".scale", ".centre")

_stamps: dict[str, object] = {}  # The modification times and sizes of each map's files when it was read.


def builtin_maps() -> dict[str, Path]:
    """List the maps that come with neatbots.

    The generated levels, and the levels for capture the flag and for Defend and Gather, are not listed, though
    `load_level` takes their names too.

    Returns:
        The path of each map's blueprint, by the map's name, in alphabetical order.
    """
    return _blueprints_in("builtin")


def _blueprints_in(folder: str) -> dict[str, Path]:
    return {path.stem: path for path in sorted(Path(__file__).with_name(folder).glob("*.yaml"))}


def served_maps(names: Sequence[str | os.PathLike[str] | None], mode: ModeName = DEATHMATCH) -> tuple[str, ...]:
    """Resolve the names of the maps that a mock server is to play.

    A name of None stands for the game's default map. An empty list stands for all its built-in maps, with that first.
    """
    default, shipped = (FLAG_MAP, flag_levels()) if MODES[mode].has_flags else (DEFAULT_MAP, builtin_maps())
    if not names:
        return tuple(dict.fromkeys([default, *shipped]))
    return tuple(find_map(os.fspath(name or default)) for name in names)


def gather_levels() -> dict[str, Path]:
    """Return the blueprints of the four levels of Defend and Gather by name, easiest first."""
    return _blueprints_in("gather")


def flag_levels() -> dict[str, Path]:
    """Return the blueprints of the built-in levels for capture the flag, by name."""
    return _blueprints_in("flags")


@functools.cache
def shipped_levels() -> dict[str, Path]:
    """Return the blueprints of every game's built-in levels, by name."""
    return builtin_maps() | flag_levels() | gather_levels()


def find_map(name: str) -> str:
    """Resolve a name or path to the map's canonical name, so that two spellings of one map compare equal.

    Returns:
        The proper name of a built-in or generated map, or else an absolute path. For a level's exported files, the path
        has no file extension.

    Raises:
        MapError: There is no such map.
    """
    if builtin := _built_in_name(name):
        if os.path.isfile(name):
            warn_once(f"loading the built-in map {builtin}, not the file {name}. To load the file, write ./{name}")
        return builtin
    try:
        return _find_files(name)
    except OSError as error:
        raise MapError(f"cannot look for the map {name!r}: {error.strerror}") from None


def _built_in_name(name: str) -> str | None:
    if generated := _generator_of(name):
        return generated[0].NAME.format(generated[1])
    return next((one for one in shipped_levels() if one.lower() in names_meant_by(name)), None)


def _generator_of(name: str) -> tuple[ModuleType, int] | None:
    """Return the module and the seed that make a level such as `generated-7` or `CTF-Generated-7`, or else None."""
    parts = re.fullmatch(r"(.+)-(\d{1,9})", name.lower(), re.ASCII)
    if parts is None:
        return None
    for module in GENERATORS:
        if module.NAME.format(parts[2]).lower() in (parts[0], f"dm-{parts[0]}"):
            return module, int(parts[2])
    return None


def _find_files(name: str) -> str:
    path = Path(os.path.realpath(os.path.expanduser(name.replace("\0", ""))))
    suffix = next((suffix for suffix in EXPORT_SUFFIXES if path.name.lower().endswith(suffix)), "")
    if path.is_file() and not suffix:
        return str(path)
    stem = path.name[: len(path.name) - len(suffix)].lower()
    siblings = sorted(path.parent.iterdir()) if path.parent.is_dir() else []
    for file in sorted(siblings, key=lambda file: not file.name.startswith(path.name[: len(stem)])):
        if file.name.lower() in [stem + ending for ending in EXPORT_SUFFIXES]:
            return str(file.with_name(file.name[: len(stem)]))
    if level_file := game_folder.find_level_file(name):
        return os.path.realpath(level_file)
    game = game_folder.known_game()
    of_game = (
        f"a level in {game}" if game else f"one of the game's levels, with its folder in {game_folder.FOLDER_VARIABLE}"
    )
    raise MapError(
        f"there is no map {name!r}. Give one of {', '.join(builtin_maps() | flag_levels())}, compact-N, "
        f"generated-N or CTF-Generated-N for any number N, DG-1 to DG-4, a map file, a .ut2 file, the path of a "
        f"level's exported files without their extension, or {of_game}"
    )


def is_built_in(found: str) -> bool:
    """Return whether a name from `find_map` is that of a shipped or generated map, and not of a user's file."""
    return found in shipped_levels() or _generator_of(found) is not None


def source_files(found: str) -> list[Path]:
    """Return the user's files that a map is made from, given its name from `find_map`. A built-in map has none."""
    if is_built_in(found):
        return []
    files = [Path(found)] if os.path.isfile(found) else [exports.sibling(Path(found), end) for end in EXPORT_SUFFIXES]
    return [file for file in files if file.is_file()]


def load_level(name: str, *, fresh: bool = False) -> Level:
    """Load a level by its name or path.

    Levels are cached, so that editing a map's file does not change a run that is in progress. Callers share the cached
    level, and must not change it. If anything about an imported level was guessed, that is logged.

    Args:
        name: A built-in map such as `DM-Foundry` or `CTF-Outpost` (in any case, with or without its prefix),
            `generated-N`, `compact-N` or `CTF-Generated-N` for a level that is generated from the number N, or `DG-1`
            to `DG-4` for Defend and Gather. Or the path of a blueprint, of a map file, of the game's own `.ut2` file,
            or of a real level's exported files, with or without their extension. Or the name of one of the game's
            levels, if the environment variable UT2004_FOLDER has the game's folder.
        fresh: Whether to read the map's files again if they have changed since they were first loaded.

    Returns:
        The level.

    Raises:
        MapError: The map cannot be found or read, is not valid, or exceeds the simulator's limits.
    """
    found = find_map(name)
    if fresh or found not in _stamps:
        _stamps[found] = tuple((file.stat().st_mtime_ns, file.stat().st_size) for file in source_files(found))
    return _load(found, _stamps[found])


@functools.lru_cache(maxsize=64)
def _load(name: str, stamps: object) -> Level:
    """Load a level. `stamps` is only part of the cache key, so that an edited file misses the cache."""
    path = Path(name)
    if is_built_in(name):
        level = build_level(blueprint_of(name))
    elif not path.is_file():
        level = load_exported(path)
    elif game_folder.is_level_file(path):
        level = cached_level_file(path)
    else:
        level = read_map_file(path) if is_map_file(path) else build_level(read_blueprint(path))
    check_limits(level)
    if level.guesses:
        logging.getLogger(__name__).info("%s is %s; %s.", level.name, level.method, "; ".join(level.guesses))
    return level


def blueprint_of(name: str) -> Blueprint:
    """Return the blueprint of a shipped or generated map, given its name from `find_map`."""
    if generated := _generator_of(name):
        blueprint: Blueprint = generated[0].generate_blueprint(generated[1])
        return blueprint
    return read_blueprint(shipped_levels()[name])


def read_blueprint(path: Path) -> Blueprint:
    """Parse and validate a blueprint's YAML file.

    Raises:
        MapError: The file cannot be read or is not a valid blueprint. The message gives the line where it can.
    """
    try:
        data, lines = yaml_text.parse(read_map_text(path, yaml_text.MAX_FILE_BYTES), str(path))
    except DocumentError as error:
        raise MapError(str(error)) from None
    if not isinstance(data, dict):
        raise MapError(f"{path} is not a map file, and not a blueprint with keys such as 'rooms' and 'starts'")
    try:
        return Blueprint.model_validate(data)
    except ValidationError as error:
        problem = first_problem(error)
        line = yaml_text.line_of(problem.place, lines)
        hint = ""
        # Report an unknown key first: if it is a misspelling, it also explains why another key is missing.
        if stray := [str(key) for key in data if key not in Blueprint.model_fields]:
            problem = problem._replace(place=(stray[0],), reason="there is no such key")
            line = lines.get(problem.place)
            hint = f"; {suggest(stray[0], list(Blueprint.model_fields))}"
        where = f"{path}, line {line}" if line else path
        raise MapError(f"{where}: {problem}{hint}") from None
