"""Real-time NEAT (rtNEAT), in which the population keeps playing while its worst members are replaced one at a time."""

import math
import random
from collections.abc import Mapping
from typing import Any

from evolution.genome import NeatGenome
from evolution.neat_optimiser import NeatOptimiser
from evolution.optimiser import Genome


class RealTimeNeat(NeatOptimiser):
    """Real-time NEAT, which is the optimiser `rtneat`.

    Instead of breeding a whole generation, it replaces one genome at a time during a match. Between `ask` and `tell`,
    call `replace_worst` as often as you like; `ask` itself returns the living population and breeds nothing. The
    attributes and the other methods are those of `NeatOptimiser`.

    Args:
        settings: The rules of mutation, crossover, selection and species.
        inputs: The number of a network's inputs.
        outputs: The number of its outputs.
        size: The number of genomes in the population.
        seed: Decides every random draw.
        closed: The inputs and outputs that may not get new links yet, or None if all may.
    """

    kind = "rtneat"

    def _next_population(self) -> dict[int, Any]:
        return self._population or super()._next_population()

    def replace_worst(self, fitness: Mapping[int, float]) -> tuple[int, Genome]:
        """Replace the worst genome by a child of two good ones from one species.

        Args:
            fitness: The fitness of the genomes that have played long enough to be judged, by their index in the
                population. Only these can be removed or become parents.

        Returns:
            The index of the genome that was removed, and the child that takes its place.
        """
        members = list(self._population.values())
        for place, value in fitness.items():
            self._rate(members[place], value)
        fitness = {place: members[place].fitness for place in fitness}
        floor = min(fitness.values())

        def shared(place: int) -> float:
            """Return the fitness divided by the size of the species, which protects a small species."""
            return (fitness[place] - floor) / len(self._species.get_species(members[place].key).members)

        worst = min(fitness, key=lambda place: (shared(place), fitness[place]))
        families: dict[int, list[Any]] = {}
        for place in sorted(fitness.keys() - {worst} or {worst}):
            families.setdefault(self._species.get_species_id(members[place].key), []).append(members[place])
        child = NeatGenome(next(self._reproduction.genome_indexer))
        members[worst] = child
        with self._own_randomness(child.key):
            means = [sum(genome.fitness - floor for genome in one) / len(one) + 1e-9 for one in families.values()]
            family = sorted(random.choices(list(families.values()), means)[0], key=lambda genome: -genome.fitness)
            parents = family[: math.ceil(self.settings.survival * len(family))]
            child.configure_crossover(random.choice(parents), random.choice(parents), self._config.genome_config)
            child.mutate(self._config.genome_config)
        self._population = {genome.key: genome for genome in members}
        self._keys = list(self._population)
        self._asked.pop(worst, None)
        self._speciate()
        return worst, self._data(child)

    def _speciate(self) -> None:
        """Drop species with no living member, and then speciate. neat-python would give them an unrelated genome."""
        living = self._species.species
        for key in [key for key, species in living.items() if not species.members.keys() & self._population.keys()]:
            del living[key]
        super()._speciate()
        self._reproduction.innovation_tracker.reset_generation()
