"""Random numbers whose whole state is one field, `rng_state`, of the record that draws them."""

import hashlib

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import Record

# A linear congruential generator modulo 2**64, with Knuth's constants. Only its high bits are used.
MULTIPLIER = 6364136223846793005
INCREMENT = 1442695040888963407


def derive_seed(*parts: object) -> int:
    """A 63-bit seed that depends on every part, so that each use of a run's seed gets its own stream."""
    return int.from_bytes(hashlib.sha256("/".join(map(str, parts)).encode()).digest()[:8]) >> 1


@inner
def draw(owner: Record) -> float:
    """Uniform in [0, 1)."""
    owner.rng_state = owner.rng_state * MULTIPLIER + INCREMENT
    return ((owner.rng_state >> 24) & 0xFFFFFFFFFF) / 2.0**40


@inner
def draw_between(owner: Record, low: float, high: float) -> float:
    return low + (high - low) * draw(owner)
