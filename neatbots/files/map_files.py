"""Serialises a level as a map file."""

from gamebots_sim.level import Level
from gamebots_sim.maps import map_file
from neatbots.files.writing import as_json


def map_file_bytes(level: Level) -> bytes:
    """Return the content of a level's map file, which is the same whenever the level is."""
    return as_json(map_file.FORMAT, map_file.VERSION, map_file.level_as_data(level), pack=True)
