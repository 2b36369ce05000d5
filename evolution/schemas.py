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
    """The networks inside bots and generations.

    A genome is no file of its own. There are four kinds, and all of them have these fields.
    """

    id: Whole = 0
    """The genome's number, which is unique in its population. A genome in a generation must have one."""
    scores: dict[str, Number] = {}
    """What the genome scored, by name: its `fitness`, and the value of each fitness term."""

    def has_id_and_fitness(self) -> bool:
        return "id" in self.model_fields_set and "fitness" in self.scores


class _GraphGenome(_SavedGenome):
    """A NEAT genome: a network of any shape, as a list of nodes and a list of links.

    Each node has a key. The inputs are -1, -2 and so on, in the order of the sensors' signals. The outputs are 0, 1 and
    so on, in the order of the motors' signals. The hidden nodes start at 1000.
    """

    kind: Literal["neat"]
    """The kind of genome."""
    recurrent: StrictBool
    """Whether links may form loops, which let the network remember earlier ticks."""
    nodes: list[Annotated[tuple[Count, Number, Activation, Aggregation, Number], BeforeValidator(_with_response)]]
    """The output and hidden nodes, each as `[key, bias, activation, aggregation, response]`.

    The response, which multiplies the node's input, is left out when it is 1.
    """
    links: list[tuple[Whole, Count, Number, Literal[0, 1, False, True]]]
    """The links, each as `[from, to, weight, enabled]`."""

    @model_validator(mode="after")
    def _check_node_keys(self) -> Self:
        if len({node[0] for node in self.nodes}) < len(self.nodes):
            raise ValueError("two of its nodes have the same key")
        return self


class _TableGenome(_SavedGenome):
    """A rule table, which gives binary outputs for each state of a few binary inputs."""

    kind: Literal["table"]
    """The kind of genome."""
    genes: list[Literal[0, 1]]
    """A row of output bits for each state of the inputs, all in one list.

    The states count upwards, with the first input as the highest bit.
    """


class _LayersGenome(_SavedGenome):
    """A network of fully connected layers, whose shape is fixed and whose weights evolve."""

    kind: Literal["layers"]
    """The kind of genome."""
    hidden: list[Positive] = []
    """The width of each hidden layer."""
    genes: list[Number]
    """The weights, ordered by layer, then by node, then by source."""


class _DenseGenome(_SavedGenome):
    """A refined network: a NEAT genome, with fully connected layers whose outputs are added to its own."""

    kind: Literal["dense"]
    """The kind of genome."""
    base: _GraphGenome
    """The NEAT genome that refinement started from."""
    hidden: list[Positive] = Field(min_length=1)
    """The width of each hidden layer. These layers use ReLU."""
    weights: StrictStr
    """The weights, as base64 of little-endian 32-bit floats.

    Each layer has its biases, and then its weights by source and node. Last come the direct links, by input and output.
    """


AnyGenome = Annotated[_GraphGenome | _TableGenome | _LayersGenome | _DenseGenome, Field(discriminator="kind")]


class PopulationState(BaseModel):
    """The state that every optimiser with a population saves. The genetic algorithm saves no more."""

    generation: Positive
    """The number of generations that have been scored."""
    next: dict[str, Count]
    """The counters that give out ids: `genome`, and for NEAT also `node` and `species`."""
    genomes: list[AnyGenome] = Field(min_length=2)
    """Every genome of the generation, each with its `id` and its `scores`."""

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
    """One species of a NEAT population."""

    id: Count
    """The species' number."""
    created: Count
    """The generation in which it arose."""
    last_improved: Count
    """The last generation in which its fitness improved."""
    best: list[Number]
    """A list that holds the species' best fitness so far, by which its stagnation is judged."""
    members: list[Whole] = Field(min_length=1)
    """The ids of its genomes. The first one represents the species."""


class NeatState(PopulationState):
    """The state of the optimisers `neat` and `rtneat`."""

    threshold: Annotated[Number, Field(gt=0)]
    """The compatibility distance below which two genomes belong to the same species."""
    species: list[_SavedSpecies] = Field(min_length=1)
    """The species, which between them hold every genome once."""
    archive: list[_GraphGenome]
    """The best genomes of the latest generations, each with the fitness that it earned."""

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
    """The state of the optimiser `nsga2`."""

    parents: list[Whole] = Field(min_length=2)
    """The ids of the genomes that were chosen to breed the next generation."""

    @model_validator(mode="after")
    def _check_parents(self) -> Self:
        if len(set(self.parents) & {genome.id for genome in self.genomes}) < len(self.parents):
            raise ValueError("its parents are not each one of its genomes")
        return self


class SearchHistory(BaseModel):
    """All that a user's optimiser has been told, from which its state can be rebuilt."""

    ancestors: list[AnyGenome]
    """The genomes that the run started from, if it is a branch."""
    scores: list[dict[str, list[Number]]]
    """For each generation so far, a list of every genome's values under the name of each score."""


class CustomState(PopulationState):
    """The state of a user's own optimiser."""

    custom: dict[Literal["state", "history"], Any] = Field(min_length=1, max_length=1)
    """Either `state`, which is what the optimiser's method `state` returned, or else its `history`."""

    @model_validator(mode="after")
    def _check_history(self) -> Self:
        if "history" in self.custom:
            told = SearchHistory.model_validate(self.custom["history"]).scores
            sizes = {len(column) for scores in told for column in scores.values()}
            if len(told) != self.generation or sizes != {len(self.genomes)}:
                raise ValueError("its history does not have the scores of every genome in every generation")
        return self


class _AdamState(BaseModel):
    """The state of Adam, the gradient optimiser, for one network."""

    steps: Annotated[Count, Field(lt=2**31)]
    """The number of gradient steps so far."""
    mean: StrictStr
    """The running mean of each weight's gradient, packed as a dense genome's weights are."""
    variance: StrictStr
    """The running mean of each squared gradient, packed in the same way."""


class PpoState(BaseModel):
    """The state of refinement by PPO, which a refined generation has in place of a population."""

    genomes: list[_DenseGenome] = Field(min_length=1, max_length=1)
    """The one network that is being refined."""
    critic: StrictStr
    """The weights of the critic, which estimates future reward, packed as a dense genome's weights are."""
    adam: tuple[_AdamState, _AdamState]
    """The state of Adam for the genome, and then for the critic."""
    updates: Count
    """The number of updates so far."""
    samples: Count
    """The number of decisions that have been learnt from so far."""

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
