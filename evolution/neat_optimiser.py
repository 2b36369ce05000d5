"""Generational NEAT, built on neat-python, with a state that is plain data and resumes exactly."""

import math
import random
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from copy import copy
from types import SimpleNamespace
from typing import Any

import neat
from neat.reporting import BaseReporter, ReporterSet
from neat.species import Species

from evolution.breeding import PlannedChild, Reproduction, Stagnation
from evolution.consensus import consensus_of
from evolution.genome import FIRST_HIDDEN, Closed, Counter, NeatGenome, genome_config
from evolution.optimiser import Genome, Scores, Summary
from evolution.randomness import own_randomness
from evolution.settings import NeatSettings

THRESHOLD_STEP = 1.1
THRESHOLD_RANGE = (0.01, 100.0)


class NeatOptimiser:
    """NeuroEvolution of Augmenting Topologies (NEAT), which is the optimiser `neat`.

    It evolves both the weights and the structure of networks, and breeds a whole population from each scored one. Call
    `ask` and `tell` in turn. docs/explanation/neat.md explains how it works.

    Args:
        settings: The rules of mutation, crossover, selection and species.
        inputs: The number of a network's inputs.
        outputs: The number of its outputs.
        size: The number of genomes in the population.
        seed: Decides every random draw.
        closed: The inputs and outputs that may not get new links yet, or None if all may.

    Attributes:
        kind: The optimiser's name in configurations and in saved states.
        settings: The settings that it was given.
        size: The number of genomes in the population.
        generation: The number of generations that have been scored.
        archive: The best genomes of past generations, as neat-python's objects. It stays empty unless
            `settings.archive_size` is set.
    """

    kind = "neat"

    def __init__(
        self, settings: NeatSettings, inputs: int, outputs: int, size: int, seed: int, closed: Closed | None = None
    ) -> None:
        self.settings = settings
        self.size = size
        self._seed = seed
        self.generation = 0
        self.archive: list[Any] = []
        self._population: dict[int, Any] = {}
        self._is_speciated = True
        # The rest describe the population that is being bred: each place's key, and the data that has been asked for.
        self._keys: list[int] = []
        self._asked: dict[int, Genome] = {}
        self._first_child_seed = self._first_new_node = 0
        self._scores: list[dict[str, float]] | None = None
        config = genome_config(settings, inputs, outputs, closed)
        config.archive = self.archive
        self._config = SimpleNamespace(genome_type=NeatGenome, genome_config=config, pop_size=size)
        elites = min(settings.elites, size - 1)  # One place is left free, so that something new is always tried.
        reporters = ReporterSet()
        asked: dict[str, Any] = settings.neat_python
        least_size = min(max(elites + 1, int(asked.get("min_species_size", 1))), size)
        rules = SimpleNamespace(
            species_fitness_func=asked.get("species_fitness_func", "max"),
            max_stagnation=settings.stagnation,
            species_elitism=max(int(asked.get("species_elitism", 1)), 1),  # The population must never die out.
        )
        stagnation = Stagnation(rules, reporters, size // least_size, settings.species_progress == "relative")
        rules = SimpleNamespace(elitism=elites, survival_threshold=settings.survival, min_species_size=least_size)
        self._reproduction = Reproduction(rules, reporters, stagnation)
        self._reproduction.genome_indexer = Counter(1)
        config.innovation_tracker = self._reproduction.innovation_tracker
        self._species = neat.DefaultSpeciesSet(SimpleNamespace(compatibility_threshold=settings.threshold), reporters)
        self._species.indexer = Counter(1)

    def _own_randomness(self, *purpose: object) -> AbstractContextManager[None]:
        return own_randomness(self._seed, self.generation, *purpose)

    def ask(self) -> list[Genome]:
        """Return the genomes to be scored, breeding them first if the last ones have been scored.

        Returns:
            The same genomes, as JSON data, in every call until the next `tell`.
        """
        self.breed()
        return [self._data(genome) for genome in self._population.values()]

    def ask_for(self, places: Sequence[int]) -> list[Genome]:
        """Return some of the genomes that `ask` would, and breed only those, so that they can start to play sooner.

        The order of the calls changes no genome. The genomes go into the next `state`, so do not alter them.

        Args:
            places: Their indices in the list that `ask` returns.

        Returns:
            The genomes, as JSON data.
        """
        self._choose_parents()
        self._give_birth(places)
        for place in places:
            if place not in self._asked:
                self._asked[place] = self._data(self._population[self._keys[place]])
        return [self._asked[place] for place in places]

    def breed(self) -> None:
        """Make the genomes that the next `ask` will return, unless they have been made already."""
        self._choose_parents()
        if not self._is_speciated:
            self._give_birth(range(self.size))
            self._speciate()
            self._is_speciated = True

    def _choose_parents(self) -> None:
        """Begin the next population, unless that is done. Its children are only planned as yet."""
        if self._population and self._scores is None:
            return
        with self._own_randomness():
            self._population = self._next_population()
            self._first_child_seed = random.getrandbits(63)
        self._reproduction.ancestors.clear()
        self._scores = None
        self._keys = list(self._population)
        self._asked = {}
        self._is_speciated = False
        # Each place has a key set aside for a new node, so that no key depends on the order of the births.
        nodes = self._config.genome_config.node_indexer
        self._first_new_node = nodes.next
        nodes.next += self.size

    def _next_population(self) -> dict[int, Any]:
        if not self._population:
            return self._reproduction.create_new(NeatGenome, self._config.genome_config, self.size)
        planning = SimpleNamespace(**vars(self._config) | {"genome_type": PlannedChild})
        return self._reproduction.reproduce(planning, self._species, self.size, self.generation)

    def _give_birth(self, places: Iterable[int]) -> None:
        """Breed the planned children among these places, each from a seed of its own."""
        config = self._config.genome_config
        nodes = config.node_indexer
        next_node = nodes.next
        with self._own_randomness():
            for place in places:
                planned = self._population[self._keys[place]]
                if isinstance(planned, PlannedChild):
                    random.seed(self._first_child_seed + place)
                    nodes.next = self._first_new_node + place
                    child = self._population[planned.key] = NeatGenome(planned.key)
                    one, other = planned.parents
                    child.configure_crossover(one, other, config)
                    child.mutate(config)
        nodes.next = next_node

    def _speciate(self) -> None:
        if self.settings.target_species == 1:  # With one species, measuring the distances would be wasted.
            species = self._species.species.setdefault(1, Species(1, self.generation))
            species.update(next(iter(self._population.values())), dict(self._population))
            self._species.genome_to_species = dict.fromkeys(self._population, 1)
            return
        self._species.speciate(self._config, self._population, self.generation)
        rules = self._species.species_set_config
        target = self.settings.target_species
        count = len(self._species.species)
        if target and count != target:
            steered = rules.compatibility_threshold * (THRESHOLD_STEP if count > target else 1 / THRESHOLD_STEP)
            rules.compatibility_threshold = min(max(steered, THRESHOLD_RANGE[0]), THRESHOLD_RANGE[1])

    def start_from(self, genomes: Sequence[Genome]) -> None:
        """Begin with given genomes, instead of random ones. Call it before the first `ask`.

        Args:
            genomes: NEAT genomes, with the best first. If there are too few, mutated copies fill the population.
        """
        config = self._config.genome_config
        last_node = max(node[0] for genome in genomes for node in genome["nodes"])
        config.node_indexer = Counter(max(FIRST_HIDDEN, last_node + 1))
        with self._own_randomness("start"):
            for number in range(self.size):
                key = next(self._reproduction.genome_indexer)
                genome = NeatGenome.from_data(genomes[number % len(genomes)] | {"id": key})
                if number >= len(genomes):
                    genome.mutate(config)
                self._population[genome.key] = genome
            self._keys = list(self._population)
            self._speciate()

    def tell(self, scores: Sequence[Scores], weights: Mapping[str, float] | None = None) -> None:
        """Record the scores of the genomes that `ask` returned, and add the best genome to the archive.

        Args:
            scores: Each genome's scores, in the same order. Each has a "fitness", and higher is better.
            weights: The weights of the fitness terms, which this optimiser ignores.

        Raises:
            ValueError: If the number of scores is not the number of genomes.
        """
        if not self._is_speciated:
            self.breed()
        self._scores = [dict(score) for score in scores]
        for genome, score in zip(self._population.values(), scores, strict=True):
            self._rate(genome, score["fitness"])
        self.generation += 1
        if self.settings.archive_size:
            best = max(self._population.values(), key=lambda genome: genome.fitness)
            entry = self._scored(self._data(best) | {"scores": {"fitness": best.earned}})
            others = [genome for genome in self.archive if genome.key != best.key]
            # The newest always gets in, since old scores were won against weaker opponents and look too good.
            others.sort(key=lambda genome: -genome.fitness)
            self.archive[:] = [entry, *others[: self.settings.archive_size - 1]]

    def consensuses(self) -> list[Genome]:
        """Cross the parents of each species into one genome, which has their common links with the mean weights.

        Call it after `tell`. The parents are the best share of a species, as `settings.survival` gives it.

        Returns:
            A genome for each species, as JSON data, with the species of the fittest parents first.
        """
        families = []
        for species in self._species.species.values():
            members = sorted(species.members.values(), key=lambda genome: -genome.fitness)
            families.append(members[: math.ceil(self.settings.survival * len(members))])
        families.sort(key=lambda parents: -sum(genome.fitness for genome in parents) / len(parents))
        data = {genome["id"]: genome for genome in self.state()["genomes"]}
        return [consensus_of([data[genome.key] for genome in parents]) for parents in families]

    def _rate(self, genome: Any, fitness: float) -> None:
        genome.earned = fitness
        genome.fitness = fitness - self.settings.link_cost * len(genome.connections)

    def _scored(self, data: Genome) -> Any:
        genome = NeatGenome.from_data(data)
        self._rate(genome, data["scores"]["fitness"])
        return genome

    def _data(self, genome: Any) -> Genome:
        return genome.to_data(self.settings.recurrent)

    def _counters(self) -> dict[str, Counter]:
        nodes = self._config.genome_config.node_indexer
        return {"genome": self._reproduction.genome_indexer, "node": nodes, "species": self._species.indexer}

    def state(self) -> dict[str, Any]:
        """Return all that is needed to continue the search.

        Returns:
            JSON data for `restore`, which includes the scored genomes, the species and the archive.

        Raises:
            RuntimeError: If the present genomes have not been scored. Call it after `tell`, and before the next `ask`.
        """
        if self._scores is None:
            raise RuntimeError("an optimiser has a state to save only after tell")
        genomes = [self._asked.get(place) or self._data(one) for place, one in enumerate(self._population.values())]
        return {
            "kind": self.kind,
            "generation": self.generation,
            "next": {name: counter.next for name, counter in self._counters().items()},
            "threshold": self._species.species_set_config.compatibility_threshold,
            "species": [
                {
                    "id": key,
                    "created": species.created,
                    "last_improved": species.last_improved,
                    "best": list(species.fitness_history),  # Copied, since breeding appends to the original.
                    "members": list(species.members),  # The first member represents the species.
                }
                for key, species in sorted(self._species.species.items())
            ],
            "archive": [self._data(genome) | {"scores": {"fitness": genome.earned}} for genome in self.archive],
            "genomes": [genome | {"scores": score} for genome, score in zip(genomes, self._scores)],
        }

    @staticmethod
    def summarise(state: dict[str, Any]) -> Summary:
        """Read the genomes and the sizes of the species from a saved state.

        Args:
            state: What `state` returned.

        Returns:
            The summary of that generation.
        """
        sizes = {species["id"]: len(species["members"]) for species in state["species"]}
        return Summary(state["genomes"], sizes, state["genomes"])

    def restore(self, state: dict[str, Any]) -> None:
        """Continue from a saved state, exactly as the optimiser that saved it would have.

        Args:
            state: What `state` returned, from an optimiser with the same arguments.
        """
        self.generation = state["generation"]
        for name, counter in self._counters().items():
            counter.next = state["next"][name]
        self._species.species_set_config.compatibility_threshold = state["threshold"]
        self._population = {data["id"]: self._scored(data) for data in state["genomes"]}
        self._asked = {}
        self._is_speciated = True
        self._scores = [data["scores"] for data in state["genomes"]]
        self.archive[:] = map(self._scored, state["archive"])
        self._species.species = {}
        for saved in state["species"]:
            species = Species(saved["id"], saved["created"])
            species.last_improved = saved["last_improved"]
            species.fitness_history = list(saved["best"])
            members = {key: self._population[key] for key in saved["members"]}
            species.update(members[saved["members"][0]], members)
            self._species.species[species.key] = species
            self._species.genome_to_species.update(dict.fromkeys(members, species.key))

    def call_reporters(self, reporters: Sequence[BaseReporter], state: dict[str, Any]) -> None:
        """Call neat-python's reporters for one generation, from `post_evaluate` to `end_generation`.

        The calls come from a copy of this optimiser, which breeds in just the same way. So a reporter cannot change the
        run, whatever it does to the genomes, the species or the random generator.

        Args:
            reporters: neat-python's reporters, such as its `StdOutReporter`.
            state: What `state` returned for the generation.
        """
        config = self._config.genome_config
        closed = copy(config.closed)
        twin = type(self)(self.settings, config.num_inputs, config.num_outputs, self.size, self._seed, closed)
        twin.restore(state)
        attached = twin._species.reporters
        attached.reporters.extend(reporters)
        best = max(twin._population.values(), key=lambda genome: genome.fitness)
        attached.post_evaluate(twin._config, twin._population, twin._species, best)
        twin.breed()
        attached.end_generation(twin._config, twin._population, twin._species)
