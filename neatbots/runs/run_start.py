"""A run's start.json, which records what its configuration does not: the level that a server chose, and its source."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field

from gamebots_client.play.modes import MODES
from gamebots_sim.maps.loading import DEFAULT_MAP
from neatbots.errors import BadInput
from neatbots.files.writing import read_json, read_record, write_json
from neatbots.players import bot_files

FORMAT = "neatbots start"
VERSION = 1
"""The only version."""
FILE = "start.json"
SIMULATOR_ONLY = [mode.name for mode in MODES.values() if mode.game_type is None]


class Start(BaseModel):
    """What a run began with that its configuration does not say, saved in its folder as `start.json`.

    For a run without this file, the origin of its champion tells which level a server chose.
    """

    server_map: str | None = Field(default=None, min_length=1)
    """The level that the server was on, if the run began on a server and its configuration named no map."""
    source: str | None = None
    """The name of what the run was branched from, which is the last part of the path that was given.

    It is empty if the run is not a branch, and null if that is not known.
    """


def write_start(run: Path, start: Start) -> None:
    """Write the start.json of the run in this folder."""
    write_json(run / FILE, FORMAT, VERSION, start.model_dump())


def read_start(run: Path) -> Start | None:
    """Read the start.json of the run in this folder, or return None if it has none."""
    return read_record(run / FILE, FORMAT, VERSION, Start)


def server_map_of_champion(run: Path, settings: dict[str, Any]) -> str | None:
    """Return the level that a server chose for a run without a start.json, going by its champion's origin, or None."""
    if settings.get("map") or settings.get("mode") in SIMULATOR_ONLY:
        return None
    origin = None
    with suppress(BadInput):
        origin = read_json(run / "champion.json", bot_files.FORMAT, bot_files.VERSION).get("origin")
    if not isinstance(origin, dict) or not isinstance(name := origin.get("map"), str):
        return None
    # Only the simulator plays generated levels or refines, so a champion with no sign of either came from a server.
    lacks_generated = settings.get("generated_levels") and not ("generated_levels" in origin or "base" in origin)
    return name if name != DEFAULT_MAP or lacks_generated else None
