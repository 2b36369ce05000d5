"""Evaluates a network for each row, with the same results as neat-python's own networks."""

import math

import numpy as np

from evolution.network import ACTIVATIONS, AGGREGATIONS, LINK, NODE, Network
from gamebots_client.kernels.jit import inner, kernel
from gamebots_client.kernels.records import BOOL, INT, Array, record
from gamebots_client.kernels.repeated import RepeatedCall
from gamebots_client.kernels.vectors import clamp

SIGMOID, TANH, CLAMPED, IDENTITY, RELU, SIN, GAUSS, ABS, HAT, SQUARE, CUBE = range(11)
ELU, LELU, SELU, SOFTPLUS, INV, LOG, EXP = range(CUBE + 1, len(ACTIVATIONS))
SUM, PRODUCT, MAX, MIN, MEAN, MAXABS, MEDIAN = range(len(AGGREGATIONS))
SELU_SCALE, SELU_ALPHA = 1.0507009873554805, 1.6732632423543772
LARGEST_OUTPUT = 1e100  # Motors may add and square outputs of this size without overflowing.
SHAPE = record(nodes=INT, values=INT, recurrent=BOOL)


class Networks:
    """A network for each row, stored in tables that grow to fit the largest one."""

    def __init__(self, size: int, inputs: int, outputs: int) -> None:
        self._counts = inputs, outputs
        self._shapes = np.zeros(size, SHAPE)
        self._nodes = np.zeros((size, 1), NODE)
        self._links = np.zeros((size, 1), LINK)
        self._values = np.zeros((size, inputs + outputs))
        self._before = np.zeros(inputs + outputs)
        self._activate = RepeatedCall(_activate)

    def load(self, row: int, network: Network) -> None:
        """Give a row this network, and clear what its last one remembered."""
        self._nodes = _widened(self._nodes, len(network.nodes))
        self._links = _widened(self._links, len(network.links))
        self._values = _widened(self._values, network.values)
        self._before = np.zeros(self._values.shape[1])
        self._nodes[row, : len(network.nodes)] = network.nodes
        self._links[row, : len(network.links)] = network.links
        self._values[row] = 0.0
        self._shapes[row] = len(network.nodes), network.values, network.recurrent

    def activate(self, inputs: Array, outputs: Array, rows: Array) -> None:
        """Evaluate these rows' networks for one tick, reading `inputs[row]` and writing `outputs[row]`."""
        tables = (self._shapes, self._nodes, self._links, self._values, self._before)
        self._activate.call(tables, self._counts, inputs, outputs, rows)


def _widened(table: Array, width: int) -> Array:
    if width <= table.shape[1]:
        return table
    wider = np.zeros((len(table), width + width // 4), table.dtype)
    wider[:, : table.shape[1]] = table
    return wider


@kernel
def _activate(tables: tuple[Array, ...], counts: tuple[int, int], inputs: Array, outputs: Array, rows: Array) -> None:
    shapes, nodes, links, all_values, before = tables
    input_count, output_count = counts
    for row in rows:
        shape = shapes[row]
        values = all_values[row]
        for number in range(input_count):
            values[number] = inputs[row, number]
        if shape.recurrent:
            for number in range(shape.values):
                before[number] = values[number]
        sources = before if shape.recurrent else values
        first = 0
        for number in range(shape.nodes):
            node = nodes[row, number]
            total = 0.0
            for place in range(first, node.links_end):
                link = links[row, np.uint32(place)]
                total += link.weight * sources[np.uint32(link.source)]
            if node.aggregation != SUM:
                total = _aggregate(node.aggregation, links[row][first : node.links_end], sources, total)
            values[node.value] = _squash(node.activation, node.bias + node.response * total)
            first = node.links_end
        for number in range(output_count):
            value = values[input_count + number]
            # An unbounded loop can overflow.
            outputs[row, number] = clamp(value, -LARGEST_OUTPUT, LARGEST_OUTPUT) if math.isfinite(value) else 0.0


@inner
def _aggregate(kind: int, links: Array, values: Array, total: float) -> float:
    if kind == MEAN:
        return total / max(len(links), 1)
    if kind == MEDIAN:
        return (_ranked(links, values, (len(links) - 1) // 2) + _ranked(links, values, len(links) // 2)) / 2
    result = 1.0 if kind == PRODUCT else 0.0
    for number in range(len(links)):
        term = links[number].weight * values[links[number].source]
        if kind == PRODUCT:
            result *= term
        elif kind == MAXABS:
            result = term if abs(term) > abs(result) else result
        elif number == 0 or (term > result) == (kind == MAX):
            result = term
    return result


@inner
def _ranked(links: Array, values: Array, rank: int) -> float:
    """Return the weighted input with this rank in sorted order. A kernel cannot allocate an array to sort."""
    for link in links:
        term = link.weight * values[link.source]
        below = 0
        equal = 0
        for other in links:
            below += other.weight * values[other.source] < term
            equal += other.weight * values[other.source] == term
        if below <= rank < below + equal:
            return term
    return 0.0


@inner
def _squash(kind: int, z: float) -> float:
    if kind == CLAMPED:
        return clamp(z, -1.0, 1.0)
    if kind == SIGMOID:
        return 1.0 / (1.0 + math.exp(-clamp(5.0 * z, -60.0, 60.0)))
    if kind == TANH:
        return 1.0 - 2.0 / (1.0 + math.exp(clamp(5.0 * z, -120.0, 120.0)))  # Equal to tanh(2.5 z), but faster.
    if kind == RELU:
        return max(z, 0.0)
    if kind == SIN:
        return math.sin(clamp(5.0 * z, -60.0, 60.0))
    if kind == GAUSS:
        return math.exp(-5.0 * clamp(z, -3.4, 3.4) ** 2)
    if kind == ABS:
        return abs(z)
    if kind == HAT:
        return max(0.0, 1.0 - abs(z))
    if kind > CUBE:
        return _squash_rare(kind, z)
    if kind == IDENTITY:
        return z
    return z * z if kind == SQUARE else z * z * z


@inner
def _squash_rare(kind: int, z: float) -> float:
    if kind == ELU:
        return z if z > 0 else math.exp(z) - 1
    if kind == LELU:
        return z if z > 0 else 0.005 * z
    if kind == SELU:
        return SELU_SCALE * (z if z > 0 else SELU_ALPHA * (math.exp(z) - 1))
    if kind == SOFTPLUS:
        return 0.2 * math.log(1 + math.exp(clamp(5.0 * z, -60.0, 60.0)))
    if kind == INV:
        return 1.0 / z if z != 0 else 0.0
    return math.log(max(z, 1e-7)) if kind == LOG else math.exp(clamp(z, -60.0, 60.0))
