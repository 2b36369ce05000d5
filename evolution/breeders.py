"""How each kind of genome is made and varied, apart from who is chosen to breed. All draw from the global generator."""

import random
from collections.abc import Sequence
from typing import Protocol

from evolution import fixed
from evolution.genome import DECIMALS, FIRST_HIDDEN, Closed, Counter, NeatGenome, genome_config
from evolution.optimiser import Genome
from evolution.settings import GeneticSettings, NeatSettings


class Breeder(Protocol):
    """Makes and varies genomes of one kind."""

    def create(self) -> Genome:
        """Return a random genome."""

    def breed(self, couples: Sequence[tuple[Genome, Genome]], living: Sequence[Genome]) -> list[Genome]:
        """A child for each couple, whose first is the better."""


class NeatBreeder:
    def __init__(self, settings: NeatSettings, inputs: int, outputs: int, closed: Closed | None = None) -> None:
        self._config = genome_config(settings, inputs, outputs, closed)
        self._recurrent = settings.recurrent

    def create(self) -> Genome:
        genome = NeatGenome(0)
        self._config.node_indexer = Counter(FIRST_HIDDEN)
        genome.configure_new(self._config)
        return genome.to_data(self._recurrent)

    def breed(self, couples: Sequence[tuple[Genome, Genome]], living: Sequence[Genome]) -> list[Genome]:
        """A node's key need be unique only among the living, so no counter has to be saved."""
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
    """One-point crossover; then each gene may mutate, a bit by flipping and a weight by a nudge."""

    def __init__(self, kind: str, settings: GeneticSettings, inputs: int, outputs: int) -> None:
        self._settings = settings
        self._bits = kind == fixed.TABLE
        self._shape: Genome = {"kind": kind, "id": 0}
        if not self._bits:
            self._shape["hidden"] = list(settings.hidden)
        self._length = fixed.gene_count(kind, inputs, outputs, settings.hidden)

    def create(self) -> Genome:
        genes = [
            random.getrandbits(1) if self._bits else round(random.gauss(0, self._settings.weight_deviation), DECIMALS)
            for _ in range(self._length)
        ]
        return self._shape | {"genes": genes}

    def breed(self, couples: Sequence[tuple[Genome, Genome]], living: Sequence[Genome]) -> list[Genome]:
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
