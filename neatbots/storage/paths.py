"""Gives each map and opponent in a configuration one spelling, which holds in any working folder."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from gamebots_sim.errors import MapError
from gamebots_sim.maps.loading import find_map
from neatbots.config.schema import Config
from neatbots.storage.bot_files import scripted_bots
from neatbots.storage.bots import split_generation


def with_absolute_paths(config: Config, file: Path | None) -> Config:
    """A relative path is tried from the working folder, then from the file's. What is not found is left as it is:
    a map may be one that only the server has."""
    folders = [Path(), *([file.parent] if file else [])]

    def map_at(name: str | None) -> str | None:
        for candidate in [name, *[str(folder / name) for folder in folders]] if name else []:
            with suppress(MapError):
                return find_map(candidate)
        return name

    def bot_at(name: str) -> str:
        if name.lower() in (*scripted_bots(), "archive"):
            return name.lower()
        found = [folder / name for folder in folders if split_generation(str(folder / name))[0].exists()]
        return str(found[0].resolve()) if found else name

    data: dict[str, Any] = config.model_dump(mode="json")
    for phase in (data, *data["stages"]):
        phase["map"] = map_at(phase["map"])
        for key, locate in (("other_maps", map_at), ("opponents", bot_at)):
            if names := phase["session"].get(key):
                phase["session"][key] = [locate(name) for name in ([names] if isinstance(names, str) else names)]
    data["validation"] |= {"against": bot_at(config.validation.against), "map": map_at(config.validation.map)}
    return Config.model_validate(data)
