"""neat-python's genome with a corrected crossover, and its conversion to and from plain data.

As data, a node is [key, bias, activation, aggregation], followed by its response if that is not 1, and a link is [from,
to, weight, enabled]. Inputs have the keys -1, -2, ... and outputs 0, 1, ... Hidden nodes start at FIRST_HIDDEN, so that
adding an output does not renumber them.
"""

import random
from collections.abc import Collection
from dataclasses import dataclass
from itertools import count
from typing import Any

import neat
from neat.attributes import BoolAttribute, FloatAttribute
from neat.genes import DefaultConnectionGene, DefaultNodeGene
from neat.graphs import creates_cycle
from neat.innovation import InnovationTracker

from evolution.optimiser import Genome
from evolution.settings import NeatSettings

KIND = "neat"
FIRST_HIDDEN = 1000
LEAST_SCALE = 0.05  # Added to a weight's size, so that a proportional mutation can move a weight of 0.
DECIMALS = 5  # Weights with this many decimals are fine enough to aim with, and keep generation files small.


@dataclass
class Counter:
    """A replacement for neat-python's `itertools.count`, whose position can be read and saved."""

    next: int

    def __next__(self) -> int:
        self.next += 1
        return self.next - 1


@dataclass
class Closed:
    """What mutation may not link yet, or may no longer change. Training updates it at each stage.

    Attributes:
        inputs: The indices of the inputs that may get no new link.
        outputs: The indices of the outputs that may get no new link.
        links: Further links that may not be added, each as the indices of an input and an output.
        settled: The indices of the outputs whose links are neither added, deleted nor given new weights.
    """

    inputs: Collection[int] = ()
    outputs: Collection[int] = ()
    links: Collection[tuple[int, int]] = ()
    settled: Collection[int] = ()

    def become(self, other: "Closed") -> None:
        """Take on another's contents, so that every optimiser that holds this one enters the new stage."""
        self.inputs = other.inputs
        self.outputs = other.outputs
        self.links = other.links
        self.settled = other.settled

    def forbids(self, source: int, target: int) -> bool:
        """Return whether a link may not be added between the nodes with these keys."""
        place = -1 - source
        return place in self.inputs or target in self.outputs or (place, target) in self.links


class Weight(FloatAttribute):
    """A link's weight, whose mutations can be proportional to its size."""

    def mutate_value(self, value: float, config: Any) -> float:
        """Return the weight perturbed, drawn afresh or unchanged, by the chances in the settings."""
        settings = config.settings
        chance = random.random()
        if chance < settings.mutate_rate:
            scale = abs(value) + LEAST_SCALE if settings.proportional else 1.0
            return float(self.clamp(value + random.gauss(0.0, settings.mutate_power * scale), config))
        if chance < settings.mutate_rate + settings.replace_rate:
            return float(self.init_value(config))
        return value


class LinkGene(DefaultConnectionGene):
    """neat-python's connection gene, with our `Weight` and a faster mutation."""

    _gene_attributes = (Weight("weight"), BoolAttribute("enabled"))

    def mutate(self, config: Any) -> None:
        """Mutate the link as neat-python does, but without its generic loop, which is most of the cost of breeding."""
        weight, enabled = self._gene_attributes
        self.weight: float = weight.mutate_value(self.weight, config)
        if config.settings.toggle_rate or config.settings.neat_python:
            self.enabled: bool = enabled.mutate_value(self.enabled, config)


def _nodes_can_change(settings: NeatSettings) -> bool:
    return bool(settings.bias_deviation or settings.neat_python)


class NodeGene(DefaultNodeGene):
    """neat-python's node gene, with a shortcut for runs in which nodes never change."""

    def mutate(self, config: Any) -> None:
        """Mutate the node, if the settings allow any of its attributes to change."""
        if _nodes_can_change(config.settings):
            super().mutate(config)


def _node(key: int, bias: float, activation: str, aggregation: str, response: float = 1.0) -> Any:
    node = NodeGene(key)
    node.bias = bias
    node.activation = activation
    node.aggregation = aggregation
    node.response = response
    node.time_constant = 1.0
    return node


def _node_data(node: Any) -> list[Any]:
    data = [node.key, node.bias, node.activation, node.aggregation]
    return data if node.response == 1 else [*data, node.response]


def _link(key: tuple[int, int], weight: float, enabled: bool) -> Any:
    link = object.__new__(LinkGene)  # neat-python's constructor only checks and stores the key and the innovation.
    link.key = key
    link.innovation = 0
    link.weight = weight
    link.enabled = enabled
    return link


class NeatGenome(neat.DefaultGenome):
    """neat-python's genome, with our crossover and our limits on new links.

    Crossover matches links by their two ends. A node's key is unique within a run, so the ends serve as NEAT's
    historical marking, in place of innovation numbers.
    """

    nodes: dict[int, Any]
    connections: dict[tuple[int, int], Any]

    @classmethod
    def parse_config(cls, parameters: dict[str, Any]) -> Any:
        """Build neat-python's genome configuration from its parameters, with our gene classes."""
        genes = {"node_gene_type": NodeGene, "connection_gene_type": LinkGene}
        return neat.genome.DefaultGenomeConfig(parameters | genes)

    def configure_new(self, config: Any) -> None:
        """Give this genome random initial nodes and links, leaving out the links that are closed."""
        super().configure_new(config)
        if config.settings.feature_selective:
            for output in config.output_keys:
                if sources := [key for key in config.input_keys if not config.closed.forbids(key, output)]:
                    key = random.choice(sources), output
                    self.connections[key] = _link(key, random.gauss(0.0, config.settings.weight_deviation), True)
        self.connections = {key: link for key, link in self.connections.items() if not config.closed.forbids(*key)}
        self._round()

    def connect_partial_direct(self, config: Any) -> None:
        """Add a random share of all possible links as neat-python does, but without shuffling them all."""
        possible = self.compute_full_connections(config, True)
        for key in random.sample(possible, round(len(possible) * config.connection_fraction)):
            if not config.closed.forbids(*key):
                self.connections[key] = self.create_connection(config, *key, innovation=0)

    def configure_crossover(self, one: Any, other: Any, config: Any) -> None:
        """Make this genome the child of two scored parents.

        This differs from neat-python's crossover in two ways. It does not search for a cycle at each of the fitter
        parent's links, which is slow and cannot find one. And a link that either parent has disabled stays disabled
        with the chance `stay_disabled`, which is 75% in the NEAT paper and 87.5% in neat-python.
        """
        settings = config.settings
        if config.archive and random.random() < settings.archive_rate:
            other = random.choice(config.archive)
        elif random.random() >= settings.crossover_rate:
            other = one
        fitter, weaker = (one, other) if one.fitness >= other.fitness else (other, one)
        blend = random.random() < settings.blend_rate

        def inherit(mine: float, theirs: float) -> float:
            if blend:
                return (mine + theirs) / 2
            return mine if random.random() < 0.5 else theirs

        nodes_are_fixed = not _nodes_can_change(settings)
        for key, node in fitter.nodes.items():
            twin = weaker.nodes.get(key, node)
            bias = inherit(node.bias, twin.bias)
            if nodes_are_fixed and bias == node.bias == 0 and node.response == 1:
                self.nodes[key] = node  # Nothing will change it, so parent and child can share it.
                continue
            child = self.nodes[key] = _node(key, bias, node.activation, node.aggregation, node.response)
            if settings.neat_python:
                for name in ("activation", "aggregation", "response"):
                    setattr(child, name, getattr(random.choice((node, twin)), name))
        for key, link in fitter.connections.items():
            if key not in weaker.connections and settings.mixing and random.random() < settings.mixing:
                continue
            twin = weaker.connections.get(key, link)
            enabled = link.enabled
            if twin is not link and not (link.enabled and twin.enabled):
                enabled = random.random() >= settings.stay_disabled
            self.connections[key] = _link(key, inherit(link.weight, twin.weight), enabled)

        if settings.mixing:
            self._take_links(weaker, fitter, config)

    def _take_links(self, weaker: Any, fitter: Any, config: Any) -> None:
        for key, link in weaker.connections.items():
            if key in fitter.connections or random.random() >= config.settings.mixing:
                continue
            source, target = key
            fits = target in self.nodes and (source < 0 or source in self.nodes)
            if fits and not self._would_loop(key, config):
                self.connections[key] = _link(key, link.weight, link.enabled)

    def mutate(self, config: Any) -> None:
        """Mutate the structure and the weights. neat-python takes rates up to 1, so whole links are handled here."""
        settled = {key: link for key, link in self.connections.items() if key[1] in config.closed.settled}
        for key in settled:  # They are out of the genome while it mutates.
            del self.connections[key]
        for _ in range(int(config.settings.delete_link_rate)):
            self.mutate_delete_connection()
        for _ in range(int(config.settings.add_link_rate)):
            self.mutate_add_connection(config)
        super().mutate(config)
        self.connections |= {key: link for key, link in settled.items() if key[0] < 0 or key[0] in self.nodes}
        self._round()

    def mutate_add_connection(self, config: Any) -> None:
        """Try to add a random link as neat-python does, but only an open one, and only below `max_links`."""
        if 0 < config.settings.max_links <= len(self.connections):
            return
        key = self._draw_open_link(config)
        if key in self.connections:
            if config.check_structural_mutation_surer():
                self.connections[key].enabled = True
        elif not self._would_loop(key, config):
            self.connections[key] = self.create_connection(config, *key, innovation=0)

    def _draw_open_link(self, config: Any) -> tuple[int, int]:
        closed = config.closed
        targets = [key for key in self.nodes if key not in closed.outputs]
        sources = [key for key in config.input_keys if -1 - key not in closed.inputs]
        sources += [key for key in self.nodes if key >= FIRST_HIDDEN]
        while True:
            key = random.choice(sources), random.choice(targets)
            if not closed.forbids(*key):
                return key

    def _would_loop(self, key: tuple[int, int], config: Any) -> bool:
        """Return whether a link would make a loop where none is allowed. A link from an input never can."""
        return bool(key[0] >= 0 and config.feed_forward and creates_cycle(list(self.connections), key))

    def _round(self) -> None:
        """Round to DECIMALS. Scaling by hand is four times as fast as giving `round` a number of digits."""
        scale = 10**DECIMALS
        for node in self.nodes.values():
            if node.bias != 0 or node.response != 1:
                node.bias = round(node.bias * scale) / scale
                node.response = round(node.response * scale) / scale
        for link in self.connections.values():
            link.weight = round(link.weight * scale) / scale

    def distance(self, other: Any, config: Any) -> float:
        """Return the genetic distance to another genome: neat-python's, plus `hidden_coefficient` per unshared node.

        The links are compared here, since neat-python's loops over them would be most of the cost of having species.
        """
        settings = config.settings
        unshared_nodes = len(self.nodes.keys() ^ other.nodes.keys())
        of_nodes = settings.disjoint_coefficient * unshared_nodes
        if _nodes_can_change(settings):
            of_nodes += sum(
                node.distance(other.nodes[key], config) for key, node in self.nodes.items() if key in other.nodes
            )
        shared = 0
        differences = 0.0
        for key, link in self.connections.items():
            if twin := other.connections.get(key):
                shared += 1
                differences += abs(link.weight - twin.weight) + (link.enabled != twin.enabled)
        sizes = len(self.connections), len(other.connections)
        of_links = settings.disjoint_coefficient * (sum(sizes) - 2 * shared) + settings.weight_coefficient * differences
        distance = of_nodes / max(len(self.nodes), len(other.nodes), 1) + of_links / max(*sizes, 1)
        return float(distance + settings.hidden_coefficient * unshared_nodes)

    def to_data(self, recurrent: bool) -> Genome:
        """Return the genome as JSON data."""
        return {
            "kind": KIND,
            "id": self.key,
            "recurrent": recurrent,
            "nodes": [_node_data(node) for node in self.nodes.values()],
            "links": [[*key, link.weight, int(link.enabled)] for key, link in self.connections.items()],
        }

    @classmethod
    def from_data(cls, data: Genome) -> "NeatGenome":
        """Rebuild a genome from what `to_data` returned."""
        genome = cls(data["id"])
        genome.nodes = {node[0]: _node(*node) for node in data["nodes"]}
        genome.connections = {(a, b): _link((a, b), weight, bool(enabled)) for a, b, weight, enabled in data["links"]}
        return genome


def from_neat_python(genome: Any, outputs: int, recurrent: bool) -> Genome:
    """Return any of neat-python's genomes as data. Its hidden nodes, whose keys follow the outputs', get new keys."""
    hidden = sorted(key for key in genome.nodes if key >= outputs)
    new_key = dict(zip(hidden, count(FIRST_HIDDEN)))
    data = NeatGenome.to_data(genome, recurrent)
    for node in data["nodes"]:
        node[0] = new_key.get(node[0], node[0])
    for link in data["links"]:
        link[:2] = [new_key.get(key, key) for key in link[:2]]
    return data


def genome_config(settings: NeatSettings, inputs: int, outputs: int, closed: Closed | None = None) -> Any:
    """Return neat-python's genome configuration for these settings, with the attributes that `NeatGenome` adds."""
    config = NeatGenome.parse_config(settings.genome_parameters(inputs, outputs))
    config.settings = settings
    config.archive = []
    config.closed = closed or Closed()
    config.node_indexer = Counter(FIRST_HIDDEN)
    config.innovation_tracker = InnovationTracker()
    return config
