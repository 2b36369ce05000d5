"""Works out which links mutation may add, from the signals and links that a run's stages have brought in."""

import fnmatch
from collections.abc import Iterable, Sequence
from itertools import product

from evolution.genome import Closed
from evolution.rewiring import Names
from neatbots.runs.config.sections import Stage


def matching(signals: Sequence[str], patterns: Iterable[str]) -> set[int]:
    """Return the indices of the signals whose names match any of the patterns."""
    return {place for pattern in patterns for place, name in enumerate(signals) if fnmatch.fnmatchcase(name, pattern)}


def closed_after(stages: Sequence[Stage], names: Names) -> Closed:
    """Return what is still closed once these stages have begun.

    A link is open if a stage lists it. It is also open if both of its ends have come in, and either is *free*, which
    means that a stage lists it under `signals`.
    """
    free = [pattern for stage in stages for pattern in stage.signals]
    free_inputs = matching(names.inputs, free)
    free_outputs = matching(names.outputs, free)
    listed: set[tuple[int, int]] = set()
    for stage in stages:
        for target, sources in stage.links.items():
            listed.update(product(matching(names.inputs, sources), matching(names.outputs, [target])))
    inputs = free_inputs | {source for source, _ in listed}
    outputs = free_outputs | {target for _, target in listed}
    settled = matching(names.outputs, [pattern for stage in stages for pattern in stage.settled])
    return Closed(
        inputs=set(range(len(names.inputs))) - inputs,
        outputs=set(range(len(names.outputs))) - (outputs - settled),
        links=set(product(inputs - free_inputs, outputs - free_outputs)) - listed,
        settled=settled,
    )
