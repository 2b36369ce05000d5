"""Fits recorded movement to the level in which it will be shown.

People's traces come from the real game, whereas our level may have been rebuilt with guessed walls and floors. A person
who hovered or ran through a wall would be recognised at once, since a simulated bot never does that. Bots' movement is
fitted too, so that the fitting itself gives nobody away.
"""

import numpy as np

from gamebots_client.kernels.records import Array
from gamebots_client.level.catalogue import BODY_HALF_HEIGHT, CROUCHED_HALF_HEIGHT
from gamebots_sim.level import Level
from gamebots_sim.maps.footing import find_footing
from gamebots_sim.maps.sight_lines import lines_clear
from gamebots_sim.state.rules import STEP_HEIGHT
from neatbots.recordings.humanness.features import FALLING

# In flight, each tick's rise is 59 UU less than the last. If it changes by less than this, something is holding the
# body up.
HELD_UP = 20.0


def fitted_parts(poses: Array, level: Level) -> list[Array]:
    """Return the unbroken parts of one life, at four poses a second, that can be shown in this level.

    The body is set on the floor wherever it is within a step of it, and is pushed out of walls that it overlaps. Poses
    that would still pass through the level, or stand on air, are left out.
    """
    poses = poses.copy()
    half_heights = np.where(poses["crouched"], CROUCHED_HALF_HEIGHT, BODY_HALF_HEIGHT)
    places = poses["location"]
    places[:, 2] -= _usual_gap(places, half_heights, level)
    footing = find_footing(level, places, half_heights)
    lowest, highest = footing.floors + half_heights, footing.ceilings - half_heights
    change_of_rise = np.diff(places[:, 2], 2, prepend=np.nan, append=np.nan)
    is_aloft = places[:, 2] - lowest > STEP_HEIGHT
    is_flying = is_aloft | (change_of_rise < FALLING[1])

    places[:] = footing.centres
    places[:, 2] = np.where(is_flying, np.maximum(np.minimum(places[:, 2], highest), lowest), lowest)
    places[:] = places.round()  # The browser is sent whole numbers, so those are what must fit.

    hovers = np.zeros(len(poses), bool)
    hovers[1:-1] = is_aloft[:-2] & is_aloft[1:-1] & is_aloft[2:] & (np.abs(change_of_rise[1:-1]) < HELD_UP)
    misfits = ~footing.is_free | (highest < lowest)
    misfits |= np.convolve(hovers, [1, 1, 1])[1:-1] > 0  # The poses on either side of one that hovers are aloft too.
    breaks = misfits[:-1] | misfits[1:] | ~lines_clear(level, places[:-1], places[1:])
    return [part for part in np.split(poses, np.flatnonzero(breaks) + 1) if len(part) > 1]


def _usual_gap(places: Array, half_heights: Array, level: Level) -> float:
    """Return the median height of the feet over the floor, since a rebuilt floor can be a few UU off throughout."""
    gaps = places[:, 2] - half_heights - find_footing(level, places, half_heights).floors
    near = gaps[np.abs(gaps) <= STEP_HEIGHT]
    return float(np.median(near)) if len(near) else 0.0
