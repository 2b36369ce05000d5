"""Generational NEAT, on neat-python, with a state that is plain data and resumes exactly."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from types import SimpleNamespace
from typing import Any

import neat
from neat.reporting import ReporterSet
from neat.species import Species

from evolution.breeding import Reproduction, Stagnation
from evolution.genome import FIRST_HIDDEN, Closed, Counter, NeatGenome, genome_config
from evolution.optimiser import Genome, Scores, Summary
from evolution.randomness import own_randomness
from evolution.settings import NeatSettings

THRESHOLD_STEP = 1.1
THRESHOLD_RANGE = (0.01, 100.0)


class NeatOptimiser:
    kind = "neat"

    def __init__(
        self, settings: NeatSettings, inputs: int, outputs: int, size: int, seed: int, closed: Closed | None = None
    ) -> None:
        self.settings, self.size, self._seed = settings, size, seed
        self.generation = 0  # This many generations have been scored.
        self.archive: list[Any] = []
        self._population: dict[int, Any] = {}
        self._scores: list[dict[str, float]] | None = None
        config = genome_config(settings, inputs, outputs, closed)
        config.archive = self.archive
        self._config = SimpleNamespace(genome_type=NeatGenome, genome_config=config)
        elites = min(settings.elites, size - 1)  # One place is left free, so that something new is always tried.
        reporters = ReporterSet()
        asked: dict[str, Any] = settings.neat_python
        least_size = min(max(elites + 1, int(asked.get("min_species_size", 1))), size)
        rules = SimpleNamespace(
            species_fitness_func=asked.get("species_fitness_func", "max"),
            max_stagnation=settings.stagnation,
            species_elitism=max(int(asked.get("species_elitism", 1)), 1),  # The population must never die out.
        )
        stagnation = Stagnation(rules, reporters, room=size // least_size)
        rules = SimpleNamespace(elitism=elites, survival_threshold=settings.survival, min_species_size=least_size)
        self._reproduction = Reproduction(rules, reporters, stagnation)
        self._reproduction.genome_indexer = Counter(1)
        config.innovation_tracker = self._reproduction.innovation_tracker
        self._species = neat.DefaultSpeciesSet(SimpleNamespace(compatibility_threshold=settings.threshold), reporters)
        self._species.indexer = Counter(1)

    def _own_randomness(self, *purpose: object) -> AbstractContextManager[None]:
        return own_randomness(self._seed, self.generation, *purpose)

    def ask(self) -> list[Genome]:
        self.breed()
        return [self._data(genome) for genome in self._population.values()]

    def breed(self) -> None:
        if not self._population or self._scores is not None:
            with self._own_randomness():
                self._population, self._scores = self._next_population(), None
                self._speciate()
            self._reproduction.ancestors.clear()

    def _next_population(self) -> dict[int, Any]:
        population: dict[int, Any]
        if self._population:
            population = self._reproduction.reproduce(self._config, self._species, self.size, self.generation)
        else:
            population = self._reproduction.create_new(NeatGenome, self._config.genome_config, self.size)
        return population

    def _speciate(self) -> None:
        if self.settings.target_species == 1:  # With one species, measuring the distances would be wasted.
            species = self._species.species.setdefault(1, Species(1, self.generation))
            species.update(next(iter(self._population.values())), dict(self._population))
            self._species.genome_to_species = dict.fromkeys(self._population, 1)
            return
        self._species.speciate(self._config, self._population, self.generation)
        rules, target, count = (
            self._species.species_set_config,
            self.settings.target_species,
            len(self._species.species),
        )
        if target and count != target:
            steered = rules.compatibility_threshold * (THRESHOLD_STEP if count > target else 1 / THRESHOLD_STEP)
            rules.compatibility_threshold = min(max(steered, THRESHOLD_RANGE[0]), THRESHOLD_RANGE[1])

    def start_from(self, genomes: Sequence[Genome]) -> None:
        config = self._config.genome_config
        config.node_indexer = Counter(
            max(FIRST_HIDDEN, *[node[0] + 1 for genome in genomes for node in genome["nodes"]])
        )
        with self._own_randomness("start"):
            for number in range(self.size):
                genome = NeatGenome.from_data(
                    genomes[number % len(genomes)] | {"id": next(self._reproduction.genome_indexer)}
                )
                if number >= len(genomes):
                    genome.mutate(config)
                self._population[genome.key] = genome
            self._speciate()

    def tell(self, scores: Sequence[Scores], weights: Mapping[str, float] | None = None) -> None:
        self._scores = [dict(score) for score in scores]
        for genome, score in zip(self._population.values(), scores, strict=True):
            self._rate(genome, score["fitness"])
        self.generation += 1
        if self.settings.archive_size:
            best = max(self._population.values(), key=lambda genome: genome.fitness)
            entry = NeatGenome.from_data(self._data(best))
            self._rate(entry, best.earned)
            others = [genome for genome in self.archive if genome.key != best.key]
            # The newest always gets in: against opponents that improve, old scores flatter.
            others.sort(key=lambda genome: -genome.fitness)
            self.archive[:] = [entry, *others[: self.settings.archive_size - 1]]

    def _rate(self, genome: Any, fitness: float) -> None:
        genome.earned, genome.fitness = fitness, fitness - self.settings.link_cost * len(genome.connections)

    def archived(self) -> list[Genome]:
        return [self._data(genome) for genome in self.archive]

    def _data(self, genome: Any) -> Genome:
        data: Genome = genome.to_data(self.settings.recurrent)
        return data

    def _counters(self) -> dict[str, Counter]:
        nodes = self._config.genome_config.node_indexer
        return {"genome": self._reproduction.genome_indexer, "node": nodes, "species": self._species.indexer}

    def state(self) -> dict[str, Any]:
        if self._scores is None:
            raise RuntimeError("an optimiser has a state to save only after tell")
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
                    "best": species.fitness_history,
                    "members": list(species.members),  # The first member represents the species.
                }
                for key, species in sorted(self._species.species.items())
            ],
            "archive": [self._data(genome) | {"scores": {"fitness": genome.earned}} for genome in self.archive],
            "genomes": [
                self._data(genome) | {"scores": score} for genome, score in zip(self._population.values(), self._scores)
            ],
        }

    @staticmethod
    def summarise(state: dict[str, Any]) -> Summary:
        sizes = {species["id"]: len(species["members"]) for species in state["species"]}
        return Summary(state["genomes"], sizes, state["genomes"])

    def restore(self, state: dict[str, Any]) -> None:
        def scored(data: Genome) -> Any:
            genome = NeatGenome.from_data(data)
            self._rate(genome, data["scores"]["fitness"])
            return genome

        self.generation = state["generation"]
        for name, counter in self._counters().items():
            counter.next = state["next"][name]
        self._species.species_set_config.compatibility_threshold = state["threshold"]
        self._population = {data["id"]: scored(data) for data in state["genomes"]}
        self._scores = [data["scores"] for data in state["genomes"]]
        self.archive[:] = map(scored, state["archive"])
        self._species.species = {}
        for saved in state["species"]:
            species = self._species.species[saved["id"]] = Species(saved["id"], saved["created"])
            species.last_improved, species.fitness_history = saved["last_improved"], list(saved["best"])
            species.update(
                self._population[saved["members"][0]], {key: self._population[key] for key in saved["members"]}
            )
