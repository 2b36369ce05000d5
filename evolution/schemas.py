"""The shapes of genomes and of the optimisers' states as they are saved. What is loaded is checked against these."""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, Field, Strict, StrictBool, StrictStr, model_validator

from evolution import dense
from evolution.genome import FIRST_HIDDEN
from evolution.settings import Activation, Aggregation

Number = Annotated[float, Strict(), Field(allow_inf_nan=False)]
Whole = Annotated[int, Strict(), Field(gt=-(2**62), lt=2**62)]
Count = Annotated[int, Strict(), Field(ge=0, lt=2**62)]
Positive = Annotated[Count, Field(ge=1)]


def _with_response(node: Any) -> Any:
    return [*node, 1.0] if isinstance(node, list | tuple) and len(node) == 4 else node


class _SavedGenome(BaseModel):
    id: Whole = 0
    scores: dict[str, Number] = {}

    def has_id_and_fitness(self) -> bool:
        return "id" in self.model_fields_set and "fitness" in self.scores


class _GraphGenome(_SavedGenome):
    kind: Literal["neat"]
    recurrent: StrictBool
    nodes: list[Annotated[tuple[Count, Number, Activation, Aggregation, Number], BeforeValidator(_with_response)]]
    links: list[tuple[Whole, Count, Number, Literal[0, 1, False, True]]]

    @model_validator(mode="after")
    def _check_node_keys(self) -> Self:
        if len({node[0] for node in self.nodes}) < len(self.nodes):
            raise ValueError("two of its nodes have the same key")
        return self


class _TableGenome(_SavedGenome):
    kind: Literal["table"]
    genes: list[Literal[0, 1]]


class _LayersGenome(_SavedGenome):
    kind: Literal["layers"]
    hidden: list[Positive] = []
    genes: list[Number]


class _DenseGenome(_SavedGenome):
    kind: Literal["dense"]
    base: _GraphGenome
    hidden: list[Positive] = Field(min_length=1)
    weights: StrictStr


AnyGenome = Annotated[_GraphGenome | _TableGenome | _LayersGenome | _DenseGenome, Field(discriminator="kind")]


class PopulationState(BaseModel):
    """Every optimiser saves this much."""

    generation: Positive
    next: dict[str, Count]
    genomes: list[AnyGenome] = Field(min_length=2)

    @model_validator(mode="after")
    def _check_genomes(self) -> Self:
        ids = [genome.id for genome in self.genomes]
        if len(set(ids)) < len(ids) or max(ids) >= self.next.get("genome", 0):
            raise ValueError("its genomes do not each have their own id below next.genome")
        first = self.genomes[0]
        for genome in self.genomes:
            if "id" not in genome.model_fields_set or genome.kind != first.kind:
                raise ValueError("one of its genomes has no id, or is not of the others' kind")
            if "fitness" not in genome.scores or genome.scores.keys() != first.scores.keys():
                raise ValueError(f"genome {genome.id} lacks some of its scores")
        return self


class _SavedSpecies(BaseModel):
    id: Count
    created: Count
    last_improved: Count
    best: list[Number]
    members: list[Whole] = Field(min_length=1)


class NeatState(PopulationState):
    threshold: Annotated[Number, Field(gt=0)]
    species: list[_SavedSpecies] = Field(min_length=1)
    archive: list[_GraphGenome]

    @model_validator(mode="after")
    def _check_species(self) -> Self:
        if sorted(one for species in self.species for one in species.members) != sorted(one.id for one in self.genomes):
            raise ValueError("its species do not have each of its genomes once")
        ids = {species.id for species in self.species}
        # With speciation off, the one species is number 1 and the counter stays there.
        if len(ids) < len(self.species) or max(ids) > self.next.get("species", -1):
            raise ValueError("its species do not each have their own id, up to next.species")
        for genome in (*self.genomes, *self.archive):
            if not (isinstance(genome, _GraphGenome) and genome.has_id_and_fitness()):
                raise ValueError(f"genome {genome.id} is not a scored NEAT genome with an id")
            if max([FIRST_HIDDEN - 1, *[node[0] for node in genome.nodes]]) >= self.next.get("node", 0):
                raise ValueError(f"genome {genome.id} has a node whose key is not below next.node")
        return self


class Nsga2State(PopulationState):
    parents: list[Whole] = Field(min_length=2)

    @model_validator(mode="after")
    def _check_parents(self) -> Self:
        if len(set(self.parents) & {genome.id for genome in self.genomes}) < len(self.parents):
            raise ValueError("its parents are not each one of its genomes")
        return self


class SearchHistory(BaseModel):
    """All that a user's optimiser has been told, from which it can be rebuilt."""

    ancestors: list[AnyGenome]
    scores: list[dict[str, list[Number]]]


class CustomState(PopulationState):
    """The state of a user's optimiser, which has either its own `state` or its `history` under `custom`."""

    custom: dict[Literal["state", "history"], Any] = Field(min_length=1, max_length=1)

    @model_validator(mode="after")
    def _check_history(self) -> Self:
        if "history" in self.custom:
            told = SearchHistory.model_validate(self.custom["history"]).scores
            sizes = {len(column) for scores in told for column in scores.values()}
            if len(told) != self.generation or sizes != {len(self.genomes)}:
                raise ValueError("its history does not have the scores of every genome in every generation")
        return self


class _AdamState(BaseModel):
    steps: Annotated[Count, Field(lt=2**31)]
    mean: StrictStr
    variance: StrictStr


class PpoState(BaseModel):
    genomes: list[_DenseGenome] = Field(min_length=1, max_length=1)
    critic: StrictStr
    adam: tuple[_AdamState, _AdamState]  # These are the genome's and the critic's.
    updates: Count
    samples: Count

    @model_validator(mode="after")
    def _check_vectors(self) -> Self:
        for weights, adam in zip((self.genomes[0].weights, self.critic), self.adam):
            count = len(dense.unpack(weights))
            if dense.unpack(adam.variance, count).min(initial=0) < 0:
                raise ValueError("Adam's variance is negative")
            dense.unpack(adam.mean, count)
        if "fitness" not in self.genomes[0].scores:
            raise ValueError("its genome has no fitness")
        return self
