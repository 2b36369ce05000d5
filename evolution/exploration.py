"""The noise that is added to a network's outputs while it learns by gradients, and the experience that results."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

Table = np.ndarray[Any, Any]
ALWAYS = -1


class Choice(NamedTuple):
    """A group of outputs of which only the highest acts. Gumbel noise on each makes that a draw from their softmax."""

    outputs: tuple[int, ...]
    gates: tuple[int, ...]  # For each output, the input that must be positive for it to take part, or ALWAYS.
    threshold: float | None = None  # If set, nothing acts unless the highest output is above it.


class Exploration(NamedTuple):
    """The noise for each of a network's outputs. It is Gaussian, except for the outputs that are in a `Choice`."""

    scales: Table  # The noise's scale, as [mode, output]. Mode 1 is in a fight, and mode 0 is out of one.
    keeping: Table  # For each output, the chance that its noise is kept for another step.
    step_sizes: Table  # For each output, the relative size of its learning steps.
    choices: tuple[Choice, ...]

    def gaussian_outputs(self) -> list[int]:
        """Return the indices of the outputs that are in no choice."""
        chosen = {output for choice in self.choices for output in choice.outputs}
        return [output for output in range(len(self.keeping)) if output not in chosen]

    def cooled(self, share: float) -> "Exploration":
        """Return a copy whose noise is scaled by `share`."""
        return self._replace(scales=self.scales * share)

    def draw_noise(self, steps: int, rng: np.random.Generator) -> Table:
        """Return unscaled noise for an episode, as `[step, output]`."""
        noise = rng.standard_normal((steps, len(self.keeping)))
        fresh = rng.random(noise.shape) >= self.keeping
        for outputs, _, threshold in self.choices:
            draws = rng.gumbel(size=(steps, len(outputs) + 1))
            noise[:, outputs] = draws[:, 1:]
            if threshold is not None:  # The first draw is the noise of not acting.
                noise[:, outputs] -= draws[:, :1]
            fresh[:, outputs] = fresh[:, outputs[:1]]
        drawn_at = np.maximum.accumulate(np.where(fresh, np.arange(steps)[:, None], 0))
        return np.take_along_axis(noise, drawn_at, axis=0)


class Columns(NamedTuple):
    """The columns of each part of a step's row.

    The hints are extra facts that only the critic reads, such as the enemy's health. The network never gets them.
    """

    inputs: slice
    hints: slice  # The first hint is the step's mode.
    base: slice  # The outputs of the genome's base network.
    mean: slice  # The outputs before the noise is added. `action` has them after it.
    action: slice

    @classmethod
    def of(cls, inputs: int, hints: int, outputs: int) -> "Columns":
        """Lay out a row for these numbers of inputs, hints and outputs."""
        ends = np.cumsum([0, inputs, hints, outputs, outputs, outputs]).tolist()
        return cls(*map(slice, ends[:-1], ends[1:]))


class Experience(NamedTuple):
    """What a learner sensed, did and earned in some episodes, whose numbers of steps are in `lengths`."""

    steps: Table  # A row for each step, with one episode after another.
    rewards: Table  # What was earned between each step and the next. An episode's last reward is meaningless.
    lengths: list[int]

    @classmethod
    def joined(cls, parts: Sequence["Experience"]) -> "Experience":
        """Concatenate several experiences into one."""
        steps, rewards, lengths = zip(*parts)
        return cls(np.concatenate(steps), np.concatenate(rewards), [length for part in lengths for length in part])
