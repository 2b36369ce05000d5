"""The look of each level in the 3D pages: its materials, its lamps and its sky. A look has no effect on play."""

import colorsys
import zlib
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from gamebots_sim.level import Level
from gamebots_sim.maps.sight_lines import lines_clear

Colour = tuple[float, float, float]  # Red, green and blue, from 0 to 1.

MOST_HUE_SHIFT = 0.07  # A level that borrows a look has its colours turned by up to this share of the colour wheel.
NO_SKY = 1e9  # A height that no ceiling reaches.


class Material(IntEnum):
    """The pattern of a surface. `level_shader.js` draws each of them."""

    METAL = 0
    STONE = 1
    ROCK = 2
    TILES = 3
    GRASS = 4


class Look(NamedTuple):
    """How a level is drawn."""

    floor: Material
    wall: Material
    low_floor: Colour  # Floors change from this colour to the next with their height.
    high_floor: Colour
    wall_colour: Colour
    ambient: Colour  # The light that reaches every surface.
    haze: Colour  # What is far away fades to this colour, which is also the sky's at the horizon.
    zenith: Colour | None  # The sky's colour overhead, or None for a level that is wholly indoors.
    lamps: tuple[Colour, Colour, Colour, Colour]  # Each quarter has its own, by which a player can tell where it is.


FOUR_COLOURS = ((1.0, 0.74, 0.46), (0.52, 0.76, 1.0), (0.62, 1.0, 0.78), (0.9, 0.7, 1.0))
TORCHES = ((1.0, 0.7, 0.4), (1.0, 0.9, 0.7), (0.75, 0.85, 1.0), (1.0, 0.8, 0.75))
DAYLIGHT = ((1.0, 0.9, 0.7), (0.85, 0.92, 1.0), (0.9, 1.0, 0.85), (1.0, 0.88, 0.9))

FACTORY = Look(
    floor=Material.METAL,
    wall=Material.METAL,
    low_floor=(0.36, 0.4, 0.44),
    high_floor=(0.62, 0.53, 0.38),
    wall_colour=(0.58, 0.57, 0.56),
    ambient=(0.2, 0.22, 0.28),
    haze=(0.045, 0.06, 0.09),
    zenith=None,
    lamps=FOUR_COLOURS,
)
ABBEY = Look(
    floor=Material.STONE,
    wall=Material.STONE,
    low_floor=(0.52, 0.5, 0.45),
    high_floor=(0.64, 0.46, 0.36),
    wall_colour=(0.74, 0.64, 0.48),
    ambient=(0.36, 0.35, 0.36),
    haze=(0.72, 0.8, 0.88),
    zenith=(0.2, 0.42, 0.8),
    lamps=DAYLIGHT,
)
VOLCANO = Look(
    floor=Material.ROCK,
    wall=Material.ROCK,
    low_floor=(0.4, 0.35, 0.34),
    high_floor=(0.5, 0.45, 0.42),
    wall_colour=(0.44, 0.34, 0.31),
    ambient=(0.3, 0.23, 0.23),
    haze=(0.5, 0.17, 0.07),
    zenith=(0.08, 0.04, 0.09),
    lamps=TORCHES,
)
LABORATORY = Look(
    floor=Material.TILES,
    wall=Material.TILES,
    low_floor=(0.3, 0.42, 0.48),
    high_floor=(0.5, 0.6, 0.62),
    wall_colour=(0.72, 0.76, 0.78),
    ambient=(0.28, 0.31, 0.34),
    haze=(0.1, 0.16, 0.2),
    zenith=None,
    lamps=((0.6, 0.95, 1.0), (0.85, 0.9, 1.0), (0.7, 1.0, 0.85), (1.0, 0.92, 0.75)),
)
GLACIER = Look(
    floor=Material.ROCK,
    wall=Material.ROCK,
    low_floor=(0.58, 0.66, 0.74),
    high_floor=(0.76, 0.8, 0.84),
    wall_colour=(0.42, 0.6, 0.74),
    ambient=(0.3, 0.34, 0.42),
    haze=(0.62, 0.7, 0.8),
    zenith=(0.25, 0.34, 0.55),
    lamps=DAYLIGHT,
)
DESERT_BASE = Look(
    floor=Material.ROCK,
    wall=Material.METAL,
    low_floor=(0.68, 0.56, 0.38),
    high_floor=(0.56, 0.5, 0.42),
    wall_colour=(0.48, 0.52, 0.42),
    ambient=(0.34, 0.31, 0.32),
    haze=(0.92, 0.62, 0.4),
    zenith=(0.24, 0.26, 0.52),
    lamps=DAYLIGHT,
)
CASTLE = Look(
    floor=Material.STONE,
    wall=Material.STONE,
    low_floor=(0.38, 0.42, 0.4),
    high_floor=(0.5, 0.46, 0.42),
    wall_colour=(0.5, 0.52, 0.58),
    ambient=(0.22, 0.25, 0.36),
    haze=(0.14, 0.18, 0.34),
    zenith=(0.015, 0.025, 0.08),
    lamps=TORCHES,
)
GARDEN = ABBEY._replace(floor=Material.GRASS, low_floor=(0.3, 0.44, 0.22), wall_colour=(0.64, 0.38, 0.3))

CHOSEN_LOOKS = {
    "DM-Box": FACTORY,
    "DM-Foundry": FACTORY,
    "DM-Cloister": ABBEY,
    "DM-Caldera": VOLCANO,
    "DM-Compact-2": LABORATORY,
    "DM-Generated-1": GLACIER,
    "CTF-Outpost": DESERT_BASE,
    "CTF-Ramparts": CASTLE,
    "CTF-Generated-1": LABORATORY._replace(wall=Material.METAL, wall_colour=(0.5, 0.44, 0.62)),
    "DG-1": GARDEN,
    "DG-2": DESERT_BASE._replace(wall=Material.STONE, wall_colour=(0.76, 0.58, 0.4)),
    "DG-3": GLACIER._replace(wall=Material.METAL),
    "DG-4": CASTLE._replace(floor=Material.GRASS, low_floor=(0.26, 0.4, 0.28)),
}
BORROWED_LOOKS = (FACTORY, ABBEY, VOLCANO, LABORATORY, GLACIER, DESERT_BASE, CASTLE)


def _shifted(colour: Colour, shift: float) -> Colour:
    hue, lightness, saturation = colorsys.rgb_to_hls(*colour)
    return colorsys.hls_to_rgb((hue + shift) % 1, lightness, saturation)


def look_of(level_name: str) -> Look:
    """Return a level's look. One that has none of its own borrows a look, in colours that its name decides."""
    if level_name in CHOSEN_LOOKS:
        return CHOSEN_LOOKS[level_name]
    shade, place = divmod(zlib.crc32(level_name.encode(errors="replace")), len(BORROWED_LOOKS))
    look = BORROWED_LOOKS[place]
    shift = MOST_HUE_SHIFT * (shade % 201 / 100 - 1)
    return look._replace(low_floor=_shifted(look.low_floor, shift), wall_colour=_shifted(look.wall_colour, shift))


def sky_height(level: Level) -> float:
    """Return the height of the highest flat ceiling that a player can see overhead, which is drawn as the sky."""
    points = level.graph.arrays.points["location"]
    heights = level.visible_triangles[:, :, 2]
    for height in np.unique(heights[np.ptp(heights, axis=1) == 0, 0])[::-1].tolist():
        if height < points[:, 2].max():
            break
        overhead = points.copy()
        overhead[:, 2] = height - 1
        if lines_clear(level, points, overhead).any():
            return float(height)
    return NO_SKY


def look_as_data(level: Level) -> dict[str, list[float]]:
    """Return a level's look as the values of the shaders' uniforms."""
    look = look_of(level.name)
    has_sky = look.zenith is not None and len(level.visible_triangles) > 0
    return {
        "materials": [look.floor, look.wall],
        "lowFloor": list(look.low_floor),
        "highFloor": list(look.high_floor),
        "wallColour": list(look.wall_colour),
        "ambient": list(look.ambient),
        "haze": list(look.haze),
        "zenith": list(look.zenith or look.haze),
        "skyHeight": [sky_height(level) if has_sky else NO_SKY],
    }
