"""What every optimiser offers."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol, TypeAlias

__all__ = ["Genome", "Optimiser", "Scores"]

Genome: TypeAlias = dict[str, Any]  # JSON data, with a "kind" and an "id"
Scores: TypeAlias = Mapping[str, float]  # "fitness" is always among them


class Optimiser(Protocol):
    def ask(self) -> list[Genome]:
        """The genomes to be scored. They stay the same until `tell`."""

    def tell(self, scores: Sequence[Scores]) -> None:
        """Their scores, in the same order."""

    def state(self) -> dict[str, Any]:
        """After `tell`: the scored genomes under "genomes", and all else that is needed to go on, as JSON data."""
