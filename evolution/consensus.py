"""Crosses many NEAT genomes at once, into their consensus.

Every genome of a population carries mutations that are untried, and most of those do harm. A noisy fitness cannot tell
which. But a harmful link is in few of the parents, and errors in the weights point both ways, so the consensus is rid
of both. That makes it a safer choice of champion than any one of them.
"""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

from neat.graphs import creates_cycle

from evolution.genome import DECIMALS, FIRST_HIDDEN, KIND
from evolution.optimiser import Genome

LEAST_SHARE = 0.3  # A link is kept if at least this share of the parents have it enabled.
CONSENSUS_ID = 0  # No member of a population has this id.


def consensus_of(parents: Sequence[Genome]) -> Genome:
    """Return the genome that has the parents' common links, each with its mean weight.

    A parent that lacks a link counts as giving it a weight of 0. A node takes its functions from the first parent that
    has it, and the mean of its biases.
    """
    weights = defaultdict(list)
    nodes = defaultdict(list)
    for parent in parents:
        for node in parent["nodes"]:
            nodes[node[0]].append(node)
        for source, target, weight, enabled in parent["links"]:
            if enabled:
                weights[source, target].append(weight)
    recurrent = parents[0]["recurrent"]
    kept: list[tuple[int, int]] = []
    for link in sorted(weights, key=lambda link: -len(weights[link])):  # Of a loop, the rarest link is left out.
        if len(weights[link]) >= LEAST_SHARE * len(parents) and (recurrent or not creates_cycle(kept, link)):
            kept.append(link)
    linked = {key for link in kept for key in link}
    return {
        "kind": KIND,
        "id": CONSENSUS_ID,
        "recurrent": recurrent,
        "nodes": [
            [key, round(fmean([twin[1] for twin in twins]), DECIMALS), *twins[0][2:]]
            for key, twins in nodes.items()
            if key < FIRST_HIDDEN or key in linked
        ],
        "links": [[*link, round(sum(weights[link]) / len(parents), DECIMALS), 1] for link in kept],
    }
