"""neat-python's reproduction and stagnation, mended so that they neither raise nor let the population die out."""

from typing import Any

import neat


class Stagnation(neat.DefaultStagnation):
    def __init__(self, config: Any, reporters: Any, room: int) -> None:
        """`room` is how many species can each have their least size."""
        super().__init__(config, reporters)
        self._room = room

    def update(self, species_set: Any, generation: int) -> list[tuple[int, Any, bool]]:
        verdicts = super().update(species_set, generation)  # The verdicts have the worst species first.
        for _, species, _ in verdicts:
            species.fitness_history = [max(species.fitness_history)]
        kept = [key for key, _, stagnant in verdicts if not stagnant][-self._room :]
        return [(key, species, key not in kept) for key, species, _ in verdicts]


class Reproduction(neat.DefaultReproduction):
    def _adjust_spawn_exact(self, spawn_amounts: list[int], pop_size: int, min_species_size: int) -> list[int]:
        """neat-python gives up after one pass over the species, even when the amounts can be made to fit."""
        amounts = list(spawn_amounts)
        while sum(amounts) > pop_size:
            amounts[amounts.index(max(amounts))] -= 1
        while sum(amounts) < pop_size:
            amounts[amounts.index(min(amounts))] += 1
        return amounts
