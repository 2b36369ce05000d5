"""Draws a level from above: its floors by height, links, starts and items, and what cannot be reached."""

from pathlib import Path

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure

from gamebots_client.kernels.records import Array
from gamebots_client.level.catalogue import PICKUPS, Category
from gamebots_client.level.navgraph import PointKind
from gamebots_client.play.modes import TEAM_NAMES
from gamebots_sim.level import POINT_HEIGHT, Level
from neatbots.arenas.mapping.surfaces import floors_of, kind_of
from neatbots.recordings.replays import palette
from neatbots.reports.charts.chart import save_chart
from neatbots.runs.stamps import stamp
from neatbots.terminal_text import harmless

ITEM_STYLES = {
    "weapon": ((Category.WEAPON,), "D"),
    "ammo": ((Category.AMMO,), "s"),
    "health": ((Category.HEALTH,), "P"),
    "armor, power-up": ((Category.ARMOR, Category.UDAMAGE), "p"),
    "adrenaline": ((Category.ADRENALINE,), "o"),
}
FEATURE_MARKERS = {
    "lift": (PointKind.LIFT_CENTRE, "$L$"),
    "jump pad": (PointKind.JUMP_PAD, "$J$"),
    "teleporter": (PointKind.TELEPORTER, "$T$"),
}
# The fill, the colour and pattern of the hatching, and the layer. Lava replaces its floor, and the rest lie over
# theirs.
REGION_STYLES = {
    "lava": ("#ffb09c", "#d41159", "//", 0.5),
    "deadly pit": ("#30000070", "#d41159", "xx", 1.5),
    "water": ("#1a85ff90", "#ffffff", "", 1.5),
    "healing": ("none", "#00804080", "++", 1.5),
    "gravity": ("none", "#7a2bbf", "..", 1.5),
    "door": ("#5d3a00", "#5d3a00", "", 2.5),
}


@matplotlib.style.context("default")
def draw(level: Level, file: Path) -> None:
    """Save a level's picture, in the format that the file's ending names."""
    places = level.graph.arrays.points["location"]
    floors = floors_of(level)
    width, height = np.ptp(np.concatenate([places, floors.reshape(-1, 3)]), axis=0)[:2] + 400
    figure = Figure(figsize=(12, float(np.clip(9.5 * height / width + 1.5, 6, 13))), layout="constrained")
    axes = figure.subplots()
    heights = floors[:, :, 2].mean(axis=1)
    tiles = PolyCollection(list(floors[:, :, :2]), array=heights, cmap="summer", edgecolors="face", linewidths=0.3)
    tiles.set_clim(places[:, 2].min() - POINT_HEIGHT - 40, places[:, 2].max() - POINT_HEIGHT + 40)
    axes.add_collection(tiles)
    figure.colorbar(tiles, ax=axes, shrink=0.5, label="floor height, UU")
    _shade_regions(axes, level)
    for jump, label, colour, thickness in ((False, "link", "#00000050", 0.6), (True, "jump", "#d41159", 1.6)):
        lines = [places[[link.start, link.end], :2] for link in level.links if link.jump == jump]
        if lines:
            axes.add_collection(LineCollection(lines, colors=colour, linewidths=thickness, label=label))
    _mark_points(axes, level)
    axes.set(aspect="equal", facecolor="#d9d9d9", xlabel="x, UU", ylabel="y, UU")
    axes.set_title(harmless(f"{level.name}: {level.method}"), parse_math=False)
    axes.autoscale_view()
    axes.invert_yaxis()  # The game's axes are left-handed.
    figure.legend(loc="outside lower center", ncols=6, frameon=False)
    save_chart(figure, file, level.name, stamp({"command": "map show", "map": level.name}, []), dpi=100)


def _shade_regions(axes: Axes, level: Level) -> None:
    """Shade the volumes, the deadly pits and the doors."""
    regions = [(kind_of(level, volume), volume.shape or (volume.low, volume.high)) for volume in level.volumes]
    regions += [("deadly pit", zone.deadly_box) for zone in level.zones if zone.deadly_box]
    regions += [("door", door.at_rest) for door in level.doors]
    for label, (fill, colour, hatch, layer) in REGION_STYLES.items():
        outlines = [outline for kind, shape in regions if kind == label for outline in _from_above(np.array(shape))]
        if outlines:
            shaded = PolyCollection(
                outlines, facecolors=fill, edgecolors=colour, hatch=hatch, label=label, zorder=layer
            )
            shaded.set_linewidth(2 if label == "door" else 0)  # A thin door would not show otherwise.
            axes.add_collection(shaded, autolim=False)


def _from_above(shape: Array) -> list[Array]:
    """Return the polygons that cover a shape seen from above, given its triangles or the two corners of its box."""
    if shape.ndim == 3:
        return list(shape[np.cross(shape[:, 1] - shape[:, 0], shape[:, 2] - shape[:, 0])[:, 2] > 0, :, :2])
    (x0, y0, _), (x1, y1, _) = shape
    return [np.array([(x0, y0), (x1, y0), (x1, y1), (x0, y1)])]


def _mark_points(axes: Axes, level: Level) -> None:
    """Mark the starts, items, lifts, jump pads and teleporters, and the nav points that cannot be reached."""

    def mark(label: str, places: Array, marker: str, colour: str, size: int = 45) -> None:
        if len(places):
            xs, ys, _ = places.T
            axes.scatter(xs, ys, size, colour, marker=marker, edgecolors="black", lw=0.5, label=label, zorder=3)

    nav = level.graph.arrays
    places = nav.points["location"]
    if not level.flag_bases:
        mark("start", places[nav.points["kind"] == PointKind.START], "^", "black")
    categories = np.array([PICKUPS[item.pickup].category for item in level.items], int)
    for label, (kinds, marker) in ITEM_STYLES.items():
        mark(label, nav.items["location"][np.isin(categories, kinds)], marker, palette.ITEMS[kinds[0]])
    for label, (kind, marker) in FEATURE_MARKERS.items():
        mark(label, places[nav.points["kind"] == kind], marker, "black", 120)
    for team, base in sorted(level.flag_bases.items()):
        mark(f"{TEAM_NAMES[team]} start", places[level.starts_of(team)], "^", palette.TEAMS[team], 70)
        mark(f"{TEAM_NAMES[team]} flag", places[[base]], "*", palette.TEAMS[team], 420)
    mark("cannot be reached", places[~nav.points["connected"]], "X", "red", 70)
