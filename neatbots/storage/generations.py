"""A generation file: every genome with its scores, and all that is needed to go on."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from evolution.optimiser import Genome, Summary
from evolution.registry import summarise
from neatbots.players.layout import Layout
from neatbots.storage.bot_files import Bot, check_network
from neatbots.storage.files import checking, read_json, write_json

FORMAT, VERSION = "neatbots generation", 1

Stats = dict[str, float]


@dataclass(frozen=True)
class Generation:
    """One population's generation. It holds no clock time, host, path or target, so equal runs give equal bytes."""

    generation: int
    layout: Layout
    optimiser: dict[str, Any]  # Only the optimiser reads this. Others ask for the summary.
    stats: Stats
    champion: dict[str, Any]  # This has its genome, its generation and its record against the fixed opponents.
    opponents: dict[str, Any] = field(default_factory=lambda: {"past": [], "payoffs": {}})
    others: tuple["Generation", ...] = ()  # The run's first population carries the rest.

    def populations(self) -> list["Generation"]:
        return [self, *self.others]

    def summary(self) -> Summary:
        return summarise(self.optimiser)

    def ranked(self) -> list[Genome]:
        return self.summary().ranked()

    def parents(self) -> list[Genome]:
        return self.summary().parents

    def best_bot(self, name: str) -> Bot:
        return Bot(name, self.layout.describe(self.ranked()[0]), {"generation": self.generation})


def write_generation(path: Path, saved: Generation) -> None:
    others = {"others": [*map(_as_data, saved.others)]} if saved.others else {}
    write_json(path, FORMAT, VERSION, _as_data(saved) | others)


def _as_data(saved: Generation) -> dict[str, Any]:
    content = {
        name: getattr(saved, name) for name in ("generation", "layout", "optimiser", "stats", "champion", "opponents")
    }
    return content | {"layout": saved.layout.as_data()}


def read_generation(path: Path) -> Generation:
    content = read_json(path, FORMAT, VERSION)
    with checking(path):
        return replace(_from_data(content), others=tuple(map(_from_data, content.get("others", []))))


def _from_data(content: dict[str, Any]) -> Generation:
    # A file from release 0.1.0 has no opponent pool, and keeps its past opponents in NEAT's archive.
    opponents = content.get("opponents") or {"past": content["optimiser"].get("archive", []), "payoffs": {}}
    layout = Layout(content["layout"]["sensors"], content["layout"]["motors"])
    saved = Generation(
        int(content["generation"]), layout, content["optimiser"], dict(content["stats"]), content["champion"], opponents
    )
    for genome in (saved.ranked()[0], saved.champion["genome"]):
        check_network(content["layout"] | {"genome": genome})
    return saved
