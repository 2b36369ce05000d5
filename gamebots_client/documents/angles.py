"""Detects angles that were written in radians, in a file that takes degrees."""

import math
from collections.abc import Sequence

USUAL_STEP = math.radians(15)  # People pick multiples of this.
ROUNDING = 0.02  # A quarter turn may be written as 1.57, or as 1.56.


def are_radians(angles: Sequence[float]) -> bool:
    """Guess whether a list of angles was written in radians by mistake.

    It was if all are within one turn in radians, and one is a value such as 1.57, which nobody would mean in degrees.
    """
    if any(abs(angle) > math.tau + ROUNDING for angle in angles):
        return False
    odd = [angle for angle in angles if abs(angle) > USUAL_STEP and angle % 0.5]
    return any(abs(math.remainder(angle, USUAL_STEP)) < ROUNDING for angle in odd)
