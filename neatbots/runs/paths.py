"""Gives each map and opponent in a configuration one spelling, which holds in any working folder."""

import os
from contextlib import suppress
from pathlib import Path

from gamebots_sim.errors import MapError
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
    """Load a configuration as a user gives it. Paths are made absolute, so that a run resumes from any folder.

    `usual` is the preset where neither `preset` nor the file names one. `keys` override the settings, unless None.
    """
    path = None if file is None else Path(file)
    overrides = [(key, value) for key, value in keys.items() if value is not None]
    config = load_config(path, preset, [*plain_settings(settings or {}), *overrides], usual=usual)
    return with_absolute_paths(config, path)


def with_absolute_paths(config: Config, file: Path | None) -> Config:
    """A relative path is tried from the working folder, then from the file's. What is not found is left as it is,
    since a map may be one that only the server has."""
    folders = [Path(), *([file.parent] if file else [])]

    def map_at(name: str) -> str:
        for candidate in [name, *[str(folder / name) for folder in folders]]:
            with suppress(MapError):
                return find_map(candidate)
        return name

    def bot_at(name: str) -> str:
        if name.lower() == ARCHIVE or scripted_bot(name):
            return name.lower()
        places = [folder / os.path.expanduser(name) for folder in folders]
        found = [place for place in places if os.path.exists(place_of(str(place)))]
        return os.path.realpath(found[0]) if found else name

    return renamed(config, lambda one: map_at(one.name) if one.kind == "map" else bot_at(one.name))
