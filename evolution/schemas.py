"""The shapes of genomes and of the optimisers' states as they are saved. What is loaded is checked against these."""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, Field, Strict, StrictBool, StrictStr, model_validator

from evolution import dense
from evolution.genome import FIRST_HIDDEN
from evolution.settings import Activation, Aggregation

Number = Annotated[float, Strict(), Field(allow_inf_nan=False)]
Whole = Annotated[int, Strict(), Field(gt=-(2**62), lt=2**62)]
Count = Annotated[int, Strict(), Field(ge=0, lt=2**62)]
Scores = dict[str, Number]


def _with_response(node: Any) -> Any:
    return [*node, 1.0] if isinstance(node, list | tuple) and len(node) == 4 else node


class _Genome(BaseModel):
    id: Whole = 0
    scores: Scores = {}


class _Graph(_Genome):
    kind: Literal["neat"]
    recurrent: StrictBool
    nodes: list[Annotated[tuple[Count, Number, Activation, Aggregation, Number], BeforeValidator(_with_response)]]
    links: list[tuple[Whole, Count, Number, Literal[0, 1, False, True]]]

    @model_validator(mode="after")
    def _each_once(self) -> Self:
        if len({node[0] for node in self.nodes}) < len(self.nodes):
            raise ValueError("two of its nodes have the same key")
        return self


class _Table(_Genome):
    kind: Literal["table"]
    genes: list[Literal[0, 1]]


class _Layers(_Genome):
    kind: Literal["layers"]
    hidden: list[Annotated[Count, Field(ge=1)]] = []
    genes: list[Number]


class _Dense(_Genome):
    kind: Literal["dense"]
    base: _Graph
    hidden: list[Annotated[Count, Field(ge=1)]] = Field(min_length=1)
    weights: StrictStr


AnyGenome = Annotated[_Graph | _Table | _Layers | _Dense, Field(discriminator="kind")]


class State(BaseModel):
    """Every optimiser saves this much."""

    generation: Annotated[Count, Field(ge=1)]
    next: dict[str, Count]
    genomes: list[AnyGenome] = Field(min_length=2)

    @model_validator(mode="after")
    def _genomes_hold(self) -> Self:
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


class _Species(BaseModel):
    id: Count
    created: Count
    last_improved: Count
    best: list[Number]
    members: list[Whole] = Field(min_length=1)


class NeatState(State):
    threshold: Annotated[Number, Field(gt=0)]
    species: list[_Species] = Field(min_length=1)
    archive: list[_Graph]

    @model_validator(mode="after")
    def _species_hold(self) -> Self:
        if sorted(one for species in self.species for one in species.members) != sorted(one.id for one in self.genomes):
            raise ValueError("its species do not have each of its genomes once")
        ids = {species.id for species in self.species}
        # With speciation off, the one species is number 1 and the counter stays there.
        if len(ids) < len(self.species) or max(ids) > self.next.get("species", -1):
            raise ValueError("its species do not each have their own id, up to next.species")
        for genome in (*self.genomes, *self.archive):
            if not isinstance(genome, _Graph) or "fitness" not in genome.scores or "id" not in genome.model_fields_set:
                raise ValueError(f"genome {genome.id} is not a scored NEAT genome with an id")
            if max([FIRST_HIDDEN - 1, *[node[0] for node in genome.nodes]]) >= self.next.get("node", 0):
                raise ValueError(f"genome {genome.id} has a node whose key is not below next.node")
        return self


class Nsga2State(State):
    parents: list[Whole] = Field(min_length=2)

    @model_validator(mode="after")
    def _parents_hold(self) -> Self:
        if len(set(self.parents) & {genome.id for genome in self.genomes}) < len(self.parents):
            raise ValueError("its parents are not each one of its genomes")
        return self


class _Adam(BaseModel):
    steps: Annotated[Count, Field(lt=2**31)]
    mean: StrictStr
    variance: StrictStr


class PpoState(BaseModel):
    genomes: list[_Dense] = Field(min_length=1, max_length=1)
    critic: StrictStr
    adam: tuple[_Adam, _Adam]  # These are the genome's and the critic's.
    updates: Count
    samples: Count

    @model_validator(mode="after")
    def _vectors_fit(self) -> Self:
        for weights, adam in zip((self.genomes[0].weights, self.critic), self.adam):
            count = len(dense.unpack(weights))
            if dense.unpack(adam.variance, count).min(initial=0) < 0:
                raise ValueError("Adam's variance is negative")
            dense.unpack(adam.mean, count)
        if "fitness" not in self.genomes[0].scores:
            raise ValueError("its genome has no fitness")
        return self
