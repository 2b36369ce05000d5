"""A plain genetic algorithm, for genomes of any kind: elites go on unchanged, and parents are drawn by fitness."""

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
    """An optimiser that breeds a whole generation at a time. A subclass chooses the parents, in `_select`."""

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
        """Returns the places of those that go on unchanged, and of the couples that breed, with the better first."""
        raise NotImplementedError

    def _numbered(self, genomes: Sequence[Genome]) -> list[Genome]:
        first = self._next_id
        self._next_id += len(genomes)
        return [genome | {"id": number} for number, genome in enumerate(genomes, first)]

    def ask(self) -> list[Genome]:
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
        given = [_unscored(genome) for genome in genomes[: self.size]]
        couples = [(genome, genome) for genome in islice(cycle(given), self.size - len(given))]
        with own_randomness(self._seed, "start"):
            self._genomes = self._numbered(given + self._breeder.breed(couples, given))

    def tell(self, scores: Sequence[Scores], weights: Mapping[str, float] | None = None) -> None:
        self._scores = [dict(score) for _, score in zip(self._genomes, scores, strict=True)]
        self.generation += 1

    def state(self) -> dict[str, Any]:
        genomes = [genome | {"scores": score} for genome, score in zip(self._genomes, self._scores, strict=True)]
        return {"kind": self.kind, "generation": self.generation, "next": {"genome": self._next_id}, "genomes": genomes}

    @staticmethod
    def summarise(state: dict[str, Any]) -> Summary:
        return Summary(state["genomes"], {1: len(state["genomes"])}, state["genomes"])

    def restore(self, state: dict[str, Any]) -> None:
        self.generation = state["generation"]
        self._next_id = state["next"]["genome"]
        self._genomes = list(map(_unscored, state["genomes"]))
        self._scores = [genome["scores"] for genome in state["genomes"]]


def _unscored(genome: Genome) -> Genome:
    return {key: value for key, value in genome.items() if key != "scores"}


class GeneticAlgorithm(Generational):
    kind = "ga"

    def __init__(self, settings: GeneticSettings, breeder: Breeder, size: int, seed: int) -> None:
        super().__init__(breeder, size, seed)
        self._settings = settings

    def _select(self) -> tuple[list[int], list[tuple[int, int]]]:
        fitness = [score["fitness"] for score in self._scores]
        places = range(len(self._scores))
        floor = min(*fitness, 0.0)  # A roulette wheel has no room for a negative share.
        shares = [value - floor + 1e-9 for value in fitness]

        def parent() -> int:
            if self._settings.selection == "roulette":
                return random.choices(places, shares)[0]
            return max(random.choices(places, k=TOURNAMENT_SIZE), key=fitness.__getitem__)

        elites = sorted(places, key=lambda place: -fitness[place])[: min(self._settings.elites, self.size - 1)]
        couples = [(parent(), parent()) for _ in range(self.size - len(elites))]
        return elites, [(a, b) if fitness[a] >= fitness[b] else (b, a) for a, b in couples]
