"""Genomes of a fixed shape, each a flat list of `genes`, and their conversion to NEAT genomes.

A `table` has a row of output bits for each state of its binary inputs. The states count upwards, with the first input
as the highest bit. `layers` has the weights of fully connected layers, node by node, and `hidden` gives their widths.
"""

from collections.abc import Sequence
from itertools import count, islice, pairwise, product
from typing import Any

from evolution import dense
from evolution.genome import FIRST_HIDDEN, KIND
from evolution.optimiser import Genome

TABLE, LAYERS = "table", "layers"
MOST_TABLE_INPUTS = 8


def gene_count(kind: str, inputs: int, outputs: int, hidden: Sequence[int]) -> int:
    """Return the number of genes in a `table` or `layers` genome. Raise ValueError if a table has too many inputs."""
    if kind == LAYERS:
        return sum(one * other for one, other in pairwise([inputs, *hidden, outputs]))
    if inputs > MOST_TABLE_INPUTS:
        raise ValueError(f"a rule table takes at most {MOST_TABLE_INPUTS} sensor signals, not {inputs}")
    return int(2**inputs * outputs)


def check_length(genome: Genome, inputs: int, outputs: int) -> None:
    """Raise ValueError unless a `table` or `layers` genome has the right number of genes for this network."""
    wanted = gene_count(genome["kind"], inputs, outputs, genome.get("hidden", []))
    if len(genome["genes"]) != wanted:
        raise ValueError(f"the genome does not have the {wanted} genes that its sensors and motors need")


def as_graph(genome: Genome, inputs: int, outputs: int) -> Genome:
    """Return a genome of any kind as a NEAT genome with the same outputs. Raises ValueError if its size is wrong."""
    if genome["kind"] == KIND:
        return genome
    if genome["kind"] == dense.DENSE:
        return _dense_as_graph(genome, inputs, outputs)
    if genome["kind"] not in (TABLE, LAYERS):
        raise ValueError(f"a genome of the kind {genome['kind']!r} is not a network")
    check_length(genome, inputs, outputs)
    hidden = genome.get("hidden", [])
    genes = iter(genome["genes"])
    if genome["kind"] == TABLE:
        # A hidden node for each row is 1 in that row's state, and 0 in every other.
        states = list(product((0, 1), repeat=inputs))
        rows = [list(islice(genes, outputs)) for _ in states]
        weights: list[Any] = [[[2 * bit - 1 for bit in state] for state in states], [*zip(*rows)]]
        graph = layered(weights, [[1 - sum(state) for state in states], [0] * outputs], ["relu", "identity"])
    else:
        widths = [inputs, *hidden, outputs]
        weights = [[list(islice(genes, one)) for _ in range(other)] for one, other in pairwise(widths)]
        graph = layered(weights, [[0] * width for width in widths[1:]], ["tanh"] * len(hidden) + ["identity"])
    return graph | {"id": genome.get("id", 0)}


def _dense_as_graph(genome: Genome, inputs: int, outputs: int) -> Genome:
    """Convert a dense genome. Its base's nodes become hidden nodes, and feed the outputs with a weight of 1."""
    if genome["base"]["recurrent"]:
        raise ValueError(
            "a refined recurrent network cannot become a NEAT genome, in which each layer would lag a tick"
        )
    parts = dense.split(dense.weights_of(genome, inputs, outputs), dense.widths_of(genome, inputs, outputs))
    activations = ["relu"] * len(genome["hidden"]) + ["identity"]
    graph = layered([weights.T.tolist() for weights in parts.weights], [*map(list, parts.biases)], activations)
    key = dict(zip([node[0] for node in genome["base"]["nodes"]], count(FIRST_HIDDEN + sum(genome["hidden"]))))
    graph["nodes"] += [[key[node[0]], *node[1:]] for node in genome["base"]["nodes"]]
    graph["links"] += [[key.get(one, one), key[other], *rest] for one, other, *rest in genome["base"]["links"]]
    graph["links"] += [[key[output], output, 1.0, 1] for output in range(outputs)]
    for place, row in enumerate(parts.direct.tolist()):
        graph["links"] += [[-1 - place, output, weight, 1] for output, weight in enumerate(row) if weight]
    return graph | {"id": genome.get("id", 0)}


def layered(
    weights: Sequence[Sequence[Sequence[float]]], biases: Sequence[Sequence[float]], activations: Sequence[str]
) -> Genome:
    """Build the NEAT genome of a network that is given layer by layer, with weights as `[layer][node][source]`."""
    nodes = []
    links = []
    hidden_keys = count(FIRST_HIDDEN)
    sources = [-1 - place for place in range(len(weights[0][0]))]
    for layer, (rows, offsets, activation) in enumerate(zip(weights, biases, activations), 1):
        keys = list(range(len(rows)) if layer == len(weights) else islice(hidden_keys, len(rows)))
        nodes += [[key, float(bias), activation, "sum"] for key, bias in zip(keys, offsets)]
        links += [[source, key, float(w), 1] for key, row in zip(keys, rows) for source, w in zip(sources, row) if w]
        sources = keys
    return {"kind": KIND, "id": 0, "recurrent": False, "nodes": nodes, "links": links}
