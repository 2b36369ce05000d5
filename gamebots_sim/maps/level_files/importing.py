"""Makes a playable level from one of the game's level files."""

from collections import Counter
from pathlib import Path

import numpy as np
from pydantic import ValidationError

from gamebots_client.documents.problems import first_problem
from gamebots_client.kernels.records import Array
from gamebots_client.level.navgraph import PointKind
from gamebots_sim.errors import MapError
from gamebots_sim.level import READ, Level
from gamebots_sim.maps.game_folder import FOLDER_VARIABLE, level_name
from gamebots_sim.maps.level_files import items, movers, regions
from gamebots_sim.maps.level_files.actors import Contents, plain, read_contents
from gamebots_sim.maps.level_files.library import Library
from gamebots_sim.maps.level_files.paths import Paths
from gamebots_sim.maps.level_files.solids import Solids, joined
from gamebots_sim.maps.link_checking import keep_travelled_links
from gamebots_sim.maps.linking import complete_links
from gamebots_sim.maps.map_file import level_as_data, level_from_data
from gamebots_sim.maps.map_text import MAX_COORDINATE
from gamebots_sim.stepping.setup import check_limits

SHOWN = 12  # A message names at most this many packages or classes.


def read_level_file(file: Path, games: list[Path], *, allow_missing: bool = False) -> Level:
    """Import a level from the game's own file.

    Args:
        file: The level's file.
        games: The folders in which the game may be, for the packages that hold the level's meshes.
        allow_missing: Whether to leave out the meshes that cannot be found, and not refuse the level.

    Raises:
        MapError: A file is damaged, a package is missing, or the level cannot be played or exceeds a limit.
    """
    contents = read_contents(Library(file, games))
    level = Level(plain(level_name(file)) or "DM-Unnamed", np.zeros((0, 3, 3)), method=READ)
    paths, solids = Paths(contents, level), Solids(contents)
    solids.add_model()
    solids.add_actors(moving=movers.add_movers(contents, level, paths.numbers, solids))
    regions.add_volumes(contents, level, solids)
    regions.add_zones(contents, level)
    if level.points:
        items.add_items(contents, level, paths.numbers)
    _check_playable(file, level, solids, allow_missing)
    _note_unknown_classes(contents, level, paths)
    level.triangles = _within_reach(joined(solids.for_bodies))
    level.sight_triangles = _within_reach(joined(solids.for_sight))
    level.terrain = _within_reach(joined(solids.terrain))
    check_limits(level)
    level = _validated(file, level)
    keep_travelled_links(level, paths.links)
    if not paths.listed:
        complete_links(level, jumps=True)
        level.guesses.append("it has no links, so they are those that the simulator's body can travel")
    return level


def _check_playable(file: Path, level: Level, solids: Solids, allow_missing: bool) -> None:
    """Raise an error that gives every reason why the level cannot be played, or note what it is played without."""
    reasons = []
    if solids.missing:
        packages = _listed(solids.missing)
        lack = f"the meshes of {solids.missing.total()} solid objects are in packages that were not found: {packages}"
        if allow_missing:
            level.guesses.append(lack)
        else:
            reasons.append(
                f"{lack}. Its walls and floors would have holes. Give the game's folder as `game=` or in the "
                f"environment variable {FOLDER_VARIABLE}, or put those packages beside the level. To do without them, "
                "import it with `allow_missing=` (neatbots map import)"
            )
    if lacks := _lacks_for_deathmatch(level):
        sentence = f"it is not made for a deathmatch: it has {', '.join(lacks)}"
        if reasons or not level.points_of(PointKind.START):
            reasons.append(sentence)
        else:
            level.guesses.append(sentence)
    if reasons:
        raise MapError(f"{file} cannot be played: {'. Also, '.join(reasons)}")


def _lacks_for_deathmatch(level: Level) -> list[str]:
    starts = len(level.points_of(PointKind.START))
    lacks = [] if starts > 1 else ["only one player start" if starts else "no player start"]
    if len(level.points) == starts:
        lacks.append("no paths")
    if not level.items:
        lacks.append("no items")
    return lacks


def _note_unknown_classes(contents: Contents, level: Level, paths: Paths) -> None:
    unknown = [actor for actor in contents.actors.values() if not actor.ancestry and not items.is_item(actor)]
    if points := Counter(actor.class_name for actor in unknown if actor.reference in paths.numbers):
        level.guesses.append(f"its nav points of these unknown classes are taken for path nodes: {_listed(points)}")
    if others := Counter(actor.class_name for actor in unknown if actor.reference not in paths.numbers):
        level.guesses.append(f"what its objects of these unknown classes do is left out: {_listed(others)}")


def _listed(counts: Counter[str]) -> str:
    names = [f"{name} ({count})" for name, count in counts.most_common(SHOWN)]
    return ", ".join(names) + (f" and {len(counts) - SHOWN} more" if len(counts) > SHOWN else "")


def _within_reach(triangles: Array) -> Array:
    """Drop the triangles that reach beyond the limit of a map's coordinates, such as a far backdrop's."""
    return triangles[np.abs(triangles).max(axis=(1, 2), initial=0) < MAX_COORDINATE]


def _validated(file: Path, level: Level) -> Level:
    """Return the level as a map file would hold it, which also checks every number before any kernel sees it."""
    if not len(level.triangles):
        raise MapError(f"{file} has no floors or walls")
    try:
        return level_from_data(level_as_data(level))
    except ValidationError as error:
        raise MapError(f"{file} is damaged, or past a limit: {first_problem(error)}") from None
