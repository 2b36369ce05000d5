"""Breeders, which create and vary genomes of one kind. Choosing the parents is left to an optimiser.

All of them draw from Python's global random generator, which the caller seeds.
"""

import random
from collections.abc import Sequence
from typing import Protocol

from evolution import fixed
from evolution.genome import DECIMALS, FIRST_HIDDEN, Closed, Counter, NeatGenome, genome_config
from evolution.optimiser import Genome
from evolution.settings import GeneticSettings, NeatSettings


class Breeder(Protocol):
    """An object that creates and varies genomes of one kind, by the run's settings."""

    def create(self) -> Genome:
        """Create a genome for a first generation.

        Returns:
            A random genome, as JSON data. Its "id" is 0.
        """

    def breed(self, couples: Sequence[tuple[Genome, Genome]], living: Sequence[Genome]) -> list[Genome]:
        """Make a child from each couple, by crossover and mutation.

        Args:
            couples: Pairs of parents, each with the better one first. For mutation alone, pair a genome with itself.
            living: Every genome in the population, so that a new node gets a key that none of them uses.

        Returns:
            One child for each couple, in order. Each has the "id" 0.
        """


class NeatBreeder:
    """A `Breeder` of NEAT genomes, for optimisers that choose their own parents."""

    def __init__(self, settings: NeatSettings, inputs: int, outputs: int, closed: Closed | None = None) -> None:
        self._config = genome_config(settings, inputs, outputs, closed)
        self._recurrent = settings.recurrent

    def create(self) -> Genome:
        """Return a random NEAT genome."""
        genome = NeatGenome(0)
        self._config.node_indexer = Counter(FIRST_HIDDEN)
        genome.configure_new(self._config)
        return genome.to_data(self._recurrent)

    def breed(self, couples: Sequence[tuple[Genome, Genome]], living: Sequence[Genome]) -> list[Genome]:
        """Return a child of each couple, whose first parent is the better one.

        A new node's key need only be unique among the living, so no counter has to be saved between generations.
        """
        keys = [node[0] + 1 for genome in living for node in genome["nodes"]]
        self._config.node_indexer = Counter(max(FIRST_HIDDEN, *keys))
        children = []
        self._config.innovation_tracker.reset_generation()
        for couple in couples:
            better, other = map(NeatGenome.from_data, couple)
            better.fitness = 1.0
            other.fitness = 0.0
            child = NeatGenome(0)
            child.configure_crossover(better, other, self._config)
            child.mutate(self._config)
            children.append(child.to_data(self._recurrent))
        return children


class FlatBreeder:
    """A `Breeder` of the genomes that are a flat list of genes: rule tables and fixed layers."""

    def __init__(self, kind: str, settings: GeneticSettings, inputs: int, outputs: int) -> None:
        self._settings = settings
        self._bits = kind == fixed.TABLE
        self._shape: Genome = {"kind": kind, "id": 0}
        if not self._bits:
            self._shape["hidden"] = list(settings.hidden)
        self._length = fixed.gene_count(kind, inputs, outputs, settings.hidden)

    def create(self) -> Genome:
        """Return a genome of random bits or weights."""
        genes = [
            random.getrandbits(1) if self._bits else round(random.gauss(0, self._settings.weight_deviation), DECIMALS)
            for _ in range(self._length)
        ]
        return self._shape | {"genes": genes}

    def breed(self, couples: Sequence[tuple[Genome, Genome]], living: Sequence[Genome]) -> list[Genome]:
        """Return a child of each couple, by one-point crossover and then by flipping bits or perturbing weights."""
        children = []
        for couple in couples:
            genes = couple[0]["genes"]
            if random.random() < self._settings.crossover_rate:
                head, tail = random.sample(couple, 2)
                cut = random.randint(1, max(self._length - 1, 1))
                genes = head["genes"][:cut] + tail["genes"][cut:]
            children.append(self._shape | {"genes": list(map(self._mutated, genes))})
        return children

    def _mutated(self, gene: float) -> float:
        if random.random() >= self._settings.mutate_rate:
            return gene
        return 1 - gene if self._bits else round(random.gauss(gene, self._settings.mutate_power), DECIMALS)
