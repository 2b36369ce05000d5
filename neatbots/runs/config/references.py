"""Finds and rewrites the names of the maps and bots in a configuration."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from neatbots.runs.config.schema import Config


class Reference(NamedTuple):
    """One mention of a map or a bot in a configuration.

    Attributes:
        place: The dotted key of the mention, such as `session.opponents.0`.
        kind: Whether it names a map or a bot.
        name: The name or path that is given there.
    """

    place: str
    kind: Literal["map", "bot"]
    name: str


def renamed(config: Config, rename: Callable[[Reference], str]) -> Config:
    """Return a copy of the configuration, with each map and bot under the name that `rename` returns for it."""
    data = config.model_dump(mode="json")

    def visit(section: dict[str, Any], prefix: str, key: str, kind: Literal["map", "bot"]) -> None:
        if isinstance(value := section.get(key), list):
            section[key] = [rename(Reference(f"{prefix}{key}.{n}", kind, name)) for n, name in enumerate(value)]
        elif value:
            section[key] = rename(Reference(prefix + key, kind, value))

    listed = [("other_maps", "map"), ("opponents", "bot"), ("allies", "bot")]
    has_duels = any(phase.session.duels for phase in config.phases())
    if has_duels:
        listed.append(("duel_opponents", "bot"))
    for prefix, phase in [("", data), *[(f"stages.{n}.", stage) for n, stage in enumerate(data["stages"])]]:
        visit(phase, prefix, "map", "map")
        for key, kind in listed:
            if isinstance(names := phase["session"].get(key), str):
                phase["session"][key] = [names]
            visit(phase["session"], f"{prefix}session.", key, kind)  # type: ignore[arg-type]
        if has_duels:
            visit(phase["session"], f"{prefix}session.", "duel_map", "map")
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
    """Return every mention of a map or a bot that the run would use."""
    found: list[Reference] = []

    def note(reference: Reference) -> str:
        found.append(reference)
        return reference.name

    renamed(config, note)
    return found
