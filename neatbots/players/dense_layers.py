"""Evaluates the layers of dense genomes. It works row by row, so a row's result never depends on the other rows."""

from typing import NamedTuple

import numpy as np

from evolution import dense
from evolution.optimiser import Genome
from gamebots_client.kernels.jit import inner, kernel
from gamebots_client.kernels.records import Array

LARGEST_INPUT = 1e6  # A user's sensor may give more than single precision can multiply.


class _Layers(NamedTuple):
    weights: Array
    widths: Array
    members: Array  # For each row, whether it uses these layers.
    values: Array  # Scratch space, with a row for the inputs and for each layer.


class DenseLayers:
    """The dense layers of each row. Rows with the same genome share its weights, which then stay in the CPU's cache."""

    def __init__(self, size: int, inputs: int, outputs: int) -> None:
        self._size = size
        self._counts = (inputs, outputs)
        self._by_weights: dict[str, _Layers] = {}

    def load(self, row: int, genome: Genome) -> None:
        """Give a row this genome's layers, or no layers if the genome is not dense."""
        for layers in self._by_weights.values():
            layers.members[row] = False
        if genome["kind"] != dense.DENSE:
            return
        if genome["weights"] not in self._by_weights:
            self._by_weights = {key: one for key, one in self._by_weights.items() if one.members.any()}
            widths = np.array(dense.widths_of(genome, *self._counts))
            values = np.zeros((len(widths), widths.max()), np.float32)
            weights = dense.weights_of(genome, *self._counts)
            self._by_weights[genome["weights"]] = _Layers(weights, widths, np.zeros(self._size, bool), values)
        self._by_weights[genome["weights"]].members[row] = True

    def add_to(self, inputs: Array, outputs: Array, rows: Array) -> None:
        """Evaluate these rows' layers on `inputs`, and add the results to `outputs`."""
        for layers in self._by_weights.values():
            _add_layers(*layers, inputs, outputs, rows)


@kernel
def _add_layers(
    weights: Array, widths: Array, members: Array, values: Array, inputs: Array, outputs: Array, rows: Array
) -> None:
    last = len(widths) - 1
    for row in rows:
        if not members[row]:
            continue
        for number in range(widths[0]):
            values[0, number] = min(max(inputs[row, number], -LARGEST_INPUT), LARGEST_INPUT)
        start = 0
        for layer in range(last):
            sources, sums = values[layer, : widths[layer]], values[layer + 1, : widths[layer + 1]]
            for node in range(len(sums)):
                sums[node] = weights[start + node]
            _accumulate(weights[start + len(sums) :], sources, sums)
            start += (len(sources) + 1) * len(sums)
            if layer + 1 < last:
                for node in range(len(sums)):
                    sums[node] = max(sums[node], np.float32(0))
        _accumulate(weights[start:], values[0, : widths[0]], values[last, : widths[last]])
        for number in range(widths[last]):
            if np.isfinite(values[last, number]):
                outputs[row, number] += values[last, number]


@inner
def _accumulate(weights: Array, sources: Array, sums: Array) -> None:
    """Add the weighted sources to `sums`, four at a time, so that each sum is loaded and stored a quarter as often."""
    width = len(sums)
    whole = len(sources) // 4 * 4
    for source in range(0, whole, 4):
        a, b, c, d = sources[source], sources[source + 1], sources[source + 2], sources[source + 3]
        at = source * width
        of_a = weights[at:]
        of_b = weights[at + width :]
        of_c = weights[at + 2 * width :]
        of_d = weights[at + 3 * width :]
        for node in range(width):
            sums[node] += (a * of_a[node] + b * of_b[node]) + (c * of_c[node] + d * of_d[node])
    for source in range(whole, len(sources)):
        a = sources[source]
        of_a = weights[source * width :]
        for node in range(width):
            sums[node] += a * of_a[node]
