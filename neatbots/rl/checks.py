"""Checks what a learner passes to the environments: actions, seeds and limits on an episode's steps."""

import reprlib
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from gamebots_client.documents.problems import unknown
from gamebots_client.kernels.records import Array
from neatbots.errors import BadInput
from neatbots.plurals import count_of

NO_LIMIT = -1  # Gymnasium and PettingZoo both take this for an episode with no limit on its steps.


def is_whole_number(value: object) -> bool:
    """Return whether the value is a Python or NumPy integer."""
    return isinstance(value, int | np.integer)


def as_signals(actions: Any, shape: tuple[int, ...], what: str) -> Array:
    """Return the actions as motors' signals, clipped to the range from -1 to 1. `what` names them in an error."""
    try:
        signals = np.asarray(actions, float)
    except (TypeError, ValueError):
        raise BadInput(f"{what} should be numbers of the shape {shape}, not {reprlib.repr(actions)}") from None
    if signals.shape != shape:
        raise BadInput(f"{what} should have the shape {shape}, not {signals.shape}: a number for each of action_names")
    if np.isnan(signals).any():
        raise BadInput(f"there is a NaN in {what}, as when a policy has diverged")
    return np.minimum(np.maximum(signals, -1.0), 1.0)


def signals_by_agent(actions: Any, agents: Sequence[str], motors: int) -> Array:
    """Return a row of signals for each agent. With no actions at all, every agent idles for this tick."""
    if not isinstance(actions, Mapping):
        raise BadInput(f"the actions should be a dict with the keys {', '.join(agents)}, not {reprlib.repr(actions)}")
    for agent in actions:
        if agent not in agents:
            raise BadInput(unknown("agent", agent, agents))
    signals = np.zeros((len(agents), motors))
    if not actions:
        return signals
    for row, agent in enumerate(agents):
        if agent not in actions:
            raise BadInput(f"there is no action for {agent}; give one for each agent, with zeros for one that idles")
        signals[row] = as_signals(actions[agent], (motors,), f"the action of {agent}")
    return signals


def as_seed(seed: Any) -> int | None:
    """Return one environment's seed as the plain integer that Gymnasium requires."""
    if seed is None:
        return None
    if not is_whole_number(seed) or seed < 0:
        raise BadInput(f"a seed should be a whole number that is not negative, or None, not {reprlib.repr(seed)}")
    return int(seed)


def as_seeds(seed: Any, count: int) -> list[int | None]:
    """Return a seed for each of `count` environments, from a sequence of them or from the first one's."""
    if isinstance(seed, np.ndarray):
        seed = seed.tolist()
    if isinstance(seed, list | tuple | range):
        if len(seed) != count:
            raise BadInput(
                f"reset was given {count_of(len(seed), 'seed')} for {count_of(count, 'environment')}; give one for each"
            )
        return [as_seed(one) for one in seed]
    first = as_seed(seed)
    return [None] * count if first is None else list(range(first, first + count))


def as_step_limit(limit: Any, name: str) -> int | None:
    """Return the most steps that an episode may have, or None for no limit. `name` names the argument in errors."""
    if limit is None:
        return None
    if not is_whole_number(limit) or (limit < 1 and limit != NO_LIMIT):
        raise BadInput(f"{name} should be a whole number of at least 1, or None, not {reprlib.repr(limit)}")
    return None if limit == NO_LIMIT else int(limit)
