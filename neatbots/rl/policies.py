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

# neat-python's functions scale their argument by these, which the weights into them must undo.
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
    """Write a perceptron as a bot file, and return the bot.

    Each layer is its weights as [node, source], which is PyTorch's order, and its biases.

    `activation` lies between the layers. The last one's values are clipped to the actions' range, or with
    `output="tanh"` squashed into it.

    `env` is the environment that the policy was trained on, with its wrappers. The bot has its sensors and motors.
    Raises BadInput if a wrapper changes observations or actions, since a bot has no wrappers.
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
