"""The `dense` genome: a `base` network of any shape, and fully linked layers whose outputs are added to the base's.

The layers have the widths in `hidden`, and ReLU between them. Direct links from every input to every output lie beside
them. With all weights into the outputs at zero, the genome answers exactly as its base does.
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
    """These are views of one vector, which has each layer's biases and then its weights, and last the direct links."""

    biases: list[Any]
    weights: list[Any]  # The axes of each are [source, node], as they are for the direct links.
    direct: Any


def weight_count(widths: Sequence[int]) -> int:
    """`widths` has the inputs, the hidden layers and the outputs."""
    return sum((one + 1) * other for one, other in pairwise(widths)) + widths[0] * widths[-1]


def split(vector: Any, widths: Sequence[int]) -> LayerWeights:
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
    """What the layers add to the base's outputs, for each row of inputs."""
    values = inputs
    for biases, weights in zip(parts.biases[:-1], parts.weights[:-1]):
        values = relu(values @ weights + biases)
    return values @ parts.weights[-1] + parts.biases[-1] + inputs @ parts.direct


def silent_weights(widths: Sequence[int], rng: np.random.Generator) -> Vector:
    """The hidden layers are random, with He's scale, and nothing reaches the outputs yet."""
    vector = np.zeros(weight_count(widths), np.float32)
    for weights in split(vector, widths).weights[:-1]:
        weights[:] = rng.normal(0.0, (2 / len(weights)) ** 0.5, weights.shape)
    return vector


def pack(vector: Any) -> str:
    """Base64 of little-endian single precision is exact, and many times quicker to load than a list of numbers."""
    return base64.b64encode(np.asarray(vector, "<f4").tobytes()).decode()


def unpack(text: str, count: int | None = None) -> Vector:
    try:
        vector = np.frombuffer(base64.b64decode(text, validate=True), "<f4").astype(np.float32)
    except ValueError:
        raise ValueError("its weights are not base64 of whole numbers of single precision") from None
    if count not in (None, len(vector)):
        raise ValueError(f"it has {len(vector)} weights, and its sensors, layers and motors need {count}")
    if not np.isfinite(vector).all():
        raise ValueError("some of its weights are not finite")
    return vector


def widths_of(genome: Genome, inputs: int, outputs: int) -> tuple[int, ...]:
    return inputs, *genome["hidden"], outputs


def weights_of(genome: Genome, inputs: int, outputs: int) -> Vector:
    """Raises ValueError unless they fit a network of this size."""
    return unpack(genome["weights"], weight_count(widths_of(genome, inputs, outputs)))
