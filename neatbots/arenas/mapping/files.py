"""Writes a map file, and keeps a scan's replies so that an interrupted scan can go on."""

from pathlib import Path

from pydantic import BaseModel, StrictStr

from evolution.schemas import Number
from gamebots_sim.errors import MapError
from gamebots_sim.level import Level
from gamebots_sim.maps import map_file
from neatbots.errors import BadInput
from neatbots.files.writing import as_json, read_json, validated, write_json, write_keeping

SCAN_FORMAT, SCAN_VERSION = "neatbots scan", 1

Replies = dict[str, float]  # This maps a trace's description to the distance that it went.


def check_target(path: Path) -> None:
    """Check this before the work begins. An earlier map file is kept under another name, and any other is refused."""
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
    write_keeping(path, as_json(map_file.FORMAT, map_file.VERSION, map_file.level_as_data(level), pack=True))


def save_replies(path: Path, level: str, replies: Replies) -> None:
    write_json(path, SCAN_FORMAT, SCAN_VERSION, {"level": level, "replies": replies})


class _ScanFile(BaseModel):
    level: StrictStr
    replies: dict[str, Number]


def read_replies(path: Path) -> dict[str, Replies]:
    """Replies are kept with the level's name, so that they are not taken for another level's."""
    if not path.exists():
        return {}
    saved = validated(path, _ScanFile, read_json(path, SCAN_FORMAT, SCAN_VERSION))
    return {saved.level: saved.replies}
