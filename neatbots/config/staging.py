"""Fits the default preset's stages, which bring in its own signals, to what a user has changed."""

from fnmatch import filter as matching
from pathlib import Path
from typing import Any

import yaml

from neatbots.config.schema import Config


def are_the_defaults(stages: Any) -> bool:
    """Whether these stages, as plain data, are the default preset's, perhaps with some of their signals left out."""
    own = yaml.safe_load((Path(__file__).with_name("presets") / "default.yaml").read_bytes())["stages"]
    return [stage["generations"] for stage in stages] == [stage["generations"] for stage in own] and all(
        set(stage.get("signals") or ()) <= set(default["signals"])
        and not any(stage.get(key) for key in ("map", "session", "fitness"))
        for stage, default in zip(stages, own)
    )


def fitted_stages(data: dict[str, Any]) -> list[dict[str, Any]]:
    """The stages without the signals that the layout lacks. If the first loses any, there is no sense in the rest."""
    inputs, outputs = Config.model_validate(data | {"stages": []}).layout().names()
    stages = [
        stage | {"signals": [pattern for pattern in stage["signals"] if matching([*inputs, *outputs], pattern)]}
        for stage in data["stages"]
    ]
    return stages if stages[0] == data["stages"][0] else []


def for_branching(config: Config) -> Config:
    """A population that has grown already needs no stages, and they would hold back the signals that it gains."""
    stages = config.model_dump(mode="json")["stages"]
    return config.model_copy(update={"stages": []}) if are_the_defaults(stages) else config
