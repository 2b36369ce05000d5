"""Keeps the levels that have been imported from the game's files in the cache folder, so that they load quickly."""

import hashlib
import json
from pathlib import Path

import numpy as np

from gamebots_client.kernels.cached_arrays import cached_arrays
from gamebots_client.kernels.records import Array
from gamebots_sim.level import Level
from gamebots_sim.maps.game_folder import games_for
from gamebots_sim.maps.level_files.importing import read_level_file
from gamebots_sim.maps.level_files.library import package_files
from gamebots_sim.maps.map_file import level_as_data, level_from_data


def cached_level_file(file: Path) -> Level:
    """Import a level file, unless it has been imported before and neither it nor any package has changed since.

    Raises:
        MapError: A file is damaged, a package is missing, or the level cannot be played or exceeds a limit.
    """
    games = games_for(file)
    files = [file, *package_files(file, games).values()]
    stamps = [(str(one), one.stat().st_mtime_ns, one.stat().st_size) for one in files]

    def import_it() -> list[Array]:
        return [np.frombuffer(json.dumps(level_as_data(read_level_file(file, games))).encode(), np.uint8)]

    text = cached_arrays(Path(__file__), hashlib.sha256(json.dumps(stamps).encode()).hexdigest(), import_it)[0]
    return level_from_data(json.loads(text.tobytes()))
