"""NSGA-II with (mu + lambda) selection, for genomes of any kind."""

import random
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from evolution import pareto
from evolution.breeders import Breeder
from evolution.genetic import Generational
from evolution.optimiser import Genome, Scores, Summary

# Takes genomes and a seed, and returns a row for each genome: its outputs for random inputs drawn from the seed.
Behaviour = Callable[[Sequence[Genome], int], pareto.Points]


class Nsga2(Generational):
    """The multi-objective optimiser NSGA-II, which is the optimiser `nsga2`.

    It treats each fitness term as an objective of its own, and keeps the genomes that make the best trade-offs between
    them. After the first generation, `ask` returns twice `size` genomes: the parents play again beside their children,
    since scores are noisy and a stage may have changed the game.

    Args:
        breeder: Creates and varies the genomes, which may be of any kind.
        size: The number of parents.
        seed: Decides every random draw.
        behaviour: A function that takes the genomes and a seed, and returns a vector for each genome. A genome's mean
            distance from the others' vectors is then one more objective, which rewards diversity. With None there is no
            such objective.
    """

    kind = "nsga2"

    def __init__(self, breeder: Breeder, size: int, seed: int, behaviour: Behaviour | None = None) -> None:
        super().__init__(breeder, size, seed)
        self._behaviour = behaviour
        self._parents: list[int] = []  # Indices into the population, with the best first.

    def tell(self, scores: Sequence[Scores], weights: Mapping[str, float] | None = None) -> None:
        """Record the scores of the genomes that `ask` returned, and choose the parents among them.

        Args:
            scores: Each genome's scores, in the same order, with a value for every term in `weights`.
            weights: The objectives. A term is maximised if its weight is positive, minimised if it is negative, and
                ignored if it is 0. With None, "fitness" is the only objective.

        Raises:
            ValueError: If the number of scores is not the number of genomes.
        """
        super().tell(scores)
        points = pareto.objectives_of(scores, weights or {})
        if self._behaviour:
            from scipy.spatial.distance import pdist, squareform

            distances = squareform(pdist(self._behaviour(self._genomes, self._seed + self.generation)))
            points = np.column_stack([points, np.round(distances.sum(axis=1) / (len(points) - 1), 6)])
        self._parents = pareto.best_first(points)[: self.size]

    def _select(self) -> tuple[list[int], list[tuple[int, int]]]:
        def winner() -> int:
            """Return the rank among the parents of the winner of a binary tournament."""
            return min(random.randrange(self.size), random.randrange(self.size))

        couples = [sorted((winner(), winner())) for _ in range(self.size)]
        return self._parents, [(self._parents[one], self._parents[other]) for one, other in couples]

    def state(self) -> dict[str, Any]:
        """Return all that is needed to continue the search. Call it after `tell`, and before the next `ask`.

        Returns:
            JSON data for `restore`, which includes the scored genomes and the ids of the parents.
        """
        return super().state() | {"parents": [self._genomes[place]["id"] for place in self._parents]}

    @staticmethod
    def summarise(state: dict[str, Any]) -> Summary:
        """Read the genomes from a saved state.

        Args:
            state: What `state` returned.

        Returns:
            A summary whose `parents` are the genomes that selection kept.
        """
        kept = set(state["parents"])
        return Generational.summarise(state)._replace(parents=[one for one in state["genomes"] if one["id"] in kept])

    def restore(self, state: dict[str, Any]) -> None:
        """Continue from a saved state.

        Args:
            state: What `state` returned, from an optimiser with the same arguments.
        """
        super().restore(state)
        ids = [genome["id"] for genome in self._genomes]
        self._parents = [ids.index(parent) for parent in state["parents"]]
