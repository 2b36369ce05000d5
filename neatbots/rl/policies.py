"""Turns a policy that was trained in one of the environments into a bot file."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from evolution.fixed import layered
from gamebots_client.documents.problems import unknown
from neatbots import __version__
from neatbots.errors import BadInput
from neatbots.files.writing import write_keeping
from neatbots.players.bot_files import Bot, bot_file_bytes
from neatbots.rl.wrappers import episodes_behind

# neat-python's activation functions multiply their argument by these factors, so the weights are divided by them.
SCALES = {"relu": 1.0, "tanh": 2.5, "sigmoid": 5.0, "elu": 1.0, "identity": 1.0}
OUTPUTS = {"clip": ("clamped", 1.0), "tanh": ("tanh", 2.5)}


def save_policy(
    file: str | PathLike[str],
    env: Any,
    layers: Sequence[tuple[ArrayLike, ArrayLike]],
    activation: str = "tanh",
    output: str = "clip",
    origin: Mapping[str, Any] | None = None,
) -> Bot:
    """Save a multilayer perceptron that any library has trained as a bot file.

    The bot gets the environment's sensors and motors, and plays wherever any other bot does.

    A bot has no wrappers, so a wrapper that changes observations or actions, or that repeats an action, is refused.
    Wrappers that only record, limit episodes or change rewards are accepted, as is `VecNormalize(norm_obs=False)`. An
    unknown wrapper is tested by stepping a copy of it, so your own environment is never stepped.

    Args:
        file: The bot file to write. A name that ends in `.gz` is compressed. An existing file that differs is kept
            under a numbered name.
        env: The environment that the policy was trained on, with all its wrappers.
        layers: The weights and the biases of each layer, from the first to the last. Weights are indexed as
            `[node, source]`, which is PyTorch's order.
        activation: The activation function between the layers: "tanh", "relu", "elu", "sigmoid" or "identity".
        output: How the last layer's values are brought into the range from -1 to 1: "clip" or "tanh".
        origin: Notes on how the policy was made, as JSON data, which are stored in the bot's `origin`. None adds no
            notes.

    Returns:
        The bot that was saved.

    Raises:
        BadInput: If a layer has the wrong shape or a value that is not finite, `activation` or `output` is unknown, or
            a wrapper changes observations or actions or cannot be tested.
    """
    for what, name, known in (("activation", activation, SCALES), ("output", output, OUTPUTS)):
        if name not in known:
            raise BadInput(unknown(what, name, known))
    episodes = episodes_behind(env)
    width, outputs = map(len, episodes.layout.names())
    kinds = [(activation, SCALES[activation])] * (len(layers) - 1) + [OUTPUTS[output]]
    weights = []
    biases = []
    for number, (layer, (_, scale)) in enumerate(zip(layers, kinds), 1):
        matrix, offsets = (np.asarray(part, float) for part in layer)
        wanted = outputs if number == len(layers) else offsets.size, width
        if matrix.shape != wanted or offsets.shape != wanted[:1]:
            raise BadInput(
                f"layer {number} should have weights of shape {wanted} and {wanted[0]} biases, not {matrix.shape} and "
                f"{offsets.size}"
            )
        if not (np.isfinite(matrix).all() and np.isfinite(offsets).all()):
            raise BadInput(f"layer {number} has a value that is NaN or infinite")
        weights.append((matrix / scale).tolist())
        biases.append((offsets / scale).tolist())
        width = len(offsets)
    if not weights:
        raise BadInput("a policy needs at least one layer")
    genome = layered(weights, biases, [kind for kind, _ in kinds])
    path = Path(file)
    about = {"neatbots": __version__, "method": "reinforcement learning", **(origin or {})}
    bot = Bot(path.name.partition(".")[0], episodes.layout.describe(genome), about, episodes.config.mode)
    write_keeping(path, bot_file_bytes(bot, pack=path.suffix == ".gz"))
    return bot
