"""Random numbers for kernels. The generator's whole state is the field `rng_state` of the record that draws."""

import hashlib

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import Record

# A linear congruential generator modulo 2**64, with Knuth's constants. Only its high bits are used.
MULTIPLIER = 6364136223846793005
INCREMENT = 1442695040888963407


def derive_seed(*parts: object) -> int:
    """Hash any values into a 63-bit seed, so that each use of a run's seed gets an independent stream."""
    return int.from_bytes(hashlib.sha256("/".join(map(str, parts)).encode()).digest()[:8]) >> 1


@inner
def draw(owner: Record) -> float:
    """Return a uniform random number in [0, 1), and advance `owner.rng_state`."""
    owner.rng_state = owner.rng_state * MULTIPLIER + INCREMENT
    return ((owner.rng_state >> 24) & 0xFFFFFFFFFF) / 2.0**40


@inner
def draw_between(owner: Record, low: float, high: float) -> float:
    """Return a uniform random number from `low` up to `high`, and advance `owner.rng_state`."""
    return low + (high - low) * draw(owner)
