"""Compiles a genome into plain arrays, with the nodes in the order in which they must be evaluated."""

from graphlib import CycleError, TopologicalSorter
from itertools import count, pairwise
from typing import Any, NamedTuple, get_args

import numpy as np

from evolution.dense import DENSE, weights_of
from evolution.fixed import LAYERS, as_graph, check_length
from evolution.genome import FIRST_HIDDEN
from evolution.optimiser import Genome
from evolution.settings import Activation, Aggregation

ACTIVATIONS: tuple[str, ...] = get_args(Activation)
AGGREGATIONS: tuple[str, ...] = get_args(Aggregation)

# Values are numbered inputs first, then outputs, then hidden nodes. A node's links end where the next one's begin.
NODE = np.dtype(
    [
        ("bias", "f8"),
        ("value", "i4"),
        ("links_end", "i4"),
        ("activation", "i4"),
        ("aggregation", "i4"),
        ("response", "f8"),
    ]
)
LINK = np.dtype([("weight", "f8"), ("source", "i8")])


class Network(NamedTuple):
    """A compiled network: the arrays that a kernel needs to evaluate it.

    A network works on a list of values, which has the inputs first, then the outputs, and then the hidden nodes.

    Attributes:
        nodes: A record for each node, in the order of evaluation. It has the node's `bias`, `response`, `activation`
            and `aggregation`, the index of its `value`, and `links_end`, the index after its last link.
        links: A record for each link, grouped by node. It has a `weight`, and the index of its `source` value.
        values: The length of the list of values.
        recurrent: Whether every node reads the values of the previous tick, as in neat-python's recurrent networks.
    """

    nodes: np.ndarray[Any, Any]
    links: np.ndarray[Any, Any]
    values: int
    recurrent: bool


def compile_network(genome: Genome, inputs: int, outputs: int) -> Network:
    """Compile a genome of any kind into arrays. Nodes that no output depends on are left out.

    Args:
        genome: The genome, as JSON data.
        inputs: The number of the network's inputs.
        outputs: The number of its outputs.

    Returns:
        The compiled network.

    Raises:
        ValueError: If the genome is not a network of this size, or has a loop but is not marked as recurrent, or is a
            refined recurrent network.
    """
    if genome["kind"] == LAYERS:
        return _compile_layers(genome, inputs, outputs)
    genome = as_graph(genome, inputs, outputs)
    genes = {node[0]: node for node in genome["nodes"]}
    if sorted(key for key in genes if key < FIRST_HIDDEN) != list(range(outputs)):
        raise ValueError(f"the genome does not have the {outputs} outputs that its motors need")
    sources: dict[int, dict[int, float]] = {key: {} for key in genes}
    for source, target, weight, enabled in genome["links"]:
        if target not in genes or not (source in genes or -inputs <= source < 0):
            raise ValueError(f"the genome links {source} to {target}, and has no such node or sensor")
        if enabled:
            sources[target][source] = weight
    recurrent = bool(genome["recurrent"])
    order = _evaluation_order(sources, outputs, recurrent)
    hidden = [key for key in order if key >= FIRST_HIDDEN]
    value = dict(zip([*range(outputs), *hidden], count(inputs)))
    nodes = []
    links = []
    for key in order:
        if recurrent and not sources[key]:  # neat-python leaves such a node at 0.
            continue
        for source, weight in sources[key].items():
            links.append((weight, -1 - source if source < 0 else value[source]))
        _, bias, activation, aggregation, *response = genes[key]
        functions = ACTIVATIONS.index(activation), AGGREGATIONS.index(aggregation)
        nodes.append((bias, value[key], len(links), *functions, response[0] if response else 1.0))
    return Network(np.array(nodes, NODE), np.array(links, LINK), inputs + len(value), recurrent)


def _evaluation_order(sources: dict[int, dict[int, float]], outputs: int, recurrent: bool) -> list[int]:
    """List the outputs and the nodes that they depend on, each after its sources unless the network is recurrent."""
    used = list(range(outputs))
    waits_for = {}
    for key in used:
        if earlier := [source for source in sources[key] if source >= 0]:
            waits_for[key] = earlier
            used += [source for source in earlier if source not in used]
    if recurrent or not waits_for:
        return used
    # Most nodes read only inputs, and sorting those too would be most of the cost of compiling.
    first = [key for key in used if key not in waits_for]
    try:
        return first + [key for key in TopologicalSorter(waits_for).static_order() if key in waits_for]
    except CycleError:
        raise ValueError("the genome has a loop but is not marked as recurrent") from None


def check_network(genome: Genome, inputs: int, outputs: int) -> None:
    """Raise ValueError unless a genome is a network of this size. A dense genome's layers are not compiled."""
    if genome["kind"] == DENSE:
        weights_of(genome, inputs, outputs)
        genome = genome["base"]
    compile_network(genome, inputs, outputs)


def _compile_layers(genome: Genome, inputs: int, outputs: int) -> Network:
    """Compile a `layers` genome directly. Its genes are already the weights in order, so nothing needs sorting."""
    check_length(genome, inputs, outputs)
    hidden = genome.get("hidden", [])
    ends = np.cumsum([inputs + outputs, *hidden])
    layers = [np.arange(inputs), *map(np.arange, ends[:-1], ends[1:]), np.arange(inputs, inputs + outputs)]
    pairs = list(pairwise(layers))
    nodes = np.zeros(sum(hidden) + outputs, NODE)
    links = np.zeros(len(genome["genes"]), LINK)
    links["weight"] = genome["genes"]
    links["source"] = np.concatenate([np.tile(sources, len(targets)) for sources, targets in pairs])
    nodes["value"] = np.concatenate(layers[1:])
    nodes["response"] = 1.0
    nodes["links_end"] = np.concatenate([np.full(len(targets), len(sources)) for sources, targets in pairs]).cumsum()
    nodes["activation"] = ACTIVATIONS.index("tanh")
    nodes["aggregation"] = AGGREGATIONS.index("sum")
    nodes["activation"][-outputs:] = ACTIVATIONS.index("identity")
    return Network(nodes, links, int(ends[-1]), False)
