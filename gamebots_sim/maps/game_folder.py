"""Finds level files in the folder where the game is installed."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from gamebots_client.play.modes import names_meant_by
from gamebots_sim.errors import MapError

FOLDER_VARIABLE = "UT2004_FOLDER"
LEVEL_ENDINGS = (".ut2", ".ut2.gz", ".ut2.uz2")  # The last is only recognised, so that it gets a clear refusal.
MAC_RESOURCES = ("Contents", "Resources")


def is_level_file(path: Path) -> bool:
    """Return whether a file is named as the game's level files are."""
    return path.name.lower().endswith(LEVEL_ENDINGS)


def level_name(file: Path) -> str:
    """Return the name of the level in a level file, which is the file's name without its ending."""
    ending = next((one for one in LEVEL_ENDINGS if file.name.lower().endswith(one)), file.suffix)
    return file.name[: len(file.name) - len(ending)]


def _entries(folder: Path, *names: str) -> list[Path]:
    """List a folder, or a folder inside it. Case is ignored, since it differs between the game's versions."""
    found = sorted(folder.iterdir()) if folder.is_dir() and os.access(folder, os.R_OK) else []
    if not names:
        return found
    return [entry for one in found if one.name.lower() == names[0].lower() for entry in _entries(one, *names[1:])]


def files_in(folder: Path, *names: str) -> list[Path]:
    """List the files of a folder, or of the one that `names` lead to from there. It may be the game's app on macOS."""
    found = _entries(folder, *names) + (_entries(folder, *MAC_RESOURCES, *names) if names else [])
    return [file for file in found if file.is_file()]


def _root_of(folder: str | os.PathLike[str]) -> Path:
    """Return the game's folder, given that or its System or Maps folder."""
    path = Path(os.path.abspath(os.path.expanduser(folder)))
    return path.parent if path.name.lower() in ("system", "maps") else path


def known_game() -> Path | None:
    """Return the game's folder, or None if the user has not said where it is."""
    return _root_of(folder) if (folder := os.environ.get(FOLDER_VARIABLE)) else None


def games_for(file: Path) -> list[Path]:
    """Return the folders in which to look for a level file's packages: the one that it is in, and the game's."""
    return [_root_of(file.parent), *filter(None, [known_game()])]


def find_level_file(name: str) -> Path | None:
    """Return the file of the game's level with this name, with or without its prefix, or None if there is none."""
    game = known_game()
    files = {level_name(file).lower(): file for file in files_in(game, "Maps") if is_level_file(file)} if game else {}
    stem = name.lower().removesuffix(".ut2")
    return next((files[known] for known in names_meant_by(stem) if known in files), None)


@contextmanager
def using_game(folder: str | os.PathLike[str] | None, *, must_have_levels: bool = True) -> Iterator[None]:
    """Make a folder the game's during this block, for this process and any that it starts. None changes nothing.

    Raises:
        MapError: The folder has no levels, although it `must_have_levels`.
    """
    if folder is None:
        yield
        return
    root = _root_of(folder)
    if must_have_levels and not (files_in(root, "Maps") or files_in(root, "StaticMeshes")):
        raise MapError(f"{folder} is not the game's folder: it has no levels in a folder called Maps")
    before = os.environ.get(FOLDER_VARIABLE)
    os.environ[FOLDER_VARIABLE] = str(root)
    try:
        yield
    finally:
        if before is None:
            del os.environ[FOLDER_VARIABLE]
        else:
            os.environ[FOLDER_VARIABLE] = before
