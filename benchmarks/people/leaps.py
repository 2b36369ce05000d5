"""Finds a person's jumps in a trace, which records only the height."""

import numpy as np
from scipy.ndimage import uniform_filter1d

from gamebots_client.kernels.records import Array

STEP = 0.05  # The seconds between the rows that are searched.
ROWS_PER_TICK = 5
JUMP, DOUBLE_JUMP = 1, 2
FLIGHT_ROWS = 11  # A jump lasts at least this long, so a second push within it makes a double jump.


def leaps_of(heights: Array) -> tuple[Array, Array]:
    """Return for each row whether the body is in the air, and the leap that begins there: 0, JUMP or DOUBLE_JUMP.

    Args:
        heights: The body's height in UU, every `STEP` seconds.
    """
    climb = np.gradient(heights, STEP)  # In UU/s.
    acceleration = uniform_filter1d(np.gradient(climb, STEP), 3)
    is_falling_freely = (acceleration < -500) & (acceleration > -1600)
    airborne = uniform_filter1d(is_falling_freely.astype(float), 5) > 0.5

    # A push is a sudden rise to about a jump's speed, which gravity then takes away. Stairs and lifts do not slow so.
    before, after, later = np.roll(climb, 2), np.roll(climb, -2), np.roll(climb, -6)
    pushing = np.flatnonzero((after - before > 130) & (after > 150) & (after < 380) & (after - later > 110))
    pushes = pushing[np.diff(pushing, prepend=-100) > 2] + 1

    leaps = np.zeros(len(heights), int)
    last_jump = -100
    for row in pushes:
        if row - last_jump <= FLIGHT_ROWS:
            leaps[last_jump] = DOUBLE_JUMP
            airborne[last_jump + 1 : row + FLIGHT_ROWS + 1] = True
        elif row < len(leaps):
            last_jump = row
            leaps[row] = JUMP
            airborne[row] = False
            airborne[row + 1 : row + FLIGHT_ROWS + 1] = True
    return airborne, leaps
