"""What a run began with that its configuration does not say: the level that a server chose, and its source."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field

from gamebots_client.play.modes import MODES
from gamebots_sim.maps.loading import DEFAULT_MAP
from neatbots.errors import BadInput
from neatbots.files.writing import read_json, read_record, write_json
from neatbots.players import bot_files

FORMAT, VERSION, FILE = "neatbots start", 1, "start.json"
SIMULATOR_ONLY = [mode.name for mode in MODES.values() if mode.game_type is None]


class Start(BaseModel):
    # The configuration named no map, and the run began on a server that was on this one.
    server_map: str | None = Field(default=None, min_length=1)
    # This is the last part of what it was branched from. It is empty for no branch, and None where it is not known.
    source: str | None = None


def write_start(run: Path, start: Start) -> None:
    write_json(run / FILE, FORMAT, VERSION, start.model_dump())


def read_start(run: Path) -> Start | None:
    """Returns None for a run that has no such record."""
    return read_record(run / FILE, FORMAT, VERSION, Start)


def server_map_of_champion(run: Path, settings: dict[str, Any]) -> str | None:
    """Returns the level that a server chose for a run with no record of its start. Its champion's origin shows it."""
    if settings.get("map") or settings.get("mode") in SIMULATOR_ONLY:
        return None
    origin = None
    with suppress(BadInput):
        origin = read_json(run / "champion.json", bot_files.FORMAT, bot_files.VERSION).get("origin")
    if not isinstance(origin, dict) or not isinstance(name := origin.get("map"), str):
        return None
    # Only the simulator plays generated levels, and only it refines.
    lacks_generated = settings.get("generated_levels") and not ("generated_levels" in origin or "base" in origin)
    return name if name != DEFAULT_MAP or lacks_generated else None
