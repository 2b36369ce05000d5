"""Plans a run that is trained for a server: in the simulator, on a copy of that server's level and with its values."""

import os
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from gamebots_client.net.address import is_mock
from gamebots_client.play.modes import MODES
from gamebots_sim.errors import MapError
from gamebots_sim.maps.game_folder import using_game
from gamebots_sim.maps.loading import find_map, load_level, source_files
from neatbots.arenas.server import ServerArena, is_started_by_us, require_served
from neatbots.errors import BadInput
from neatbots.runs.config.loading import read_plain_data
from neatbots.training.planning import RunRequest, plan_training
from neatbots.training.server_study import ServerStudy


class ServerPlan(NamedTuple):
    """A request to train for a server, once that server has been measured and its level copied.

    Attributes:
        request: The user's request, with the run's folder, the copy of the level and the measured values added.
        level: The name by which to ask the server for the level.
        study: What the run's folder keeps of the server.
    """

    request: RunRequest
    level: str
    study: ServerStudy


def study_server(asked: RunRequest, server: str, progress: bool) -> ServerPlan:
    """Measure a server and copy its level, unless the run's folder has those already.

    Raises:
        BadInput: If the request is wrong, the server runs another game, or the folder holds a run for another level.
        NeatbotsError: If bots cannot play on the server.
        GameBotsError: If the server cannot be reached, or lacks the level.
    """
    wanted = None if asked.map is None else os.fspath(asked.map)
    if asked.run and asked.folder().generation_numbers():
        config = asked.folder().read_config()
    else:  # Any mistake in the configuration is found first, so that nobody waits for a scan to hear of it.
        config = plan_training(replace(asked, map=None, for_level="any level"))[1]
    require_served(config.mode, ", so leave out `for_server=`")
    own_file = _users_file(wanted)
    if asked.run and not wanted:
        wanted = ServerStudy(asked.folder()).level_name
    elif own_file and not is_mock(server):
        wanted = load_level(own_file).name
    game = server if is_started_by_us(server) and not is_mock(server) else None
    with closing(ServerArena([server], [wanted], config.session, mode=config.mode)) as arena:
        if arena.mode != config.mode:
            raise BadInput(
                f"{arena.address} runs {MODES[arena.mode].title}, and this would train for {MODES[config.mode].title}. "
                f"Give `mode={arena.mode}`, or start the server with the other game"
            )
        name = arena.find_map(wanted)
        folder = replace(asked, map=None, for_level=name).folder()
        study = ServerStudy(folder)
        if study.level_name not in (None, name):
            raise BadInput(
                f"{folder.path} is trained for {study.level_name}, and not for {name}; choose another `run=`"
            )
        with study.locked(), using_game(game, must_have_levels=False):
            study.measure(arena, name, progress)
            file = os.path.realpath(study.get_level(arena, name, own_file, progress))
    measured = [pair for pair in study.settings(load_level(file, fresh=True)) if not _file_sets(asked, pair[0])]
    request = replace(asked, run=folder.path, map=file, settings=[*measured, *asked.settings])
    return ServerPlan(request, (wanted or name) if is_mock(server) else name, study)


def _users_file(name: str | None) -> str | None:
    """Return the path of the level that `map=` names if that is a file of the user's, or None if it is only a name."""
    try:
        found = find_map(name) if name and (os.path.exists(name) or os.path.dirname(name)) else None
    except MapError:
        return None
    return found if found and source_files(found) else None


def _file_sets(asked: RunRequest, key: str) -> bool:
    """Return whether the user's configuration file has a value for a key such as `variation.run_speed`."""
    section, _, name = key.partition(".")
    values: Any = read_plain_data(Path(asked.file)).get(section) if asked.file else None
    return isinstance(values, dict) and name in values
