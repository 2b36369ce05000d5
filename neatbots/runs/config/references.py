"""The places where a configuration names a map or a bot."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from neatbots.runs.config.schema import Config


class Reference(NamedTuple):
    place: str  # This is a dotted key, such as session.opponents.0.
    kind: Literal["map", "bot"]
    name: str


def renamed(config: Config, rename: Callable[[Reference], str]) -> Config:
    """Returns the configuration with each map and bot under the name that `rename` gives it."""
    data = config.model_dump(mode="json")

    def visit(section: dict[str, Any], prefix: str, key: str, kind: Literal["map", "bot"]) -> None:
        if isinstance(value := section.get(key), list):
            section[key] = [rename(Reference(f"{prefix}{key}.{n}", kind, name)) for n, name in enumerate(value)]
        elif value:
            section[key] = rename(Reference(prefix + key, kind, value))

    for prefix, phase in [("", data), *[(f"stages.{n}.", stage) for n, stage in enumerate(data["stages"])]]:
        visit(phase, prefix, "map", "map")
        for key, kind in (("other_maps", "map"), ("opponents", "bot"), ("allies", "bot")):
            if isinstance(names := phase["session"].get(key), str):
                phase["session"][key] = [names]
            visit(phase["session"], f"{prefix}session.", key, kind)  # type: ignore[arg-type]
    if config.refinement.after is not None:
        visit(data["refinement"], "refinement.", "opponents", "bot")
        for kind_of_match in ("duels", "crowds"):
            visit(data["refinement"][kind_of_match], f"refinement.{kind_of_match}.", "maps", "map")
    if config.judges_humanness:
        visit(data["humanness"], "humanness.", "maps", "map")
    visit(data["validation"], "validation.", "map", "map")
    visit(data["validation"], "validation.", "against", "bot")
    return Config.model_validate(data)


def references(config: Config) -> list[Reference]:
    found: list[Reference] = []

    def note(reference: Reference) -> str:
        found.append(reference)
        return reference.name

    renamed(config, note)
    return found
