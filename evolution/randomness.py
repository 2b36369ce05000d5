"""neat-python draws from the global generator, so every optimiser lends that a state made from its seed."""

import random
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_GLOBAL_RANDOM = threading.RLock()  # A user's optimiser may itself call one of ours.


@contextmanager
def own_randomness(*key: object) -> Iterator[None]:
    with _GLOBAL_RANDOM:
        theirs = random.getstate()
        random.seed(repr(key))
        try:
            yield
        finally:
            random.setstate(theirs)
