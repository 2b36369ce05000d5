"""NSGA-II with (mu + lambda) selection, for genomes of any kind."""

import random
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from evolution import pareto
from evolution.breeders import Breeder
from evolution.genetic import Generational
from evolution.optimiser import Genome, Scores, Summary

# Given genomes and a seed, a row for each: its outputs for a run of random inputs that the seed picks.
Behaviour = Callable[[Sequence[Genome], int], pareto.Points]


class Nsga2(Generational):
    """After the first generation it asks for twice its size. Parents play again beside their children, since scores
    are noisy and a stage may have changed the game."""

    kind = "nsga2"

    def __init__(self, breeder: Breeder, size: int, seed: int, behaviour: Behaviour | None = None) -> None:
        """With `behaviour`, a genome's mean distance from the others' is one more objective."""
        super().__init__(breeder, size, seed)
        self._behaviour = behaviour
        self._parents: list[int] = []  # These are places in the population, with the best first.

    def tell(self, scores: Sequence[Scores], weights: Mapping[str, float] | None = None) -> None:
        super().tell(scores)
        points = pareto.objectives_of(scores, weights or {})
        if self._behaviour:
            from scipy.spatial.distance import pdist, squareform

            distances = squareform(pdist(self._behaviour(self._genomes, self._seed + self.generation)))
            points = np.column_stack([points, np.round(distances.sum(axis=1) / (len(points) - 1), 6)])
        self._parents = pareto.best_first(points)[: self.size]

    def _select(self) -> tuple[list[int], list[tuple[int, int]]]:
        def winner() -> int:
            """Returns the winner of a binary tournament, by its place among the parents."""
            return min(random.randrange(self.size), random.randrange(self.size))

        couples = [sorted((winner(), winner())) for _ in range(self.size)]
        return self._parents, [(self._parents[one], self._parents[other]) for one, other in couples]

    def state(self) -> dict[str, Any]:
        return super().state() | {"parents": [self._genomes[place]["id"] for place in self._parents]}

    @staticmethod
    def summarise(state: dict[str, Any]) -> Summary:
        kept = set(state["parents"])
        return Generational.summarise(state)._replace(parents=[one for one in state["genomes"] if one["id"] in kept])

    def restore(self, state: dict[str, Any]) -> None:
        super().restore(state)
        ids = [genome["id"] for genome in self._genomes]
        self._parents = [ids.index(parent) for parent in state["parents"]]
