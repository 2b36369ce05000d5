"""What every optimiser offers."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol, TypeAlias

__all__ = ["Genome", "Optimiser", "Scores"]

Genome: TypeAlias = dict[str, Any]  # JSON data, with a "kind" and an "id"
Scores: TypeAlias = Mapping[str, float]  # "fitness" is always among them


class Optimiser(Protocol):
    generation: int  # how many have been scored

    def ask(self) -> list[Genome]:
        """The genomes to be scored. They stay the same until `tell`."""

    def tell(self, scores: Sequence[Scores], weights: Mapping[str, float] | None = None) -> None:
        """Their scores, in the same order, and the weights of the terms that make up their fitness."""

    def start_from(self, genomes: Sequence[Genome]) -> None:
        """Begin with these, the best first, in place of random ones. Mutated copies make up any shortfall."""

    def archived(self) -> list[Genome]:
        """The best of earlier generations, if it keeps them."""

    def restore(self, state: dict[str, Any]) -> None: ...

    def state(self) -> dict[str, Any]:
        """After `tell`: the scored genomes under "genomes", and all else that is needed to go on, as JSON data."""
