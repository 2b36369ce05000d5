"""How a network's outputs are varied while it learns by gradients, and the record of what came of that."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

Table = np.ndarray[Any, Any]
ALWAYS = -1


class Choice(NamedTuple):
    """Outputs of which only the highest acts. Gumbel noise on each makes that a draw from their softmax."""

    outputs: tuple[int, ...]
    gates: tuple[int, ...]  # An output takes part while this input is positive, or ALWAYS.
    threshold: float | None = None  # If there is one, nothing acts unless the highest is over it.


class Exploration(NamedTuple):
    """The outputs that are in no choice get Gaussian noise."""

    scales: Table  # The axes are [mode, output]. Each step is in one mode, such as in a fight or out of one.
    keeping: Table  # An output's noise is kept for another step with this chance.
    step_sizes: Table  # Learning moves each output in proportion to this.
    choices: tuple[Choice, ...]

    def gaussian_outputs(self) -> list[int]:
        chosen = {output for choice in self.choices for output in choice.outputs}
        return [output for output in range(len(self.keeping)) if output not in chosen]

    def cooled(self, share: float) -> "Exploration":
        return self._replace(scales=self.scales * share)

    def draw_noise(self, steps: int, rng: np.random.Generator) -> Table:
        """Returns noise of scale 1, as [step, output]."""
        noise = rng.standard_normal((steps, len(self.keeping)))
        fresh = rng.random(noise.shape) >= self.keeping
        for outputs, _, threshold in self.choices:
            draws = rng.gumbel(size=(steps, len(outputs) + 1))
            noise[:, outputs] = draws[:, 1:]
            if threshold is not None:  # The first draw is the threshold's own.
                noise[:, outputs] -= draws[:, :1]
            fresh[:, outputs] = fresh[:, outputs[:1]]
        drawn_at = np.maximum.accumulate(np.where(fresh, np.arange(steps)[:, None], 0))
        return np.take_along_axis(noise, drawn_at, axis=0)


class Columns(NamedTuple):
    """Where each thing is in a step's row. The critic reads the inputs and the hints, which the network never gets."""

    inputs: slice
    hints: slice  # The first hint is the step's mode.
    base: slice  # These are the outputs of the genome's base.
    mean: slice  # These are the outputs before the noise.
    action: slice

    @classmethod
    def of(cls, inputs: int, hints: int, outputs: int) -> "Columns":
        ends = np.cumsum([0, inputs, hints, outputs, outputs, outputs]).tolist()
        return cls(*map(slice, ends[:-1], ends[1:]))


class Experience(NamedTuple):
    steps: Table  # There is a row for each step, with one episode after another.
    rewards: Table  # Each came between its step and the next, so the last of an episode means nothing.
    lengths: list[int]

    @classmethod
    def joined(cls, parts: Sequence["Experience"]) -> "Experience":
        steps, rewards, lengths = zip(*parts)
        return cls(np.concatenate(steps), np.concatenate(rewards), [length for part in lengths for length in part])
