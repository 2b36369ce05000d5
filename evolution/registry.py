"""The optimisers by name. A new one needs its own module and an entry here, and nothing elsewhere."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from evolution.breeders import Breeder, FlatBreeder, NeatBreeder
from evolution.fixed import LAYERS, TABLE
from evolution.genetic import GeneticAlgorithm
from evolution.genome import KIND, Closed
from evolution.neat_optimiser import NeatOptimiser
from evolution.nsga2 import Behaviour, Nsga2
from evolution.optimiser import Optimiser, Summary
from evolution.rtneat import RealTimeNeat
from evolution.schemas import NeatState, Nsga2State, PpoState, State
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
    behaviour: Behaviour | None = None  # This is given when diversity is to be an objective.
    closed: Closed | None = None

    def breeder(self) -> Breeder:
        if self.genome == KIND:
            return NeatBreeder(self.neat, self.inputs, self.outputs, self.closed)
        return FlatBreeder(self.genome, self.genetic, self.inputs, self.outputs)


@dataclass(frozen=True)
class OptimiserKind:
    build: Callable[[Search], Optimiser]
    summarise: Callable[[dict[str, Any]], Summary]
    genomes: tuple[str, ...] = (KIND,)  # It can evolve these kinds of genome.
    continuous: bool = False  # What it builds is a ContinuousOptimiser.
    multi_objective: bool = False  # Its parents are a front of trade-offs between the fitness terms.
    breeds_with_archive: bool = False
    state_schema: type[State] = State


OPTIMISERS = {
    NeatOptimiser.kind: OptimiserKind(
        lambda search: NeatOptimiser(
            search.neat, search.inputs, search.outputs, search.size, search.seed, search.closed
        ),
        NeatOptimiser.summarise,
        breeds_with_archive=True,
        state_schema=NeatState,
    ),
    RealTimeNeat.kind: OptimiserKind(
        lambda search: RealTimeNeat(
            search.neat, search.inputs, search.outputs, search.size, search.seed, search.closed
        ),
        RealTimeNeat.summarise,
        continuous=True,
        breeds_with_archive=True,
        state_schema=NeatState,
    ),
    Nsga2.kind: OptimiserKind(
        lambda search: Nsga2(search.breeder(), search.size, search.seed, search.behaviour),
        Nsga2.summarise,
        ANY_GENOME,
        multi_objective=True,
        state_schema=Nsga2State,
    ),
    GeneticAlgorithm.kind: OptimiserKind(
        lambda search: GeneticAlgorithm(search.genetic, search.breeder(), search.size, search.seed),
        GeneticAlgorithm.summarise,
        ANY_GENOME,
    ),
}


# A run's last generations may be refined by gradients. No population can choose that, but its state is saved alike.
PPO = "ppo"


def state_schema(kind: str) -> type[BaseModel]:
    return PpoState if kind == PPO else OPTIMISERS[kind].state_schema


def summarise(state: dict[str, Any]) -> Summary:
    """Have a saved state read by the kind of optimiser that wrote it."""
    if state["kind"] == PPO:
        return Summary(state["genomes"], {1: 1}, state["genomes"])
    if state["kind"] not in OPTIMISERS:
        raise ValueError(f"there is no optimiser {state['kind']!r}")
    return OPTIMISERS[state["kind"]].summarise(state)
