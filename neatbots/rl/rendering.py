"""Draws a match from above, as the frames that `render_mode="rgb_array"` returns."""

import functools
import math

import numpy as np
from PIL import Image, ImageDraw

from gamebots_client.kernels.records import Array
from gamebots_sim.geometry.faces import floors_and_walls
from gamebots_sim.level import Level
from gamebots_sim.snapshot import Snapshot

SIZE, BORDER, BODY = 512, 12, 6  # In pixels.
ROCK, AGENT, OPPONENT, SHOT, ITEM = "#15171c", "#3fa9ff", "#ff6b4a", "#ffe066", "#66d18f"
LOWEST_GREY, HIGHEST_GREY = 70, 150


class TopView:
    """Draws matches on one level from above. The floors are drawn once, and are lighter where they are higher."""

    def __init__(self, level: Level) -> None:
        places = np.array([point.location for point in level.points])
        floors = floors_and_walls(level.visible_triangles)[0]
        floors = floors[floors[:, :, 2].min(axis=1) < places[:, 2].max()]
        low = places[:, :2].min(axis=0) - 300
        high = places[:, :2].max(axis=0) + 300
        self._level = level
        self._centre = (low + high) / 2
        self._scale = (SIZE - 2 * BORDER) / (high - low).max()
        self._ground = Image.new("RGB", (SIZE, SIZE), ROCK)
        pen = ImageDraw.Draw(self._ground)
        heights = floors[:, :, 2].mean(axis=1)
        for number in heights.argsort():
            grey = round(np.interp(heights[number], (heights.min(), heights.max() + 1), (LOWEST_GREY, HIGHEST_GREY)))
            pen.polygon([self._pixel(corner) for corner in floors[number]], (grey, grey, grey))

    def _pixel(self, place: Array) -> tuple[float, float]:
        x, y = (np.asarray(place[:2]) - self._centre) * self._scale + SIZE / 2
        return float(x), float(y)

    def draw(self, seen: Snapshot, agents: int) -> Array:
        """Return an RGB image of a snapshot. The first `agents` seats are blue, and the other players red."""
        picture = self._ground.copy()
        pen = ImageDraw.Draw(picture)
        for item, there in zip(self._level.items, seen.items):
            if there:
                pen.circle(self._pixel(np.array(item.location)), 2, ITEM)
        for beam in seen.beams:
            pen.line([self._pixel(end) for end in beam], SHOT)
        for place in seen.projectiles:
            pen.circle(self._pixel(place), 2, SHOT)
        for seat, pose in enumerate(seen.poses):
            if pose["alive"]:
                x, y = self._pixel(pose["location"])
                colour = AGENT if seat < agents else OPPONENT
                pen.circle((x, y), BODY, colour)
                tip = x + 2 * BODY * math.cos(pose["yaw"]), y + 2 * BODY * math.sin(pose["yaw"])
                pen.line([(x, y), tip], colour, 3)
        return np.array(picture)


top_view_of = functools.lru_cache(maxsize=16)(TopView)
