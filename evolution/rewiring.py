"""Carries genomes over to other sensors and motors, matching them by name."""

from collections.abc import Sequence
from typing import NamedTuple

from evolution.genome import FIRST_HIDDEN
from evolution.optimiser import Genome
from evolution.settings import NeatSettings

__all__ = ["Names", "rewire"]


class Names(NamedTuple):
    inputs: Sequence[str]
    outputs: Sequence[str]


def rewire(genome: Genome, old: Names, new: Names, settings: NeatSettings) -> Genome:
    """New inputs and outputs start unlinked, so the outputs that stay are unchanged unless they lost a link."""
    key = {node[0]: node[0] for node in genome["nodes"] if node[0] >= FIRST_HIDDEN}
    key |= {-1 - place: -1 - new.inputs.index(name) for place, name in enumerate(old.inputs) if name in new.inputs}
    key |= {place: new.outputs.index(name) for place, name in enumerate(old.outputs) if name in new.outputs}
    nodes = [[key[node[0]], *node[1:]] for node in genome["nodes"] if node[0] in key]
    nodes += [
        [place, 0.0, settings.activation, settings.aggregation]
        for place, name in enumerate(new.outputs)
        if name not in old.outputs
    ]
    links = [[key[link[0]], key[link[1]], *link[2:]] for link in genome["links"] if link[0] in key and link[1] in key]
    return genome | {"nodes": nodes, "links": links}
