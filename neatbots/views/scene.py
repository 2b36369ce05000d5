"""Draws a replay's level and one moment of it in a viser scene."""

import math
from typing import Any

import numpy as np

from gamebots_client.kernels.records import Array, Record
from gamebots_client.kernels.vectors import facing
from gamebots_client.level.catalogue import BODY_HALF_HEIGHT, BODY_RADIUS, EYE_HEIGHT, PICKUPS, PLAYER_SIGHT_COSINE
from gamebots_sim.level import POINT_HEIGHT, Level
from neatbots.mapping.surfaces import floors_of, walls_of
from neatbots.views import palette
from neatbots.views.replay import Frame, SignalNames
from sensors.enemies import ARCS

SCALE = np.array([0.01, -0.01, 0.01])  # This converts to viser's metres, and from the game's left-handed axes.
HEIGHT_BANDS = 12
LOW_FLOOR, HIGH_FLOOR = np.array([35, 62, 75]), np.array([105, 128, 100])
WALL, LAVA, BEAM, LINK = (135, 130, 140), (255, 90, 20), (255, 235, 90), (120, 130, 140)
RAY, SIGHT, ARC = (90, 220, 255), (255, 255, 255), (255, 70, 70)
ARC_REACH = 260.0  # Arcs and the field of view are drawn this many UU out.


class Scene:
    def __init__(self, scene: Any, level: Level) -> None:
        self._scene, self._level = scene, level
        self._bodies: list[tuple[str, Any]] = []
        self._drawn: dict[str, Any] = {}
        scene.reset()
        scene.set_up_direction("+z")
        self._senses, half = scene.add_frame("/senses", show_axes=False), math.degrees(math.acos(PLAYER_SIGHT_COSINE))
        self._lines("senses/sight", np.array(_fan(-half, half, 0)), SIGHT, 1.0)
        places = level.graph.arrays.points["location"]
        self.centre, self.size = (
            (places.min(axis=0) + places.max(axis=0)) / 2 * SCALE,
            float(np.ptp(places, axis=0).max() * SCALE[0]),
        )
        if len(level.triangles):
            self._draw_level()
        else:
            self._lines(
                "links", places[[link[:2] for link in level.links]].reshape(-1, 2, 3) - (0, 0, POINT_HEIGHT), LINK
            )

    def _mesh(self, name: str, triangles: Array, colour: Any, side: str) -> None:
        vertices, faces = (triangles * SCALE).reshape(-1, 3), np.arange(3 * len(triangles)).reshape(-1, 3)[:, ::-1]
        self._scene.add_mesh_simple(
            f"/level/{name}",
            vertices,
            faces,
            color=colour,
            side=side,
            flat_shading=True,
            cast_shadow=False,
            receive_shadow=False,
        )

    def _draw_level(self) -> None:
        """Walls are drawn from the inside only and ceilings not at all, so the level is open from any side."""
        floors = floors_of(self._level)
        heights = floors[:, :, 2].mean(axis=1)
        bands = np.rint((heights - heights.min()) / max(np.ptp(heights), 300.0) * HEIGHT_BANDS)
        for band in np.unique(bands):
            shade = LOW_FLOOR + (HIGH_FLOOR - LOW_FLOOR) * band / HEIGHT_BANDS
            self._mesh(f"floor{band:.0f}", floors[bands == band], tuple(shade.astype(int).tolist()), "double")
        self._mesh("walls", walls_of(self._level), WALL, "front")
        for number, (low, high, _) in enumerate(self._level.volumes):
            size, middle = np.abs(np.subtract(high, low) * SCALE), np.add(low, high) / 2 * SCALE
            self._scene.add_box(f"/level/lava{number}", color=LAVA, dimensions=tuple(size), position=tuple(middle))

    def _lines(self, name: str, segments: Array, colour: tuple[int, int, int], pixels: float = 2.0) -> None:
        if name not in self._drawn:
            self._drawn[name] = self._scene.add_line_segments(
                f"/{name}", np.zeros((1, 2, 3)), colour, thickness=pixels, thickness_units="screen"
            )
        handle = self._drawn[name]
        handle.visible = len(segments) > 0
        if len(segments):
            handle.points = (segments * SCALE).astype(np.float32)

    def _dots(self, name: str, places: Array, colours: Array, size: float) -> None:
        self._scene.add_point_cloud(
            f"/{name}",
            places * SCALE,
            colours.astype(np.uint8).reshape(-1, 3),
            point_size=size,
            point_shape="circle",
            precision="float32",
        )

    def place_players(self, names: list[str], poses: Array) -> None:
        if names != [name for name, _ in self._bodies]:
            for _, body in self._bodies:
                body.remove()
            self._bodies = [(name, self._add_body(number, name)) for number, name in enumerate(names)]
        for (_, body), pose in zip(self._bodies, poses):
            body.visible = bool(pose["alive"])
            _place(body, pose)

    def _add_body(self, number: int, name: str) -> Any:
        path, colour, unit = f"/players/{number}", palette.rgb(palette.player_colour(number)), SCALE[0]
        body = self._scene.add_frame(path, show_axes=False)
        self._scene.add_cylinder(
            f"{path}/body", BODY_RADIUS * unit, 2 * BODY_HALF_HEIGHT * unit, colour, radial_segments=16
        )
        self._scene.add_box(f"{path}/gun", color=(30, 30, 30), dimensions=(0.5, 0.1, 0.1), position=(0.35, 0.0, 0.28))
        self._scene.add_label(
            f"{path}/name", name, position=(0.0, 0.0, 0.7), anchor="bottom-center", font_screen_scale=0.8
        )
        return body

    def show(self, frame: Frame) -> None:
        items = self._level.graph.arrays.items[frame.items]
        colours = np.array([palette.rgb(palette.ITEMS[PICKUPS[pickup].category]) for pickup in items["pickup"]])
        self._dots("items", items["location"] + (0, 0, 10), colours, 0.3)
        self._dots("projectiles", frame.projectiles, np.tile(BEAM, (len(frame.projectiles), 1)), 0.25)
        self._lines("beams", frame.beams, BEAM)

    def place_senses(self, pose: Record | None) -> None:
        self._senses.visible = pose is not None and bool(pose["alive"])
        if pose is not None:
            _place(self._senses, pose)

    def show_senses(self, signal_names: SignalNames | None, signals: Array | None) -> None:
        """The followed bot's rays, and the enemy arcs that are lit, in its own frame."""
        rays, arcs = [], []
        if signal_names and signals is not None:
            for ray, distance in zip(
                signal_names.rays, signals[len(signal_names.sensors) + len(signal_names.motors) :]
            ):
                rays.append((np.zeros(3), distance * np.array(facing(ray.yaw, ray.pitch))))
            for name, value in zip(signal_names.sensors, signals):
                if value > 0 and (bounds := ARCS.get(name.removeprefix("arc."))):
                    arcs += [segment for pitch in bounds[2:] for segment in _fan(bounds[0], bounds[1], pitch)]
        self._lines("senses/rays", np.array(rays).reshape(-1, 2, 3), RAY, 1.0)
        self._lines("senses/arcs", np.array(arcs).reshape(-1, 2, 3), ARC, 2.5)


def _place(handle: Any, pose: Record) -> None:
    handle.position = pose["location"] * SCALE
    handle.wxyz = math.cos(pose["yaw"] / 2), 0.0, 0.0, -math.sin(pose["yaw"] / 2)


def _fan(left: float, right: float, pitch: float) -> list[tuple[Array, Array]]:
    """The outline of a sector, given in degrees from the body's facing."""
    eye = np.array([0, 0, EYE_HEIGHT])
    rim = [
        eye + ARC_REACH * np.array(facing(yaw, math.radians(pitch))) for yaw in np.radians(np.linspace(left, right, 13))
    ]
    return list(zip([eye, *rim], [*rim, eye]))
