"""Finds the floors and walls of a level that players can see, for drawing it.

A level's triangles have no front or back, so a side counts as visible if a nearby nav point has a clear line to it.
"""

import numpy as np
from scipy.spatial import KDTree

from gamebots_client.kernels.records import Array
from gamebots_sim.geometry.faces import floors_and_walls, upward_normals
from gamebots_sim.level import Level, Volume
from gamebots_sim.maps.sight_lines import are_in_lava, lines_clear

TILE = 120.0  # Triangles are cut until their edges are shorter than this many UU.
VIEWPOINTS = 12  # Visibility is tested from this many of the nearest nav points.
STANDOFF = 3.0  # A line of sight ends this many UU off the surface, so that it does not hit the surface itself.
# Surfaces more than this many UU above the highest nav point are left out, as they would hide the game.
HEADROOM = 110.0


def _roof_of(level: Level) -> float:
    return float(level.graph.arrays.points["location"][:, 2].max() + HEADROOM)


def _tiles(corners: Array) -> tuple[Array, Array]:
    """Cut triangles into pieces small enough to shade a slope, and return them with the index of each one's source."""
    sources = np.arange(len(corners))
    done = []
    while len(corners):
        edges = np.linalg.norm(corners - np.roll(corners, -1, axis=1), axis=2)
        small = edges.max(axis=1) < TILE
        done.append((corners[small], sources[small]))
        order = (edges[~small].argmax(axis=1)[:, None] + np.arange(3)) % 3  # This puts the longest edge first.
        a, b, c = np.take_along_axis(corners[~small], order[:, :, None], axis=1).transpose(1, 0, 2)
        corners = np.concatenate([np.stack([end, (a + b) / 2, c], axis=1) for end in (a, b)])
        sources = np.tile(sources[~small], 2)
    return np.concatenate([pieces for pieces, _ in done]), np.concatenate([numbers for _, numbers in done])


def _are_seen(level: Level, corners: Array, sides: Array) -> Array:
    points = level.graph.arrays.points["location"]
    seen = np.zeros(len(corners), bool)
    tiles, sources = _tiles(corners)
    spots = tiles.mean(axis=1) + STANDOFF * sides[sources]
    for nearest in KDTree(points).query(spots, range(1, min(VIEWPOINTS, len(points)) + 1))[1].T:
        unseen = ~seen[sources]
        seen[sources[unseen][lines_clear(level, points[nearest[unseen]], spots[unseen])]] = True
    return seen


def kind_of(level: Level, volume: Volume) -> str | None:
    """Return what to draw a volume as: `lava`, `water`, `healing` or `gravity`. None means that it is ordinary air."""
    if volume.damage > 0:
        return "lava"
    if volume.water:
        return "water"
    if volume.damage < 0:
        return "healing"
    return None if level.gravity_in(volume) == level.gravity else "gravity"


def floors_of(level: Level) -> Array:
    """Return the visible floors as small triangles, the lowest first. Those under lava are left out."""
    floors = floors_and_walls(level.visible_triangles)[0]
    floors = _tiles(floors[_are_seen(level, floors, upward_normals(floors))])[0]
    floors = floors[floors[:, :, 2].min(axis=1) < _roof_of(level)]
    floors = floors[~are_in_lava(level, floors.mean(axis=1) + (0, 0, STANDOFF))]
    return floors[np.argsort(floors[:, :, 2].mean(axis=1), kind="stable")]


def walls_of(level: Level) -> Array:
    """Return the visible walls as triangles, each wound so that its normal points to the side that is seen."""
    corners = floors_and_walls(level.visible_triangles)[1]
    corners = corners[corners[:, :, 2].min(axis=1) < _roof_of(level)]
    corners = np.concatenate([corners, corners[:, ::-1]])
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    walls: Array = corners[_are_seen(level, corners, normals / np.linalg.norm(normals, axis=1, keepdims=True))]
    walls[:, :, 2] = np.minimum(walls[:, :, 2], _roof_of(level))
    return walls
