"""Makes the paths of a configuration's maps and opponents absolute, so that they hold in any working folder."""

import os
from contextlib import suppress
from pathlib import Path

from gamebots_sim.errors import MapError
from gamebots_sim.maps.game_folder import is_level_file
from gamebots_sim.maps.loading import find_map
from neatbots.runs.bot_lookup import place_of, scripted_bot
from neatbots.runs.config.loading import Settings, load_config, plain_settings
from neatbots.runs.config.references import renamed
from neatbots.runs.config.schema import ARCHIVE, Config


def resolve_config(
    file: str | os.PathLike[str] | None = None,
    preset: str | None = None,
    settings: Settings | None = None,
    usual: str | None = None,
    **keys: object,
) -> Config:
    """Load a configuration as a user gives it, with absolute paths, so that a run resumes from any folder.

    Args:
        file: A YAML file, or None for no file.
        preset: The preset to start from. None means the one that the file names, or else `usual`, or else `default`.
        settings: Single values, by their dotted keys.
        usual: The preset to use if neither `preset` nor the file names one.
        **keys: More values, which override the settings. One that is None is ignored.

    Raises:
        BadInput: If the file cannot be read, or a key or value is wrong.
    """
    path = None if file is None else Path(file)
    overrides = [(key, value) for key, value in keys.items() if value is not None]
    config = load_config(path, preset, [*plain_settings(settings or {}), *overrides], usual=usual)
    return with_absolute_paths(config, path)


def with_absolute_paths(config: Config, file: Path | None) -> Config:
    """Return the configuration with an absolute path for each map and bot that is a file.

    A relative path is tried from the working folder, and then from the folder of `file`. A name that is not found is
    left as it is, because it may be a map that only the server has. So is the name of a level in the game's folder,
    which holds on any machine and any server.
    """
    folders = [Path(), *([file.parent] if file else [])]

    def map_at(name: str) -> str:
        for candidate in [name, *[str(folder / name) for folder in folders]]:
            with suppress(MapError):
                found = find_map(candidate)
                return (
                    name if is_level_file(Path(found)) and not os.path.isfile(os.path.expanduser(candidate)) else found
                )
        return name

    def bot_at(name: str) -> str:
        if name.lower() == ARCHIVE or scripted_bot(name):
            return name.lower()
        places = [folder / os.path.expanduser(name) for folder in folders]
        found = [place for place in places if os.path.exists(place_of(str(place)))]
        return os.path.realpath(found[0]) if found else name

    return renamed(config, lambda one: map_at(one.name) if one.kind == "map" else bot_at(one.name))
