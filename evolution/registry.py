"""The optimisers by name. A built-in one has an entry here, and a user's adds itself when its class is defined."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from evolution.breeders import Breeder, FlatBreeder, NeatBreeder
from evolution.fixed import LAYERS, TABLE
from evolution.genetic import Generational, GeneticAlgorithm
from evolution.genome import KIND, Closed
from evolution.neat_optimiser import NeatOptimiser
from evolution.nsga2 import Behaviour, Nsga2
from evolution.optimiser import GenomeOptimiser, Summary
from evolution.rtneat import RealTimeNeat
from evolution.schemas import CustomState, NeatState, Nsga2State, PopulationState, PpoState
from evolution.settings import GeneticSettings, NeatSettings

ANY_GENOME = (KIND, TABLE, LAYERS)


@dataclass(frozen=True)
class Search:
    """Everything that an optimiser may be built from."""

    inputs: int
    outputs: int
    size: int
    seed: int
    genome: str
    neat: NeatSettings
    genetic: GeneticSettings
    behaviour: Behaviour | None = None  # Set when diversity is to be an objective.
    closed: Closed | None = None

    def breeder(self) -> Breeder:
        """Return a breeder for this search's kind of genome."""
        if self.genome == KIND:
            return NeatBreeder(self.neat, self.inputs, self.outputs, self.closed)
        return FlatBreeder(self.genome, self.genetic, self.inputs, self.outputs)


@dataclass(frozen=True, kw_only=True)
class OptimiserTraits:
    """What the configuration, training and the readers of saved generations need to know of an optimiser."""

    summarise: Callable[[dict[str, Any]], Summary] = Generational.summarise
    genomes: tuple[str, ...] = ANY_GENOME  # The kinds of genome that it can evolve.
    continuous: bool = False  # Whether it is a ContinuousOptimiser.
    multi_objective: bool = False  # Whether its parents are a front of trade-offs between the fitness terms.
    breeds_with_archive: bool = False
    state_schema: type[BaseModel] = PopulationState


@dataclass(frozen=True, kw_only=True)
class BuiltInOptimiser(OptimiserTraits):
    """The traits of a built-in optimiser, with the function that creates it."""

    build: Callable[[Search], GenomeOptimiser]


def _neat_entry(kind: type[NeatOptimiser], *, continuous: bool) -> BuiltInOptimiser:
    return BuiltInOptimiser(
        build=lambda search: kind(search.neat, search.inputs, search.outputs, search.size, search.seed, search.closed),
        summarise=kind.summarise,
        genomes=(KIND,),
        continuous=continuous,
        breeds_with_archive=True,
        state_schema=NeatState,
    )


# A value is a BuiltInOptimiser, or a user's subclass of `evolution.Optimiser`.
OPTIMISERS: dict[str, Any] = {
    NeatOptimiser.kind: _neat_entry(NeatOptimiser, continuous=False),
    RealTimeNeat.kind: _neat_entry(RealTimeNeat, continuous=True),
    Nsga2.kind: BuiltInOptimiser(
        build=lambda search: Nsga2(search.breeder(), search.size, search.seed, search.behaviour),
        summarise=Nsga2.summarise,
        multi_objective=True,
        state_schema=Nsga2State,
    ),
    GeneticAlgorithm.kind: BuiltInOptimiser(
        build=lambda search: GeneticAlgorithm(search.genetic, search.breeder(), search.size, search.seed)
    ),
}

# A run's last generations may be refined by gradients. This is not a value of `population.optimiser`, but it names a
# saved state as the optimisers do.
PPO = "ppo"
BUILT_IN_NAMES = (*OPTIMISERS, PPO)


def traits_of(name: str) -> OptimiserTraits:
    """Return an optimiser's traits. An unknown name is taken for a user's, so its run can be read without its code."""
    entry = OPTIMISERS.get(name)
    if isinstance(entry, OptimiserTraits):
        return entry
    if name == PPO:
        return OptimiserTraits(state_schema=PpoState)
    return OptimiserTraits(genomes=entry.genomes if entry else ANY_GENOME, state_schema=CustomState)
