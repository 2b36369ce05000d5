"""Behavioural cloning: fits a network with two hidden layers to a recorded player, by back-propagation."""

import math
import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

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
    """A fitted network, and how well it does."""

    genome: Genome
    hidden: tuple[int, int]
    rows: dict[str, int]  # The keys are "taught", "held_out" and "idle".
    errors: Array  # The mean squared error of each motor signal, on the matches held out.
    baseline: Array  # The errors that always predicting the mean would give.


class _Regressor(MLPRegressor):
    """A regressor that reports each epoch. scikit-learn has no callback for that, so this watches `n_iter_`."""

    on_epoch: Callable[[int], None]

    def __setattr__(self, name: str, value: Any) -> None:
        super().__setattr__(name, value)
        if name == "n_iter_" and value:
            self.on_epoch(value)


def clone_behaviour(
    matches: Sequence[Trajectory],
    hidden: tuple[int, int] | None,
    epochs: int,
    seed: int,
    buttons: Mapping[int, float] | None = None,
    on_epoch: Callable[[int], None] = lambda epoch: None,
) -> ClonedPolicy:
    """Fit a network to some of the matches, and test it on the rest.

    The data is split by match, since neighbouring ticks are so alike that a split by tick would leak the answers.

    Args:
        matches: The recorded signals and actions of each match.
        hidden: The widths of the two hidden layers, or None for twice the inputs and 1.5 times the outputs.
        epochs: The most passes to make over the data.
        seed: Decides the split and the initial weights.
        buttons: The threshold of each output, by its index, that should be pressed as often as the player pressed it.
            Those outputs' biases are shifted to that end, after the errors have been measured.
        on_epoch: Called with the number of each epoch that ends.

    Returns:
        The network, and its errors.

    Raises:
        BadInput: If there is too little data.
    """
    busy = [trajectory for trajectory in matches if not trajectory.idle.all()]
    if len(busy) < 2:
        raise BadInput(
            f"it takes two matches in which the player did something, one to learn from and one to test on; "
            f"there are {len(busy)}"
        )
    shuffled = [busy[number] for number in np.random.default_rng(seed).permutation(len(busy))]
    held_out = max(round(HELD_OUT * len(busy)), 1)
    signals, actions = _busy_ticks(shuffled[held_out:])
    test_signals, test_actions = _busy_ticks(shuffled[:held_out])
    if len(signals) < LEAST_ROWS:
        raise BadInput(f"only {len(signals)} ticks are left to learn from; record for longer")
    hidden = hidden or (2 * signals.shape[1], math.ceil(1.5 * actions.shape[1]))
    model = _Regressor(
        hidden_layer_sizes=hidden, learning_rate_init=0.003, max_iter=epochs, tol=1e-6, random_state=seed
    )
    model.on_epoch = on_epoch
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # The number of epochs is the user's to choose.
        warnings.filterwarnings("error", "Training interrupted")  # Ctrl-C would otherwise pass for the end of training.
        try:
            model.fit(signals, actions.squeeze(axis=1) if actions.shape[1] == 1 else actions)
        except UserWarning:
            raise KeyboardInterrupt from None
    guesses = model.predict(test_signals).reshape(test_actions.shape)
    fitted = model.predict(signals).reshape(actions.shape)
    for output, threshold in (buttons or {}).items():
        # Least squares predicts the chance of a press, which for a rare action such as a jump never reaches the
        # threshold.
        pressed = np.mean(actions[:, output] > threshold)
        if 0 < pressed < 1:
            model.intercepts_[-1][output] += threshold - np.quantile(fitted[:, output], 1 - pressed)
    weights = [np.round(layer.T, DECIMALS).tolist() for layer in model.coefs_]
    biases = [np.round(layer, DECIMALS).tolist() for layer in model.intercepts_]
    return ClonedPolicy(
        layered(weights, biases, ["relu", "relu", "identity"]),
        hidden,
        {"taught": len(signals), "held_out": len(test_signals), "idle": sum(int(one.idle.sum()) for one in matches)},
        ((guesses - test_actions) ** 2).mean(axis=0),
        ((actions.mean(axis=0) - test_actions) ** 2).mean(axis=0),
    )


def _busy_ticks(trajectories: Sequence[Trajectory]) -> tuple[Array, Array]:
    signals = np.concatenate([one.signals[~one.idle] for one in trajectories])
    actions = np.concatenate([one.actions[~one.idle] for one in trajectories])
    return signals, actions
