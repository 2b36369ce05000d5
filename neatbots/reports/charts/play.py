"""Charts of how a bot plays: where it goes, what it holds, and how its team's matches stand."""

from collections.abc import Sequence

import numpy as np
from matplotlib.collections import PolyCollection
from matplotlib.ticker import MaxNLocator, PercentFormatter

from gamebots_client.kernels.records import Array
from gamebots_client.level.catalogue import WEAPON_NAMES
from gamebots_client.play.modes import TEAM_NAMES
from gamebots_sim.level import Level
from neatbots.arenas.mapping.surfaces import floors_of
from neatbots.recordings.replays import palette
from neatbots.recordings.replays.replay import Replay
from neatbots.reports.charts.chart import WIDTH, Chart, styled

MAP_MARGIN = 60  # In UU.


@styled
def heat_map(level: Level, places: Array, weight: float, unit: str, cells: int = 44) -> Chart:
    """Draw a heat map of `places` over the level, as seen from above.

    Each place counts as `weight` of the `unit` that labels the scale. The map's longer side is divided into `cells`.
    """
    floors = floors_of(level)
    low = floors.min(axis=(0, 1))[:2] - MAP_MARGIN
    high = floors.max(axis=(0, 1))[:2] + MAP_MARGIN
    width, depth = high - low
    chart = Chart(WIDTH, float(np.clip(0.85 * WIDTH * depth / width, 2.2, 4.2)))
    axes = chart.add_subplot(aspect="equal")
    axes.set_axis_off()

    heights = floors[:, :, 2].mean(axis=1)
    shades = 0.7 + 0.2 * (heights - heights.min()) / max(np.ptp(heights), 300.0)
    greys = np.outer(shades, (0.96, 0.99, 1.03))
    # An imported level has many thousands of triangles, which are smaller as pixels.
    axes.add_collection(PolyCollection(list(floors[:, :, :2]), color=greys, linewidths=0.4, rasterized=True))

    step = max(width, depth) / cells
    xs, ys = (np.arange(start, end + step, step) for start, end in zip(low, high))
    counts = np.histogram2d(places[:, 1], places[:, 0], [ys, xs])[0] * weight
    # A percentile keeps one outlier from setting the scale.
    top = max(float(np.percentile(counts[counts > 0], 97)), 2 * weight) if counts.any() else 1.0
    heat = np.ma.masked_equal(counts, 0)
    mesh = axes.pcolormesh(xs, ys, heat, cmap="YlOrRd", vmin=0, vmax=top, alpha=0.85, rasterized=True)
    chart.colorbar(mesh, shrink=0.7, pad=0.02, label=unit, ticks=MaxNLocator(6, integer=True))
    axes.set(xlim=(low[0], high[0]), ylim=(high[1], low[1]))  # The game's axes are left-handed.
    return chart


@styled
def weapons_chart(poses: Array) -> Chart:
    """Draw the share of its time for which a player holds each weapon, and fires it."""
    living = poses[poses["alive"]]
    held = np.bincount(living["weapon"], minlength=len(WEAPON_NAMES)) / max(len(living), 1)
    fired = np.bincount(living["weapon"][living["firing"]], minlength=len(WEAPON_NAMES)) / max(len(living), 1)
    order = [weapon for weapon in np.argsort(held) if held[weapon]]
    labels = [WEAPON_NAMES[weapon].replace("_", " ") for weapon in order]
    chart = Chart()
    axes = chart.add_subplot(xlabel="share of its time", ylim=(min(len(order) - 4, 0) - 0.6, len(order) - 0.4))
    axes.barh(labels, fired[order], label="firing", color=palette.NEGATIVE)
    axes.barh(labels, (held - fired)[order], left=fired[order], label="holding", color=palette.POSITIVE)
    axes.xaxis.set_major_formatter(PercentFormatter(1.0, decimals=0))
    axes.grid(axis="x")
    chart.add_legend(axes.containers)
    return chart


@styled
def score_chart(replays: Sequence[Replay]) -> Chart:
    """Draw the teams' scores through each match, or in Defend and Gather the team's energy."""
    chart = Chart()
    axes = chart.add_subplot(xlabel="game seconds")
    axes.grid(axis="y")
    axes.yaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
    listed = []
    for replay in replays:
        times, statuses = zip(*[(frame.time, frame.game_status) for frame in replay.frames if frame.game_status])
        if statuses[0].resources:
            axes.set_ylabel("energy")
            ending = statuses[-1].ending.replace("_", " ") or "out of time"
            energy = [status.energy for status in statuses]
            listed.append(chart.add_line(axes, times, energy, f"{replay.level.name}: {ending}"))
        else:
            axes.set_ylabel("team's score")
            scores = np.transpose([status.team_scores for status in statuses])
            teams = zip(scores, TEAM_NAMES, palette.TEAMS)
            listed = [chart.add_line(axes, times, own, name, color=colour, ls="-") for own, name, colour in teams]
    chart.add_legend(listed)
    return chart
