"""A generation file: every genome with its scores, and all that is needed to go on."""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from evolution.optimiser import Genome
from neatbots.players.layout import Layout
from neatbots.storage.bot_files import Bot, check_network
from neatbots.storage.files import checking, read_json, write_json

FORMAT, VERSION = "neatbots generation", 1

Stats = dict[str, float]


@dataclass(frozen=True)
class Generation:
    """Holds no clock time, host, path or target, so that equal runs give equal bytes."""

    generation: int
    layout: Layout
    optimiser: dict[str, Any]
    stats: Stats
    champion: dict[str, Any]  # its genome, its generation and its record against the fixed opponents

    def ranked(self) -> list[Genome]:
        return sorted(self.optimiser["genomes"], key=lambda genome: -genome["scores"]["fitness"])

    def parents(self) -> list[Genome]:
        """Those that NSGA-II kept. Under another optimiser, all."""
        kept = self.optimiser.get("parents")
        return [genome for genome in self.optimiser["genomes"] if kept is None or genome["id"] in kept]

    def best_bot(self, name: str) -> Bot:
        return Bot(name, self.layout.describe(self.ranked()[0]), {"generation": self.generation})


def write_generation(path: Path, saved: Generation) -> None:
    layout = saved.layout.as_data()
    write_json(
        path, FORMAT, VERSION, {field.name: getattr(saved, field.name) for field in fields(saved)} | {"layout": layout}
    )


def read_generation(path: Path) -> Generation:
    content = read_json(path, FORMAT, VERSION)
    with checking(path):
        layout = Layout(content["layout"]["sensors"], content["layout"]["motors"])
        saved = Generation(
            int(content["generation"]), layout, content["optimiser"], dict(content["stats"]), content["champion"]
        )
        for genome in (saved.ranked()[0], saved.champion["genome"]):
            check_network(content["layout"] | {"genome": genome})
    return saved
