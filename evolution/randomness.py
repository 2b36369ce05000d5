"""Seeds Python's global random generator for the length of a block, since neat-python draws only from that."""

import random
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_GLOBAL_RANDOM = threading.RLock()  # A user's optimiser may itself call one of ours.


@contextmanager
def own_randomness(*key: object) -> Iterator[None]:
    """Seed the global generator from `key` inside the block, and restore the caller's state afterwards."""
    with _GLOBAL_RANDOM:
        theirs = random.getstate()
        random.seed(repr(key))
        try:
            yield
        finally:
            random.setstate(theirs)
