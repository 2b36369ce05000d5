"""A plain genetic algorithm, for genomes of any kind: elites survive unchanged, and parents are drawn by fitness."""

import random
from collections.abc import Mapping, Sequence
from itertools import cycle, islice
from typing import Any

from evolution.breeders import Breeder
from evolution.optimiser import Genome, Scores, Summary
from evolution.randomness import own_randomness
from evolution.settings import GeneticSettings

TOURNAMENT_SIZE = 4


class Generational:
    """The base class of optimisers that breed a whole generation at a time with a `Breeder`.

    A subclass chooses the parents, in `_select`.

    Attributes:
        kind: The optimiser's name in configurations and in saved states.
        size: The number of genomes in the population.
        generation: The number of generations that have been scored.
    """

    kind: str

    def __init__(self, breeder: Breeder, size: int, seed: int) -> None:
        self._breeder = breeder
        self.size = size
        self._seed = seed
        self.generation = 0
        self._next_id = 1
        self._genomes: list[Genome] = []
        self._scores: list[dict[str, float]] = []

    def _select(self) -> tuple[list[int], list[tuple[int, int]]]:
        """Return the indices of the genomes that survive unchanged, and of each couple, with the better first."""
        raise NotImplementedError

    def _numbered(self, genomes: Sequence[Genome]) -> list[Genome]:
        first = self._next_id
        self._next_id += len(genomes)
        return [genome | {"id": number} for number, genome in enumerate(genomes, first)]

    def ask(self) -> list[Genome]:
        """Return the genomes to be scored, breeding them first if the last ones have been scored.

        Returns:
            The same genomes in every call until the next `tell`.
        """
        with own_randomness(self._seed, self.generation):
            if not self._genomes:
                self._genomes = self._numbered([self._breeder.create() for _ in range(self.size)])
            elif self._scores:
                old = self._genomes
                kept, couples = self._select()
                children = self._breeder.breed([(old[one], old[other]) for one, other in couples], old)
                self._genomes = [old[place] for place in kept] + self._numbered(children)
                self._scores = []
        return list(self._genomes)

    def start_from(self, genomes: Sequence[Genome]) -> None:
        """Begin with given genomes, instead of random ones. Call it before the first `ask`.

        Args:
            genomes: The genomes, with the best first. If there are too few, mutated copies fill the population.
        """
        given = [_unscored(genome) for genome in genomes[: self.size]]
        couples = [(genome, genome) for genome in islice(cycle(given), self.size - len(given))]
        with own_randomness(self._seed, "start"):
            self._genomes = self._numbered(given + self._breeder.breed(couples, given))

    def tell(self, scores: Sequence[Scores], weights: Mapping[str, float] | None = None) -> None:
        """Record the scores of the genomes that `ask` returned.

        Args:
            scores: Each genome's scores, in the same order. Each has a "fitness", and higher is better.
            weights: The weights of the fitness terms, which this optimiser ignores.

        Raises:
            ValueError: If the number of scores is not the number of genomes.
        """
        self._scores = [dict(score) for _, score in zip(self._genomes, scores, strict=True)]
        self.generation += 1

    def state(self) -> dict[str, Any]:
        """Return all that is needed to continue the search. Call it after `tell`, and before the next `ask`.

        Returns:
            JSON data for `restore`, which includes the scored genomes.
        """
        genomes = [genome | {"scores": score} for genome, score in zip(self._genomes, self._scores, strict=True)]
        return {"kind": self.kind, "generation": self.generation, "next": {"genome": self._next_id}, "genomes": genomes}

    @staticmethod
    def summarise(state: dict[str, Any]) -> Summary:
        """Read the genomes from a saved state.

        Args:
            state: What `state` returned.

        Returns:
            A summary in which all the genomes form one species.
        """
        return Summary(state["genomes"], {1: len(state["genomes"])}, state["genomes"])

    def restore(self, state: dict[str, Any]) -> None:
        """Continue from a saved state.

        Args:
            state: What `state` returned, from an optimiser with the same arguments.
        """
        self.generation = state["generation"]
        self._next_id = state["next"]["genome"]
        self._genomes = list(map(_unscored, state["genomes"]))
        self._scores = [genome["scores"] for genome in state["genomes"]]


def _unscored(genome: Genome) -> Genome:
    return {key: value for key, value in genome.items() if key != "scores"}


class GeneticAlgorithm(Generational):
    """A plain genetic algorithm, which is the optimiser `ga`.

    In each generation the best few genomes survive unchanged, and the rest are replaced by children of parents that are
    drawn by fitness.

    Args:
        settings: The method of selection and the number of elites.
        breeder: Creates and varies the genomes, which may be of any kind.
        size: The number of genomes in the population.
        seed: Decides every random draw.
    """

    kind = "ga"

    def __init__(self, settings: GeneticSettings, breeder: Breeder, size: int, seed: int) -> None:
        super().__init__(breeder, size, seed)
        self._settings = settings

    def _select(self) -> tuple[list[int], list[tuple[int, int]]]:
        fitness = [score["fitness"] for score in self._scores]
        places = range(len(self._scores))
        floor = min(*fitness, 0.0)  # Roulette selection needs shares that are not negative.
        shares = [value - floor + 1e-9 for value in fitness]

        def parent() -> int:
            if self._settings.selection == "roulette":
                return random.choices(places, shares)[0]
            return max(random.choices(places, k=TOURNAMENT_SIZE), key=fitness.__getitem__)

        elites = sorted(places, key=lambda place: -fitness[place])[: min(self._settings.elites, self.size - 1)]
        couples = [(parent(), parent()) for _ in range(self.size - len(elites))]
        return elites, [(a, b) if fitness[a] >= fitness[b] else (b, a) for a, b in couples]
