"""Finds out whether a wrapper changes observations or actions, by stepping a copy of it around a stand-in.

The user's own environment is never stepped, so a policy can be saved in the middle of training.
"""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from typing import Any

import numpy as np
from pettingzoo import AECEnv, ParallelEnv
from pettingzoo.utils.conversions import aec_to_parallel_wrapper, parallel_to_aec_wrapper

from evolution.rewiring import Names
from gamebots_client.kernels.records import Array
from neatbots.rl.agents import SIGNAL_LIMIT

STEPS = 100  # A wrapper that changes one step in ten is missed less than once in 30,000 trials.
TOLERANCE = 1e-5  # This allows for rounding in single precision.
INFO = {"frags": 0, "deaths": 0, "died": False}


def _is_stable_baselines(env: Any) -> bool:
    """Return whether this is a Stable-Baselines3 `VecEnv`, whose `reset` and `step` return fewer values."""
    return any(kind.__name__ == "VecEnv" for kind in type(env).__mro__)


class _Shape:
    """How an environment holds a value for each of its agents: in a dict, in an array, or alone."""

    def __init__(self, env: Any) -> None:
        self.agents = list(env.possible_agents) if isinstance(env, ParallelEnv | AECEnv) else []
        self.is_vector = not self.agents and hasattr(env, "num_envs")
        self.rows = env.num_envs if self.is_vector else max(len(self.agents), 1)

    def pack(self, rows: Any) -> Any:
        if self.agents:
            return dict(zip(self.agents, rows))
        return rows if self.is_vector else rows[0]

    def unpack(self, values: Any) -> Any:
        if self.agents:
            return [values[agent] for agent in self.agents]
        return values if self.is_vector else [values]


class _StandIn:
    """Takes the place of a wrapped environment. It gives random observations, and keeps the actions that reach it."""

    def __init__(self, real: Any, width: int) -> None:
        self._real = real
        self._shape = _Shape(real)
        self._width = width
        self._rng = np.random.default_rng(0)
        self.agents = list(self._shape.agents)
        self.last_observations = np.zeros(0)
        self.received: list[Any] = []

    def __getattr__(self, name: str) -> Any:
        return getattr(self._real, name)

    def _observe(self) -> Any:
        size = self._shape.rows, self._width
        self.last_observations = self._rng.uniform(-SIGNAL_LIMIT, SIGNAL_LIMIT, size).astype(np.float32)
        return self._shape.pack(self.last_observations.copy())

    def _infos(self) -> Any:
        rows = self._shape.rows
        if hasattr(self._real, "single_action_space"):  # Gymnasium's vector environments have a column for each key.
            return {key: np.full(rows, value) for key, value in INFO.items()}
        return self._shape.pack([dict(INFO) for _ in range(rows)])

    def _zeros(self, kind: type) -> Any:
        return self._shape.pack(np.zeros(self._shape.rows, kind))

    def reset(self, seed: object = None, options: object = None) -> Any:
        return self._observe() if _is_stable_baselines(self._real) else (self._observe(), self._infos())

    def step_async(self, actions: Any) -> None:
        self.received.append(deepcopy(self._shape.unpack(actions)))

    def step_wait(self) -> tuple[Any, ...]:
        if _is_stable_baselines(self._real):
            return self._observe(), self._zeros(float), self._zeros(bool), self._infos()
        return self._observe(), self._zeros(float), self._zeros(bool), self._zeros(bool), self._infos()

    def step(self, actions: Any) -> tuple[Any, ...]:
        self.step_async(actions)
        return self.step_wait()

    def close(self, **options: object) -> None:
        """Leave the real environment open, since some wrappers close theirs when they are collected."""


def _copy_round(wrapper: Any, below: Sequence[Any], stand_in: _StandIn) -> Any:
    """Return a copy of the wrapper that wraps the stand-in, and that steps all its agents at once."""
    copy = object.__new__(type(wrapper))
    # Stable-Baselines3's wrappers keep a table of their class's members, which cannot be copied.
    shared = [*below, vars(wrapper).get("class_attributes")]
    replacements = {id(one): one for one in shared}
    replacements[id(wrapper)] = copy
    replacements[id(below[0])] = parallel_to_aec_wrapper(stand_in) if isinstance(below[0], AECEnv) else stand_in
    # The attributes are copied, and not the object, since some wrappers leave their environment out of a copy.
    vars(copy).update(deepcopy(vars(wrapper), replacements))
    return aec_to_parallel_wrapper(copy) if isinstance(copy, AECEnv) else copy


def _are_equal(rows: Any, expected: Array) -> bool:
    if isinstance(rows, Mapping) or any(isinstance(row, Mapping | tuple) for row in rows):
        return False
    return np.shape(rows) == expected.shape and np.allclose(rows, expected, rtol=0, atol=TOLERANCE)


def _action_shape(env: Any, shape: _Shape) -> Any:
    """Return the shape of one agent's action."""
    if shape.agents:
        return env.action_space(shape.agents[0]).shape
    return getattr(env, "single_action_space", env.action_space).shape


def change_made_by(wrapper: Any, below: Sequence[Any], names: Names) -> str | None:
    """Return what the wrapper changes, in words, or None if observations and actions pass through it unchanged.

    `below` is the environment that it wraps, and then all that lies under that one.
    """
    stand_in = _StandIn(below[0], len(names.inputs))
    copy = _copy_round(wrapper, below, stand_in)
    shape = _Shape(wrapper)
    if _action_shape(wrapper, shape) != (len(names.outputs),):
        return "the actions"
    observations = copy.reset() if _is_stable_baselines(wrapper) else copy.reset()[0]
    rng = np.random.default_rng(1)
    for _ in range(STEPS):
        if not _are_equal(shape.unpack(observations), stand_in.last_observations):
            return "the observations"
        actions = rng.uniform(-1, 1, (shape.rows, len(names.outputs))).astype(np.float32)
        stand_in.received.clear()
        observations = copy.step(shape.pack(actions.copy()))[0]
        if len(stand_in.received) != 1:
            return "how many ticks an action lasts"
        if not _are_equal(stand_in.received[0], actions):
            return "the actions"
    return None
