"""Makes an evolved bot's wishes firm enough to survive the noise of refinement, without changing which one wins.

Evolution cares only which bid is the highest, so it leaves them a few hundredths apart. Refinement's noise would then
send the bot to a random goal every few seconds. That is harmless while every goal is near, but a run from base to base
takes half a minute, and a bot that never finishes one has nothing to learn from.
"""

import numpy as np

from evolution.optimiser import Genome
from evolution.rewiring import Names
from gamebots_client.kernels.records import Array

FIRM_BID = 1.0  # The median weight of a link to a wish becomes this, which is five times the noise.


def add_firm_wishes(base: Genome, names: Names, direct: Array) -> None:
    """Add a multiple of each link from a sensor to a wish to `direct`, a dense genome's table of direct links."""
    wishes = [output for output, name in enumerate(names.outputs) if name.startswith("wish.")]
    links = [
        (-1 - source, target, weight)
        for source, target, weight, is_enabled in base.get("links", ())
        if is_enabled and source < 0 and target in wishes and weight != 0
    ]
    if links:
        factor = FIRM_BID / np.median([abs(weight) for _, _, weight in links])
        for source, target, weight in links:
            direct[source, target] += max(factor - 1.0, 0.0) * weight
