"""The interface that training needs from an optimiser. Users subclass the simpler `evolution.Optimiser` instead."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Protocol, TypeAlias, runtime_checkable

Genome: TypeAlias = dict[str, Any]
"""A genome as JSON data. It has a "kind" ("neat", "table", "layers" or "dense"), an "id", and the fields of that kind,
which docs/reference/formats.md describes."""
Scores: TypeAlias = Mapping[str, float]
"""One genome's scores by name: always its "fitness", and usually the value of each fitness term."""


class Summary(NamedTuple):
    """What can be read of a scored generation, whichever optimiser saved it.

    Attributes:
        genomes: Every genome, each with its "scores".
        species_sizes: The number of genomes in each species, by the species' id.
        parents: The genomes that selection kept, or all of them if the optimiser chooses only when it next breeds.
    """

    genomes: list[Genome]
    species_sizes: dict[int, int]
    parents: list[Genome]

    def ranked(self) -> list[Genome]:
        """Return the genomes, sorted with the fittest first."""
        return sorted(self.genomes, key=lambda genome: -genome["scores"]["fitness"])


class GenomeOptimiser(Protocol):
    """The protocol that every built-in optimiser follows, and that training calls.

    Training calls `ask` and `tell` in turn, and saves `state` after each generation. To write an optimiser of your own,
    subclass the simpler `Optimiser` instead.

    Attributes:
        generation: The number of generations that have been scored.
    """

    generation: int

    def ask(self) -> list[Genome]:
        """Return the genomes to be scored.

        Returns:
            The same genomes in every call until the next `tell`.
        """

    def tell(self, scores: Sequence[Scores], weights: Mapping[str, float] | None = None) -> None:
        """Record the scores of the genomes that `ask` returned.

        Args:
            scores: Each genome's scores, in the same order.
            weights: The weight of each term in the fitness, which a multi-objective optimiser needs. With None, only
                "fitness" counts.
        """

    def start_from(self, genomes: Sequence[Genome]) -> None:
        """Begin with given genomes, instead of random ones.

        Args:
            genomes: The genomes, with the best first. If there are too few, mutated copies fill the population.
        """

    def restore(self, state: dict[str, Any]) -> None:
        """Continue from a saved state.

        Args:
            state: What `state` returned.
        """

    def state(self) -> dict[str, Any]:
        """Return all that is needed to continue the search. Call it after `tell`.

        Returns:
            JSON data, whose "kind" names the optimiser. Only that optimiser should read the rest.
        """


class ContinuousOptimiser(GenomeOptimiser, Protocol):
    """An optimiser whose population plays one long match, during which its members are replaced one at a time."""

    def replace_worst(self, fitness: Mapping[int, float]) -> tuple[int, Genome]:
        """Replace one member, given the fitness of some by their indices. Return its index and the new genome."""


@runtime_checkable
class GradualBreeder(Protocol):
    """An optimiser that can breed a few genomes at a time, so that matches start while breeding goes on."""

    size: int

    def ask_for(self, places: Sequence[int]) -> list[Genome]:
        """Return the genomes at these indices of what `ask` would return."""

    def breed(self) -> None:
        """Finish breeding the generation."""


@runtime_checkable
class FindsConsensus(Protocol):
    """An optimiser that can cross many scored genomes into one, which is a safer choice than any of them."""

    def consensuses(self) -> list[Genome]:
        """Return such a genome for each species, with the best first. Call it after `tell`."""
