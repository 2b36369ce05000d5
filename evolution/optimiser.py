"""What training asks of an optimiser. Users write the narrower `evolution.custom.Optimiser`."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Protocol, TypeAlias, runtime_checkable

Genome: TypeAlias = dict[str, Any]  # A genome is JSON data, with a "kind" and an "id".
Scores: TypeAlias = Mapping[str, float]  # The name "fitness" is always among them.


class Summary(NamedTuple):
    """What an optimiser shows of a scored generation. Each genome has its "scores"."""

    genomes: list[Genome]
    species_sizes: dict[int, int]
    parents: list[Genome]  # These are the genomes that selection kept, or all of them if it has yet to choose.

    def ranked(self) -> list[Genome]:
        """The genomes, with the fittest first."""
        return sorted(self.genomes, key=lambda genome: -genome["scores"]["fitness"])


class GenomeOptimiser(Protocol):
    generation: int  # This many generations have been scored.

    def ask(self) -> list[Genome]:
        """The genomes to be scored. They stay the same until `tell`."""

    def tell(self, scores: Sequence[Scores], weights: Mapping[str, float] | None = None) -> None:
        """Their scores, in the same order, and the weights of the terms that make up their fitness."""

    def start_from(self, genomes: Sequence[Genome]) -> None:
        """Begin with these, the best first, in place of random ones. Mutated copies make up any shortfall."""

    def restore(self, state: dict[str, Any]) -> None: ...

    def state(self) -> dict[str, Any]:
        """After `tell`, all that is needed to go on, as JSON data. Only its "kind" is for others to read."""


class ContinuousOptimiser(GenomeOptimiser, Protocol):
    """An optimiser whose population plays one long match, during which its members are replaced one at a time."""

    def replace_worst(self, fitness: Mapping[int, float]) -> tuple[int, Genome]:
        """Given the fitness of some places in the population, return the place that is freed, and its new genome."""


@runtime_checkable
class SlowBreeder(Protocol):
    """An optimiser whose breeding takes long enough to be worth doing while a generation is saved."""

    def breed(self) -> None:
        """Make the genomes that `ask` will give, unless they are made already."""
