"""Lights a level for the 3D pages: lamps over some of its nav points, baked with their shadows into a coarse grid."""

from typing import NamedTuple

import numpy as np
from scipy import ndimage

from gamebots_client.kernels.records import Array
from gamebots_sim.level import Level
from gamebots_sim.maps.sight_lines import lines_clear
from neatbots.pages.looks import look_of

LAMP_SPACING = 560.0  # UU, as are the other lengths here.
LAMP_REACH = 1100.0
LAMP_FALLOFF = 420.0
LAMP_HEIGHTS = (60.0, 130.0, 220.0)  # A lamp hangs at the greatest of these that is under the ceiling.
MOST_LAMPS = 120
LEAST_CELL = 56.0
MOST_CELLS = 250_000
MARGIN = np.array([500.0, 500.0, 350.0])  # The grid reaches this far beyond the nav points.
WHITE_RADIUS = 0.3  # Within this share of the way from the middle to the edge, lamps are nearly white.
LAVA_TINT = np.array([1.5, 0.45, 0.1])


class LightGrid(NamedTuple):
    """The colour of the light in each cell of a grid over a level."""

    low: Array  # The centre of the first cell.
    cell: float  # The side of a cell, in UU.
    light: Array  # Indexed by x, y, z and colour channel. The values run from 0 to 1.


def _spread(points: Array) -> Array:
    """Choose points that lie well apart, by repeatedly taking the one that is furthest from those already chosen."""
    chosen = [0]
    gaps = np.linalg.norm(points - points[0], axis=1)
    while gaps.max() > LAMP_SPACING and len(chosen) < MOST_LAMPS:
        chosen.append(int(gaps.argmax()))
        gaps = np.minimum(gaps, np.linalg.norm(points - points[chosen[-1]], axis=1))
    return points[chosen]


def _lamps(level: Level, points: Array) -> list[tuple[Array, Array]]:
    """Return each lamp's place and colour."""
    feet = _spread(points)
    places = feet.copy()
    for height in LAMP_HEIGHTS:
        has_room = lines_clear(level, feet, feet + (0, 0, height + 40))
        places[has_room] = feet[has_room] + (0, 0, height)
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    east, south = ((feet - middle) / (np.ptp(points, axis=0) / 2 + 1)).T[:2]
    whiteness = np.where(np.hypot(east, south) < WHITE_RADIUS, 0.8, 0.0)[:, None]
    tints = np.array(look_of(level.name).lamps)
    colours = tints[2 * (south > 0) + (east > 0)] * (1 - whiteness) + whiteness
    lamps = list(zip(places, colours))
    for low, high, damage, *_ in level.volumes:
        spots = np.linspace(low, high, 7)[1::2]
        lamps += [(np.array([x, y, high[2] + 40]), LAVA_TINT) for x in spots[:, 0] for y in spots[:, 1] if damage > 0]
    return lamps


def bake_light(level: Level) -> LightGrid:
    """Place lamps in a level, and compute the light that reaches each cell of a grid, with shadows."""
    points = level.graph.arrays.points["location"]
    low = points.min(axis=0) - MARGIN
    size = np.ptp(points, axis=0) + 2 * MARGIN
    cell = max(LEAST_CELL, float(size.prod() / MOST_CELLS) ** (1 / 3))
    shape = tuple(np.ceil(size / cell).astype(int))
    centres = low + cell * np.indices(shape).reshape(3, -1).T
    light = np.zeros((len(centres), 3))
    for place, colour in _lamps(level, points):
        distances = np.linalg.norm(centres - place, axis=1)
        near = np.flatnonzero(distances < LAMP_REACH)
        lit = near[lines_clear(level, np.tile(place, (len(near), 1)), centres[near])]
        brightness = (1 - (distances[lit] / LAMP_REACH) ** 4) / (1 + (distances[lit] / LAMP_FALLOFF) ** 2)
        light[lit] += np.outer(brightness, colour)
    light = light.reshape(*shape, 3)
    # Cells inside walls take their neighbours' light, or their darkness would show as blots on the walls.
    light = np.where(light.any(axis=3, keepdims=True), light, ndimage.maximum_filter(light, (3, 3, 3, 1)))
    light = ndimage.gaussian_filter(light, (0.8, 0.8, 0.8, 0))
    return LightGrid(low, cell, light / (light.max(axis=3, keepdims=True) + 0.8))
