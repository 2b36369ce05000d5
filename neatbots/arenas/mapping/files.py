"""Writes map files, and saves a scan's replies so that an interrupted scan can be resumed."""

from pathlib import Path

from pydantic import BaseModel, StrictStr

from evolution.schemas import Number
from gamebots_sim.errors import MapError
from gamebots_sim.level import Level
from gamebots_sim.maps import map_file
from neatbots.errors import BadInput
from neatbots.files.map_files import map_file_bytes
from neatbots.files.writing import read_json, validated, write_json, write_keeping

SCAN_FORMAT, SCAN_VERSION = "neatbots scan", 1

Replies = dict[str, float]  # The distance that each trace went, keyed by the coordinates of its ends.


def check_target(path: Path) -> None:
    """Check, before the work begins, that a map file can be written at this path.

    An earlier map file may be there, since it will be kept under another name.

    Raises:
        BadInput: If something other than a map file is there, or the folder does not exist.
    """
    if path.exists() and not (path.is_file() and _is_map(path)):
        raise BadInput(f"{path} exists and is not a map file; choose another `out=`")
    if not path.parent.is_dir():
        raise BadInput(f"there is no folder {path.parent}")


def _is_map(path: Path) -> bool:
    try:
        return map_file.is_map_file(path) and bool(map_file.read_map_file(path))
    except MapError:
        return False


def save_map(path: Path, level: Level) -> None:
    """Write a level as a gzipped map file. An earlier file that differs is kept under another name."""
    write_keeping(path, map_file_bytes(level))


def save_replies(path: Path, level: str, replies: Replies) -> None:
    """Save a scan's replies so far, with the name of the level that they belong to."""
    write_json(path, SCAN_FORMAT, SCAN_VERSION, {"level": level, "replies": replies})


class _ScanFile(BaseModel):
    level: StrictStr
    replies: dict[str, Number]


def read_replies(path: Path) -> dict[str, Replies]:
    """Return the saved replies of an interrupted scan, or an empty dictionary if there is no such file.

    They are keyed by the level's name, so that they cannot be mistaken for those of another level.
    """
    if not path.exists():
        return {}
    saved = validated(path, _ScanFile, read_json(path, SCAN_FORMAT, SCAN_VERSION))
    return {saved.level: saved.replies}
