"""The `dense` genome: a `base` network of any shape, plus fully connected layers whose outputs are added to the base's.

The layers have the widths in `hidden`, with ReLU between them. Beside them are direct links from every input to every
output. While all the weights into the outputs are 0, the genome behaves exactly as its base does, which is how
refinement starts.
"""

import base64
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from evolution.optimiser import Genome

DENSE = "dense"
Vector = np.ndarray[Any, Any]


class LayerWeights(NamedTuple):
    """Views into one flat vector, which holds each layer's biases and then its weights, and last the direct links."""

    biases: list[Any]
    weights: list[Any]  # Each is indexed as [source, node], as `direct` is.
    direct: Any


def weight_count(widths: Sequence[int]) -> int:
    """Return the length of the vector of weights. `widths` covers the inputs, the hidden layers and the outputs."""
    return sum((one + 1) * other for one, other in pairwise(widths)) + widths[0] * widths[-1]


def split(vector: Any, widths: Sequence[int]) -> LayerWeights:
    """Divide a flat vector into views of each layer's biases and weights. It may be NumPy's or JAX's."""
    biases = []
    weights = []
    start = 0
    for one, other in pairwise(widths):
        end = start + (one + 1) * other
        biases.append(vector[start : start + other])
        weights.append(vector[start + other : end].reshape(one, other))
        start = end
    return LayerWeights(biases, weights, vector[start:].reshape(widths[0], widths[-1]))


def forward(parts: LayerWeights, inputs: Any, relu: Callable[[Any], Any] = lambda sums: np.maximum(sums, 0)) -> Any:
    """Return what the layers add to the base's outputs, for each row of inputs."""
    values = inputs
    for biases, weights in zip(parts.biases[:-1], parts.weights[:-1]):
        values = relu(values @ weights + biases)
    return values @ parts.weights[-1] + parts.biases[-1] + inputs @ parts.direct


def silent_weights(widths: Sequence[int], rng: np.random.Generator) -> Vector:
    """Return initial weights that add nothing: random hidden layers (He's scale), and zeros into the outputs."""
    vector = np.zeros(weight_count(widths), np.float32)
    for weights in split(vector, widths).weights[:-1]:
        weights[:] = rng.normal(0.0, (2 / len(weights)) ** 0.5, weights.shape)
    return vector


def pack(vector: Any) -> str:
    """Encode a vector as base64 of little-endian 32-bit floats, which is exact and loads much faster than a list."""
    return base64.b64encode(np.asarray(vector, "<f4").tobytes()).decode()


def unpack(text: str, count: int | None = None) -> Vector:
    """Decode a packed vector. Raise ValueError if it is malformed, not finite, or not of the length `count`."""
    try:
        vector = np.frombuffer(base64.b64decode(text, validate=True), "<f4").astype(np.float32)
    except ValueError:
        raise ValueError("its weights are not base64 of a list of 32-bit floats") from None
    if count not in (None, len(vector)):
        raise ValueError(f"it has {len(vector)} weights, and its sensors, layers and motors need {count}")
    if not np.isfinite(vector).all():
        raise ValueError("some of its weights are not finite")
    return vector


def widths_of(genome: Genome, inputs: int, outputs: int) -> tuple[int, ...]:
    """Return the widths of a dense genome's inputs, hidden layers and outputs."""
    return inputs, *genome["hidden"], outputs


def weights_of(genome: Genome, inputs: int, outputs: int) -> Vector:
    """Return a dense genome's weights as a vector. Raise ValueError unless they fit a network of this size."""
    return unpack(genome["weights"], weight_count(widths_of(genome, inputs, outputs)))
