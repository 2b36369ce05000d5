"""neat-python's reproduction and stagnation, fixed so that they neither crash nor let the population die out."""

import math
from statistics import fmean
from typing import Any

import neat


class Stagnation(neat.DefaultStagnation):
    """neat-python's rule for dropping species that stop improving, with a limit on the number of species.

    Args:
        config: The stagnation settings, as neat-python takes them.
        reporters: neat-python's set of reporters.
        room: The most species that fit in the population, given the least size of a species.
        relative: Whether a species improves by reaching the population's mean fitness, and not by a new record.
    """

    def __init__(self, config: Any, reporters: Any, room: int, relative: bool) -> None:
        super().__init__(config, reporters)
        self._room = room
        self._relative = relative

    def update(self, species_set: Any, generation: int) -> list[tuple[int, Any, bool]]:
        """Return each species' key, the species, and whether to drop it. The worst are dropped if too many remain.

        Each species' history is also cut down to its best fitness, since it would otherwise grow without bound.
        """
        if self._relative:
            _credit_the_better_half(list(species_set.species.values()), generation)
        verdicts = super().update(species_set, generation)  # The verdicts have the worst species first.
        for _, species, _ in verdicts:
            species.fitness_history = [species.fitness if self._relative else max(species.fitness_history)]
        kept = [key for key, _, stagnant in verdicts if not stagnant][-self._room :]
        return [(key, species, key not in kept) for key, species, _ in verdicts]


def _credit_the_better_half(all_species: list[Any], generation: int) -> None:
    """Count each species whose mean fitness reaches the population's as improved, and put records out of reach."""
    overall = fmean(fitness for species in all_species for fitness in species.get_fitnesses())
    for species in all_species:
        species.fitness_history = [math.inf]
        if fmean(species.get_fitnesses()) >= overall:
            species.last_improved = generation


class Reproduction(neat.DefaultReproduction):
    """neat-python's reproduction, fixed so that the species' sizes always add up to the population's."""

    def _adjust_spawn_exact(self, spawn_amounts: list[int], pop_size: int, min_species_size: int) -> list[int]:
        """Make the amounts add up to `pop_size`. neat-python gives up after one pass, even when they could fit."""
        amounts = list(spawn_amounts)
        while sum(amounts) > pop_size:
            amounts[amounts.index(max(amounts))] -= 1
        while sum(amounts) < pop_size:
            amounts[amounts.index(min(amounts))] += 1
        return amounts


class PlannedChild:
    """Stands in for a genome while neat-python's reproduction chooses parents, so that it can be bred later.

    Attributes:
        key: The id that the child will have.
        parents: Its two parents.
    """

    def __init__(self, key: int) -> None:
        self.key = key
        self.parents: tuple[Any, ...] = ()

    def configure_crossover(self, one: Any, other: Any, config: Any) -> None:
        """Note the parents."""
        self.parents = one, other

    def mutate(self, config: Any) -> None:
        """Do nothing yet."""
