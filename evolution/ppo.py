"""Proximal policy optimisation (PPO) of a dense genome's layers, with gradients from JAX and Adam from Optax."""

import os

# With one thread, sums come out the same on any number of cores, and the other cores are free to play matches. JAX
# reads this variable when it is imported.
os.environ.setdefault("PJRT_NPROC", "1")

import math
from collections.abc import Sequence
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax
from scipy.signal import lfilter

from evolution import dense
from evolution.exploration import ALWAYS, Choice, Columns, Experience, Exploration, Table
from evolution.settings import PpoSettings

LAST_RATE = 0.1  # The learning rate decays to this share of its first value.
WARM_UP = 5  # The network's rate ramps up over this many updates, while the critic's estimates are poor.
CRITIC_RATE = 2.0  # The critic learns this many times as fast.
DIRECT_STEP = 3.0  # The direct links learn this many times as fast, since they are far fewer than the layers' weights.
LARGEST_GRADIENT = 1.0
LARGEST_IMPORTANCE = 2.0
MASKED = -1e4  # This logit takes an output out of a choice.


def advantages_of(rewards: Table, values: Table, lengths: Sequence[int], discount: float, decay: float) -> Table:
    """Return each step's advantage, by generalised advantage estimation.

    An episode is truncated and never terminates, so its last step serves only to bootstrap the value.
    """
    errors = rewards + discount * np.append(values[1:], 0.0) - values
    ends = np.cumsum(lengths)
    errors[ends - 1] = 0.0
    episodes = np.split(errors, ends[:-1])
    return np.concatenate([lfilter([1.0], [1.0, -discount * decay], episode[::-1])[::-1] for episode in episodes])


def log_chance(exploration: Exploration, columns: Columns, steps: Any, mean: Any, share: Any) -> Any:
    """Return the log probability, up to a constant, of each step's action given the outputs `mean`.

    `share` is the factor by which the noise has been scaled down.
    """
    actions = steps[:, columns.action]
    gaussian = np.zeros(len(exploration.keeping), np.float32)
    gaussian[exploration.gaussian_outputs()] = 1.0
    scales = _scales(exploration, columns, steps, share)
    total = -0.5 * (gaussian * ((actions - mean) / scales) ** 2).sum(axis=1)
    for choice in exploration.choices:
        logits, scores = (_options(choice, steps, values, scales) for values in (mean, actions))
        taken = jax.nn.one_hot(scores.argmax(axis=1), scores.shape[1])
        total += (taken * jax.nn.log_softmax(logits)).sum(axis=1)
    return total


def choice_cross_entropy(exploration: Exploration, columns: Columns, steps: Any, mean: Any, share: Any) -> Any:
    """Return the cross-entropy from a uniform distribution to each choice among bids, summed for each step.

    It serves as the bonus for exploring. Unlike entropy, it still has a gradient when an option's chance is tiny.
    """
    total = 0.0
    scales = _scales(exploration, columns, steps, share)
    for choice in exploration.choices:
        if choice.threshold is not None:
            continue
        logits = _options(choice, steps, mean, scales)
        is_open = logits > MASKED
        total -= (is_open * jax.nn.log_softmax(logits)).sum(axis=1) / jnp.maximum(is_open.sum(axis=1), 1)
    return total


def _scales(exploration: Exploration, columns: Columns, steps: Any, share: Any) -> Any:
    return share * jnp.where(steps[:, columns.hints.start, None] > 0, *exploration.scales[::-1].astype(np.float32))


def _options(choice: Choice, steps: Any, values: Any, scales: Any) -> Any:
    outputs = np.array(choice.outputs)
    gates = np.array(choice.gates)
    logits = (values[:, outputs] - (choice.threshold or 0.0)) / scales[:, outputs]
    logits = jnp.where((steps[:, gates] > 0) | (gates == ALWAYS), logits, MASKED)
    return logits if choice.threshold is None else jnp.pad(logits, ((0, 0), (1, 0)))


class Learner:
    """The PPO learner, which updates a dense genome's layers and a critic from played experience.

    The experience may come from the weights of an update or two ago, so that playing need not wait for learning. The
    policy is therefore clipped relative to the weights that an update begins with, and each step is weighted by how
    much more likely its action is under those weights than under the ones that played it.
    """

    def __init__(
        self,
        settings: PpoSettings,
        widths: Sequence[int],
        weights: Table,
        exploration: Exploration,
        columns: Columns,
        seed: int,
    ) -> None:
        self._settings = settings
        self._exploration = exploration
        self._columns = columns
        self._seed = seed
        self._widths = widths, (columns.hints.stop, *settings.hidden, 1)
        critic = dense.silent_weights(self._widths[1], np.random.default_rng(seed))
        self._vectors = jax.device_put((weights, critic), jax.devices("cpu")[0])
        self._adam = optax.scale_by_adam(eps=1e-6)
        self._moments = tuple(map(self._adam.init, self._vectors))
        self.updates = self.samples = 0
        step_sizes = np.ones(len(weights), np.float32)
        parts = dense.split(step_sizes, widths)
        parts.biases[-1][:] = parts.weights[-1][:] = exploration.step_sizes
        parts.direct[:] = DIRECT_STEP * exploration.step_sizes
        self._step_sizes = step_sizes, np.float32(1.0)
        self._jitted_evaluate = jax.jit(self._evaluate)
        self._jitted_step = jax.jit(self._gradient_step)

    @property
    def weights(self) -> Table:
        """The genome's present weights, as one vector."""
        return np.asarray(self._vectors[0])

    def noise_share(self) -> float:
        """Return the factor by which the exploration noise is scaled at present, which ends at `last_noise`."""
        first = self._settings.first_noise
        return first + (self._settings.last_noise - first) * self._cooling_progress()

    def _cooling_progress(self) -> float:
        return min(self.updates / self._settings.cooling, 1.0)

    def update(self, experience: Experience, noise_share: float) -> None:
        """Make one PPO update. `noise_share` is the value that it had when the experience was played."""
        settings = self._settings
        steps, rewards, lengths = experience
        count = len(steps)
        share = np.float32(noise_share)
        if count > len(lengths):
            chunks = np.resize(np.arange(count), (math.ceil(count / settings.minibatch), settings.minibatch))
            answers = [self._jitted_evaluate(self._vectors, steps[chunk], share) for chunk in chunks]
            values, chances, played = (np.concatenate(column)[:count] for column in zip(*answers))
            advantages = advantages_of(rewards, values, lengths, settings.discount, settings.trace_decay)
            importance = np.exp(np.minimum(chances - played, np.log(LARGEST_IMPORTANCE)))
            weighted = (advantages - advantages.mean()) / (advantages.std() + 1e-8) * importance
            targets = np.column_stack([weighted, advantages + values, chances]).astype(np.float32)
            self._learn(steps, targets, lengths, share)
        self.updates += 1
        self.samples += count

    def _learn(self, steps: Table, targets: Table, lengths: list[int], share: Any) -> None:
        settings = self._settings
        rng = np.random.default_rng([self._seed, self.updates])
        usable = np.delete(np.arange(len(steps)), np.cumsum(lengths) - 1)
        rate = settings.learning_rate * (1.0 + (LAST_RATE - 1.0) * self._cooling_progress())
        rates = np.array([rate * min(self.updates / WARM_UP, 1.0), rate * CRITIC_RATE], np.float32)
        curiosity = np.float32(settings.curiosity * (1.0 - self._cooling_progress()))
        shape = max(round(len(usable) / settings.minibatch), 1), settings.minibatch
        for _ in range(settings.epochs):
            for chosen in np.resize(rng.permutation(usable), shape):
                self._vectors, self._moments = self._jitted_step(
                    self._vectors, self._moments, steps[chosen], targets[chosen], (share, curiosity), rates
                )

    def _forward(self, vectors: Any, steps: Any) -> tuple[Any, Any]:
        """Return the critic's value of each step, and the network's outputs."""
        columns = self._columns
        network, critic = map(dense.split, vectors, self._widths)
        mean = steps[:, columns.base] + dense.forward(network, steps[:, columns.inputs], jax.nn.relu)
        return dense.forward(critic, steps[:, : columns.hints.stop], jax.nn.relu)[:, 0], mean

    def _evaluate(self, vectors: Any, steps: Any, share: Any) -> tuple[Any, ...]:
        """Return the values, and the actions' log probabilities under the present weights and those that played."""
        values, mean = self._forward(vectors, steps)
        means = mean, steps[:, self._columns.mean]
        return values, *[log_chance(self._exploration, self._columns, steps, one, share) for one in means]

    def _loss(self, vectors: Any, steps: Any, targets: Any, share: Any, curiosity: Any) -> Any:
        advantages, returns, before = targets.T
        values, mean = self._forward(vectors, steps)
        played = (self._exploration, self._columns, steps, mean, share)
        clip = self._settings.clip
        ratios = jnp.exp(jnp.minimum(log_chance(*played) - before, 2.0))
        surrogate = jnp.minimum(ratios * advantages, jnp.clip(ratios, 1 - clip, 1 + clip) * advantages)
        return (optax.l2_loss(values, returns) - surrogate + curiosity * choice_cross_entropy(*played)).mean()

    def _gradient_step(self, vectors: Any, moments: Any, steps: Any, targets: Any, cooled: Any, rates: Any) -> Any:
        gradients = jax.grad(self._loss)(vectors, steps, targets, *cooled)
        stepped = []
        for vector, gradient, moment, sizes, rate in zip(vectors, gradients, moments, self._step_sizes, rates):
            clipped, _ = optax.clip_by_global_norm(LARGEST_GRADIENT).update(gradient * sizes, optax.EmptyState())
            change, moment = self._adam.update(clipped, moment)
            stepped.append((vector - rate * sizes * change, moment))
        return tuple(zip(*stepped))

    def state(self) -> dict[str, Any]:
        """Return the critic, Adam's state and the counters as JSON data. The genome's weights are saved with it."""
        adam = [
            {"steps": int(one.count), "mean": dense.pack(one.mu), "variance": dense.pack(one.nu)}
            for one in self._moments
        ]
        return {"critic": dense.pack(self._vectors[1]), "adam": adam, "updates": self.updates, "samples": self.samples}

    def restore(self, state: dict[str, Any]) -> None:
        """Continue from what `state` returned. Raise ValueError if its critic has another size."""
        critic = dense.unpack(state["critic"], len(self._vectors[1]))
        moments = tuple(
            optax.ScaleByAdamState(np.int32(one["steps"]), dense.unpack(one["mean"]), dense.unpack(one["variance"]))
            for one in state["adam"]
        )
        self._vectors, self._moments = jax.device_put(((self.weights, critic), moments), jax.devices("cpu")[0])
        self.updates = state["updates"]
        self.samples = state["samples"]
