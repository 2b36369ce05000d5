"""Teaches a fixed network with two hidden layers what was recorded, by back-propagation."""

import math
import warnings
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPRegressor

from evolution.fixed import layered
from evolution.genome import DECIMALS
from evolution.optimiser import Genome
from gamebots_client.kernels.records import Array
from neatbots.errors import BadInput
from neatbots.recordings.demonstrations.recording_file import Trajectory

HELD_OUT = 0.3  # This share of the matches is held out.
LEAST_ROWS = 20


class ClonedPolicy(NamedTuple):
    genome: Genome
    hidden: tuple[int, int]
    rows: dict[str, int]  # The keys are "taught", "held_out" and "idle".
    errors: Array  # These are the mean squared errors of the motor signals, on the matches held out.
    baseline: Array  # These are the errors of always giving the mean.


def teach(
    matches: Sequence[Trajectory],
    hidden: tuple[int, int] | None,
    epochs: int,
    seed: int,
    buttons: Mapping[int, float] | None = None,
) -> ClonedPolicy:
    """The split is by match, since one tick is much like the next and would give the answers away.

    `buttons` has the thresholds of the outputs that are to be pressed as often as the teacher pressed them. The
    errors are measured before their biases are shifted to that end.
    """
    busy = [trajectory for trajectory in matches if not trajectory.idle.all()]
    if len(busy) < 2:
        raise BadInput(f"it takes two matches in which the player did something, one to test on; there are {len(busy)}")
    order, held = np.random.default_rng(seed).permutation(len(busy)), max(round(HELD_OUT * len(busy)), 1)
    (signals, actions), (new_signals, new_actions) = (
        _rows([busy[n] for n in part]) for part in (order[held:], order[:held])
    )
    if len(signals) < LEAST_ROWS:
        raise BadInput(f"only {len(signals)} ticks are left to learn from; record for longer")
    hidden = hidden or (2 * signals.shape[1], math.ceil(1.5 * actions.shape[1]))
    model = MLPRegressor(
        hidden_layer_sizes=hidden, learning_rate_init=0.003, max_iter=epochs, tol=1e-6, random_state=seed
    )
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # The number of epochs is the user's to choose.
        warnings.filterwarnings("error", "Training interrupted")  # Ctrl-C would otherwise pass for the end of training.
        try:
            model.fit(signals, actions.squeeze(axis=1) if actions.shape[1] == 1 else actions)
        except UserWarning:
            raise KeyboardInterrupt from None
    guesses = model.predict(new_signals).reshape(new_actions.shape)
    fitted = model.predict(signals).reshape(actions.shape)
    for output, threshold in (buttons or {}).items():
        # Least squares answers with the chance of a press, which for a jump stays under the threshold at all times.
        if 0 < (pressed := np.mean(actions[:, output] > threshold)) < 1:
            model.intercepts_[-1][output] += threshold - np.quantile(fitted[:, output], 1 - pressed)
    weights, biases = (
        [np.round(layer.T, DECIMALS).tolist() for layer in part] for part in (model.coefs_, model.intercepts_)
    )
    return ClonedPolicy(
        layered(weights, biases, ["relu", "relu", "identity"]),
        hidden,
        {"taught": len(signals), "held_out": len(new_signals), "idle": sum(int(one.idle.sum()) for one in matches)},
        ((guesses - new_actions) ** 2).mean(axis=0),
        ((actions.mean(axis=0) - new_actions) ** 2).mean(axis=0),
    )


def _rows(trajectories: Sequence[Trajectory]) -> tuple[Array, Array]:
    return (
        np.concatenate([trajectory.signals[~trajectory.idle] for trajectory in trajectories]),
        np.concatenate([trajectory.actions[~trajectory.idle] for trajectory in trajectories]),
    )
