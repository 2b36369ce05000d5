"""Adapts genomes to other sensors and motors, by matching their signals by name."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from evolution import dense
from evolution.fixed import as_graph
from evolution.genome import FIRST_HIDDEN
from evolution.optimiser import Genome
from evolution.settings import NeatSettings


class Names(NamedTuple):
    """The names of a network's input and output signals, in order."""

    inputs: Sequence[str]
    outputs: Sequence[str]


def rewire(genome: Genome, old: Names, new: Names, settings: NeatSettings) -> Genome:
    """Adapt a NEAT genome from the signals `old` to the signals `new`.

    Added signals start unlinked, and removed ones lose their links. An output therefore behaves as before unless it
    depended on a removed signal.
    """
    key = {node[0]: node[0] for node in genome["nodes"] if node[0] >= FIRST_HIDDEN}
    key |= {-1 - place: -1 - new.inputs.index(name) for place, name in enumerate(old.inputs) if name in new.inputs}
    key |= {place: new.outputs.index(name) for place, name in enumerate(old.outputs) if name in new.outputs}
    nodes = [[key[node[0]], *node[1:]] for node in genome["nodes"] if node[0] in key]
    added = [place for place, name in enumerate(new.outputs) if name not in old.outputs]
    nodes += [[place, 0.0, settings.activation, settings.aggregation] for place in added]
    links = [[key[link[0]], key[link[1]], *link[2:]] for link in genome["links"] if link[0] in key and link[1] in key]
    return genome | {"nodes": nodes, "links": links}


def widen(genome: Genome, old: Names, new: Names, hidden: Sequence[int], rng: np.random.Generator) -> Genome:
    """Convert a genome of any kind to a dense one for the signals `new`, which must include all of `old`.

    The old outputs behave exactly as before. A genome that is already dense keeps its layers, and any other gets layers
    with the widths `hidden`.
    """
    sizes = (len(old.inputs), len(old.outputs))
    is_dense = genome["kind"] == dense.DENSE
    base = as_graph(genome["base"] if is_dense else genome, *sizes)
    base = rewire({key: base[key] for key in ("kind", "recurrent", "nodes", "links")}, old, new, NeatSettings())
    widths = (len(new.inputs), *(genome["hidden"] if is_dense else hidden), len(new.outputs))
    if is_dense:
        vector = np.zeros(dense.weight_count(widths), np.float32)
        before = dense.split(dense.weights_of(genome, *sizes), dense.widths_of(genome, *sizes))
        after = dense.split(vector, widths)
        places = [[new.inputs.index(name) for name in old.inputs], *map(range, widths[1:-1])]
        places.append([new.outputs.index(name) for name in old.outputs])
        after.direct[np.ix_(places[0], places[-1])] = before.direct
        for layer, (sources, nodes) in enumerate(pairwise(places)):
            after.biases[layer][nodes] = before.biases[layer]
            after.weights[layer][np.ix_(sources, nodes)] = before.weights[layer]
    else:
        vector = dense.silent_weights(widths, rng)
    return {"kind": dense.DENSE, "id": 0, "base": base, "hidden": list(widths[1:-1]), "weights": dense.pack(vector)}
